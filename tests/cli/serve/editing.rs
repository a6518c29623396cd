//! Side by side, and what its editor asks of the server.

use serde_json::{Value as Json, json};

use super::{Preview, quoted_after};
use crate::support::{EXPERIMENT, Project, assert_contains, replaced};

const CATALOG: &str = "templates/locales/fr.po";
const TEMPLATE: &str = "templates/size.md.hbs";
const BODY: &str = "Iska {{small.misses}} olur.\n\nİkinci paragraf burada duruyor.\n\n{{table \"size\"}}\n";
const FRENCH: &str = "Il y a {{small.misses}} \"défauts\".";

/// French is made by way of English, which has the first paragraph and one label.
fn course() -> Project {
    let project = Project::with(EXPERIMENT, BODY);
    project.deney(&["translate", "en"]).succeeds();
    fill(&project, "en", "Iska {{small.misses}} olur.", "There are {{small.misses}} misses.");
    fill(&project, "en", "ıska", "misses");
    project.deney(&["translate", "fr", "--via", "en"]).succeeds();
    project
}

fn fill(project: &Project, tag: &str, source: &str, translation: &str) {
    let entry = |text: &str| format!("msgid \"{source}\"\nmsgstr \"{text}\"");
    project.edit(&format!("templates/locales/{tag}.po"), &entry(""), &entry(translation));
}

/// The editor of one text on the French page.
struct Editor<'a> {
    preview: &'a Preview,
    id: String,
    opened: Json,
}

impl<'a> Editor<'a> {
    #[track_caller]
    fn open(preview: &'a Preview, words: &str) -> Self {
        let page = preview.get("/fr/size.html?compare");
        let own_text = |rest: &&str| rest.split("</section>").next().unwrap().contains(words);
        let block = page.split("data-text").skip(1).find(own_text).unwrap_or_else(|| panic!("{words}: {page}"));
        let mut editor = Self { preview, id: quoted_after(block, "=").to_owned(), opened: Json::Null };
        editor.opened = editor.answer("open", "");
        editor
    }

    fn ask(&self, action: &str, text: &str) -> String {
        let replaces = self.opened["version"].as_str().unwrap_or_default();
        let request = json!({ "language": "fr", "left": "en", "lesson": "size", "id": self.id, "text": text, "replaces": replaces });
        self.preview.post(action, &request)
    }

    #[track_caller]
    fn answer(&self, action: &str, text: &str) -> Json {
        let response = self.ask(action, text);
        serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap_or_else(|_| panic!("{response}"))
    }

    #[track_caller]
    fn save(&self, text: &str) {
        assert_contains(&self.ask("save", text), &["200 OK", "\"saved\""]);
    }
}

fn entries(catalog: &str) -> Vec<&str> {
    catalog.split("\r\n\r\n").flat_map(|part| part.split("\n\n")).collect()
}

#[test]
fn it_opens_on_the_via_language_and_counts_as_translate_does() {
    let project = course();
    fill(&project, "fr", "İkinci paragraf burada duruyor.", "Le second.");
    fill(&project, "fr", "kapasite", "capacité");
    project.edit(TEMPLATE, "burada duruyor", "burada kalıyor");
    let table = project.deney(&["translate", "fr"]).succeeds().stdout;
    let row: Vec<&str> = table.lines().find(|line| line.contains("size")).unwrap().split('|').map(str::trim).collect();
    assert_eq!(row[3..6], ["1", "1", "4"]);
    let preview = Preview::start(&project, &[]);
    let page = preview.get("/fr/size.html?compare");
    assert_contains(&page, &[">1 of 6 translated<", ">1 to review<", ">4 missing<", "?compare=en\" selected"]);
    assert_contains(page.split("class=\"pair\"").nth(2).unwrap(), &["<section lang=\"en\"", "There are"]);
    assert_eq!(page.matches(" data-text=").count(), 6);
    assert_contains(&preview.get("/fr/size.html?compare=tr"), &["<section lang=\"tr\"", "?compare=tr\" selected"]);
}

#[test]
fn a_broken_entry_falls_back_and_an_unreadable_catalog_leaves_the_page() {
    let project = course();
    fill(&project, "fr", "Iska {{small.misses}} olur.", "Il y a {{petit}}.");
    fill(&project, "fr", "ıska", "{{défauts}}");
    fill(&project, "fr", "İkinci paragraf burada duruyor.", "Le second.");
    let preview = Preview::start(&project, &[]);
    let article = |page: &str| page.split("<article").nth(1).unwrap().split("</article").next().unwrap().to_owned();
    let good = article(&preview.get("/fr/size.html"));
    assert_contains(&good, &["There are", "misses [en]", "Le second."]);
    assert_contains(&preview.get("/fr/size.html?compare"), &[">2 with errors<"]);

    project.edit(CATALOG, "Le second.", "Le \"second.");
    preview.running.until("after the closing quote");
    let page = preview.get("/fr/size.html");
    assert_contains(&page, &["200 OK", "after the closing quote", "last version"]);
    assert_eq!(article(&page), good);
    let broken = project.read(CATALOG);
    assert_contains(&Editor::open(&preview, "Le second.").ask("save", "Le deuxième."), &["422", "fr.po:"]);
    assert_eq!(project.read(CATALOG), broken);
}

