//! `site`.

mod about;
mod origins;

use crate::support::{BODY, EXPERIMENT, Project, assert_contains, files_under, replaced};

/// The addresses of a page's links, pictures, scripts and style sheets.
fn addresses(html: &str) -> Vec<&str> {
    let after = [" href=\"", " src=\""].into_iter().flat_map(|attribute| html.split(attribute).skip(1));
    after.map(|rest| rest.split('"').next().unwrap()).filter(|address| !address.starts_with("data:")).collect()
}

#[test]
fn every_address_is_relative_and_leads_to_a_file_and_its_heading() {
    let project = Project::small();
    let links = "[a](../size.md#yer) [b](../README.md) [c](../../data/size.json) ![d](ağ.png) [e](örnek.html)";
    project
        .write("templates/ek/ölçü notu.md.hbs", format!("---\ntitle: A < B\nlanguage: tr\n---\n## Alt\n\n{links}\n"));
    project.write("templates/ek/ağ.png", "pixels");
    project.write("templates/ek/örnek.html", "<script>1</script>");
    project.deney(&["translate", "ar", "de"]).succeeds();
    project.deney(&["site"]).succeeds();
    assert!(!project.has("output") && !project.has("site/tr/ek/örnek.html"));

    let site = project.root.join("site");
    let pages: Vec<String> = files_under(&site).into_keys().filter(|file| file.ends_with(".html")).collect();
    assert_eq!(pages.len(), 1 + 3 * 4);
    for page in pages {
        for address in addresses(&project.read(&format!("site/{page}"))) {
            let address = percent_encoding::percent_decode_str(address).decode_utf8().unwrap();
            let (file, id) = address.split_once('#').unwrap_or((&address, ""));
            let target = if file.is_empty() { site.join(&page) } else { site.join(&page).with_file_name(file) };
            assert!(!file.starts_with('/') && target.is_file(), "{page} has {address}");
            let has_id = || std::fs::read_to_string(&target).unwrap().contains(&format!(" id=\"{id}\""));
            assert!(id.is_empty() || has_id(), "{page} has {address}");
        }
    }
    assert_contains(&project.read("site/index.html"), &["<html lang=\"tr\"", ">İçindekiler<", "A &lt; B"]);
    assert_contains(
        &project.read("site/ar/size.html"),
        &["<html lang=\"ar\" dir=\"rtl\">", "<p lang=\"tr\" dir=\"ltr\""],
    );
    assert_contains(&project.read("site/de/size.html"), &[">Suchen<", "<small>Zurück</small>"]);
}

#[test]
fn a_table_s_csv_has_its_labels_and_intervals() {
    let more = "[data.runs]\npath = 'runs.csv'\nkeys = ['kb']\n[tables.runs]\ncolumns = ['kb', { column = 'ms', ci = true }]\n";
    let experiment = replaced(EXPERIMENT, "[columns]", "[columns]\nkb = { labels = { 1024 = '1 MB' } }");
    let project = Project::with(&format!("{experiment}{more}"), &format!("{BODY}\n{{{{table \"runs\"}}}}\n"));
    project.write("experiments/runs.csv", "kb,ms\n1024,1\n1024,3\n");
    project.deney(&["site"]).succeeds();
    let csvs = ["isabet%0A5,2000,0%0A20,10,0.995%0A\" download=\"size.csv\"", "kb,ms,ms%20%C2%B1%0A1%20MB,2,12.7"];
    assert_contains(&project.read("site/tr/size.html"), &csvs);
}

#[test]
fn a_listing_follows_the_setting() {
    let experiment = replaced(EXPERIMENT, "keys = 10", "keys = 10 # döngü\nn = 1_000");
    let explore = "[explore]\nkeys = [6]\nn = '= [500 * 2, 7]'\n";
    let project = Project::with(&format!("{experiment}{explore}"), "{{listing \"params\" lang=\"text\"}}\n");
    project.deney(&["site"]).succeeds();
    let setting = |number: usize| project.read(&format!("site/deney/settings/tr/size/{number}.js"));
    assert_contains(&setting(0), &["keys = 6 # döngü", "n = 1_000"]);
    assert_contains(&setting(3), &["keys = 10 # döngü", "n = 7"]);
}

#[test]
fn a_false_claim_or_a_hand_edit_leaves_the_site_as_it_was() {
    let project = Project::small();
    project.write("templates/other.md.hbs", "---\nlanguage: tr\n---\nEski.\n");
    project.write("site/CNAME", "mine");
    project.deney(&["site"]).succeeds();
    let before = files_under(&project.root.join("site"));
    project.deney(&["site"]).succeeds().says(&["0 files changed"]);

    project.edit("templates/other.md.hbs", "Eski", "Yeni");
    project.edit("experiments/size.toml", "decreasing", "increasing");
    project.deney(&["site"]).exits(1).says(&["room_helps"]);
    assert!(files_under(&project.root.join("site")) == before);

    project.edit("experiments/size.toml", "increasing", "decreasing");
    std::fs::remove_file(project.root.join("templates/other.md.hbs")).unwrap();
    project.write("site/tr/size.html", "mine");
    let before = files_under(&project.root.join("site"));
    project.deney(&["site"]).exits(1).says(&["site/tr/size.html was edited by hand", "site --force"]);
    assert!(files_under(&project.root.join("site")) == before);
    project.deney(&["site", "--force"]).succeeds();
    assert!(project.has("site/CNAME") && !project.has("site/tr/other.html"));

    for folder in ["output", ".", "templates/site", "new/../output"] {
        project.deney(&["site", folder]).exits(2).says(&["a folder of its own"]);
    }
}