#[test]
fn a_text_is_tried_with_real_numbers_and_one_with_a_fault_is_not_saved() {
    let project = course();
    let preview = Preview::start(&project, &[]);
    let (editor, before) = (Editor::open(&preview, "There are"), project.read(CATALOG));
    let chip = &editor.opened["source"][1];
    assert_eq!([&chip["shown"], &chip["label"], &chip["detail"]], ["2\u{202f}000", "misses", "kapasite 5"]);

    let tried =
        editor.answer("try", "{{small.misses}} {{plural small.misses one=\"défaut\" other=\"défauts\"}} sur 77");
    assert_contains(tried["result"].as_str().unwrap(), &["2\u{202f}000 défauts sur 77"]);
    assert_contains(&tried["messages"].to_string(), &["\"isError\":false", "the number 77"]);
    for faulty in ["Rien.", "{{small.misses}} {{autre}}", "{{small.misses}} <script>1</script>", "{{small.misses"] {
        assert_contains(&editor.answer("save", faulty)["messages"].to_string(), &["\"isError\":true"]);
    }
    assert_eq!(project.read(CATALOG), before);
}

#[test]
fn a_save_changes_one_entry_and_marks_no_number() {
    let project = course();
    // As another editor may leave it.
    let odd = replaced(&project.read(CATALOG), "msgid \"kapasite\"", "#: a b\nmsgid  \"kapa\"\n  \"site\"");
    let before = format!("\u{feff}{}", replaced(&odd, "#. en: There", "# mine\n#. en: There").replace('\n', "\r\n"));
    project.write(CATALOG, &before);
    let preview = Preview::start(&project, &[]);
    Editor::open(&preview, "There are").save(FRENCH);
    let after = project.read(CATALOG);
    let changed: Vec<_> = entries(&before).into_iter().zip(entries(&after)).filter(|(old, new)| old != new).collect();
    assert_eq!((changed.len(), entries(&before).len()), (1, entries(&after).len()));
    assert_eq!(
        changed[0].1,
        replaced(changed[0].0, "msgstr \"\"", "msgstr \"Il y a {{small.misses}} \\\"défauts\\\".\"")
    );
    preview.running.until("wrote output/fr/size.md");
    assert!(!preview.get("/fr/size.html?compare").contains("data-was"));
}

#[test]
fn an_edit_made_meanwhile_is_never_lost() {
    let project = course();
    let preview = Preview::start(&project, &[]);
    let [first, second] = ["There are", "İkinci"].map(|words| Editor::open(&preview, words));
    fill(&project, "fr", "İkinci paragraf burada duruyor.", "De Poedit.");
    first.save(FRENCH);
    assert_eq!(second.answer("save", "De la page.")["conflict"]["translation"][0]["text"], "De Poedit.");
    assert_contains(&first.ask("save", "{{small.misses}} d'un autre onglet."), &["conflict"]);
    assert_contains(&project.read(CATALOG), &["De Poedit.", "Il y a"]);
}

#[test]
fn approving_renews_what_the_entry_remembers() {
    let project = course();
    let preview = Preview::start(&project, &[]);
    Editor::open(&preview, "There are").save(FRENCH);
    project.edit("templates/locales/en.po", "There are", "We count");
    preview.running.until("1 fuzzy");
    let editor = Editor::open(&preview, "We count");
    let change = &editor.opened["change"];
    assert_eq!([&change[0][0]["text"], &change[1][0]["text"]], ["There are ", "We count "]);
    editor.save(FRENCH);
    let saved = project.read(CATALOG);
    project.deney(&["translate", "fr"]).succeeds();
    assert_eq!(project.read(CATALOG), saved);
    assert!(!saved.contains("fuzzy"));
}

#[test]
fn a_text_that_is_new_or_has_returned_gets_one_entry() {
    let project = course();
    fill(&project, "fr", "İkinci paragraf burada duruyor.", "Le second.");
    project.edit(TEMPLATE, "İkinci paragraf burada duruyor.", "Yeni.");
    project.deney(&["translate", "fr"]).succeeds();
    project.edit(TEMPLATE, "Yeni.", "İkinci paragraf burada duruyor.\n\nÜçüncü.");
    let preview = Preview::start(&project, &[]);
    assert_contains(&preview.get("/fr/size.html?compare"), &["data-part=\"update-catalog\""]);
    let returned = Editor::open(&preview, "İkinci");
    assert_eq!(returned.opened["translation"][0]["text"], "Le second.");
    returned.save("Le deuxième.");
    Editor::open(&preview, "Üçüncü").save("Le troisième.");
    assert_eq!(project.read(CATALOG).matches("İkinci").count(), 1);
    project.deney(&["build"]).succeeds();
    assert_contains(&project.read("output/fr/size.md"), &["Le deuxième.\n\nLe troisième."]);
}

#[test]
fn a_language_is_started_only_by_its_code() {
    let project = course();
    let preview = Preview::start(&project, &[]);
    assert_contains(&preview.post("translate", &json!({ "language": "pt_br", "via": "en" })), &["\"tag\":\"pt-BR\""]);
    assert_contains(&project.read("templates/locales/pt-BR.po"), &["X-Deney-Via: en", "#. en: There are"]);
    assert_contains(&preview.post("translate", &json!({ "language": "../size" })), &["422"]);
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_reported_and_leaves_the_catalog() {
    let project = course();
    let before = project.read(CATALOG);
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$0\" serve --port 0", env!("CARGO_BIN_EXE_deney")]);
    let preview = Preview::of(crate::watch::Running::of(limited.current_dir(&project.root)));
    let refusal = ["422", "cannot update templates/locales/fr.po", "make room"];
    assert_contains(&Editor::open(&preview, "There are").ask("save", FRENCH), &refusal);
    assert_eq!(project.read(CATALOG), before);
    assert_eq!(std::fs::read_dir(project.root.join("templates/locales")).unwrap().count(), 2);
}