#[test]
fn the_next_run_forgets_what_a_killed_one_announced() {
    let project = Project::small();
    project.deney(&["site"]).succeeds();
    let list = project.read("site/.deney-files");
    project
        .write("site/.deney-files", format!("{list}0123456789abcdef tr/size.html\n0123456789abcdef tr/never.html\n"));
    project.deney(&["site"]).succeeds();
    assert_eq!(project.read("site/.deney-files"), list);
}

#[test]
fn no_text_becomes_markup() {
    let attack = "</script><img src=x onerror=alert(1)>";
    let experiment =
        replaced(&replaced(EXPERIMENT, "ıska", attack), "keys = 10", &format!("keys = 10\nword = '{attack}'"));
    let project =
        Project::with(&experiment, &format!("{BODY}\n{{{{word}}}} {attack}\n\n## `{attack}`\n\n![a](a.svg)\n"));
    project.edit(
        "templates/size.md.hbs",
        "title: Yer",
        &format!("title: '{attack}'\ndescription: '\"{attack}'\ncourse: '{attack}'"),
    );
    project.write("templates/a.svg", "<svg xmlns='http://www.w3.org/2000/svg' onload='alert(1)'/>");
    let entry = format!("msgctxt \"deney:site.search\"\nmsgid \"Search\"\nmsgstr \"\\\"{attack}\"\n");
    project.write("templates/locales/de.po", entry);
    project.deney(&["site"]).succeeds().says(&["a.svg is left out"]);
    for page in ["index", "tr/size", "de/size"] {
        let html = project.read(&format!("site/{page}.html"));
        assert!(!html.contains("<img src=x") && !html.contains("onerror=\""), "{html}");
        assert_eq!(html.matches("<script").count(), html.matches("</script>").count());
    }
    assert_contains(&project.read("site/de/size.html"), &["placeholder=\"&quot;&lt;/script&gt;"]);
}

#[test]
fn each_setting_is_a_file_and_one_that_fails_is_reported() {
    let project = Project::with(&format!("{EXPERIMENT}\n[explore]\nkeys = [0, 6, 30]\n"), BODY);
    project.deney(&["site"]).succeeds().says(&["warning", "keys=0"]);
    let setting = |number: usize| project.read(&format!("site/deney/settings/tr/size/{number}.js")).replace('\\', "");
    assert!(!setting(0).contains("blocks"));
    assert_contains(&setting(1), &["data-was=\"10\">6</span>'ya iner", "--set keys=6", "\"falseSentences\":0"]);
    assert_contains(&setting(3), &["<del", "bu ayarda geçerli değil", "\"falseSentences\":1"]);
    assert!(!project.has("site/deney/settings/tr/size/2.js"));
}

#[test]
fn what_would_be_held_at_a_setting_says_so_in_every_language() {
    let params = "[params]\na = 150\nb = 100\npolicy = \"lru\"\n[explore]\nb = [120, 200]\npolicy = [\"fifo\"]\n";
    let project = Project::with(params, "# Yer\n\nGiriş. Yük {{a}} iken {{b}} değerine düşer. Son.\n");
    project.deney(&["translate", "de"]).succeeds();
    project.deney(&["site"]).succeeds();
    assert!(!project.read("site/tr/size.html").contains("verdict held"));
    let marks = [
        ("tr", "düşer.</span><span class=\"verdict held\">başka sayılar için yazıldı</span> Son.", "Bu ders başka"),
        ("de", "<span class=\"verdict held\">für andere Zahlen geschrieben</span>", "Diese Lektion wurde für"),
    ];
    for (tag, sentence, lesson) in marks {
        let files = files_under(&project.root.join(format!("site/deney/settings/{tag}/size")));
        assert_eq!(files.len(), 5);
        for file in files.into_values().map(|bytes| String::from_utf8(bytes).unwrap().replace('\\', "")) {
            assert_eq!(file.contains(sentence), file.contains("b=200"), "{file}");
            assert_eq!(file.contains(lesson), file.contains("policy=fifo"), "{file}");
        }
    }
}

#[test]
fn a_setting_s_command_gives_the_page_s_numbers_where_a_grid_has_its_own() {
    let more = "[grids.own]\nkeys = [3, 4]\n\n[explore]\nkeys = [6]\n";
    let project = Project::with(&format!("{EXPERIMENT}\n{more}"), BODY);
    project.deney(&["site"]).succeeds();
    assert_contains(&project.read("site/deney/settings/tr/size/0.js"), &["deney run size --set params.keys=6"]);
    let grids = &project.json(&["size", "--set", "params.keys=6"])["grids"];
    assert_eq!([&grids["size"][1]["misses"], &grids["own"][1]["misses"]], [6, 4]);
}

#[test]
fn a_page_does_not_grow_with_the_course() {
    let project = Project::empty();
    project.write("experiments/.keep", "");
    let sizes = [50, 200].map(|lessons| {
        for number in 0..lessons {
            project.write(&format!("templates/{number:03}.md.hbs"), "---\nlanguage: en\n---\nText.\n");
        }
        project.deney(&["site"]).succeeds();
        project.read("site/en/025.html").len()
    });
    assert_eq!(sizes[0], sizes[1]);
}

#[test]
fn a_lesson_named_index_keeps_its_page() {
    let project = Project::small();
    project.write("templates/index.md.hbs", "---\nlanguage: tr\n---\n# Dizin\n");
    project.deney(&["site"]).succeeds();
    assert_contains(&project.read("site/tr/index.html"), &["Dizin<", "href=\"../tr/README.html\""]);
    assert_contains(&project.read("site/tr/README.html"), &["İçindekiler"]);
}
