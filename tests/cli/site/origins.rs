//! What a number or a claim opens on the site.

use serde_json::Value;

use crate::support::{BODY, EXPERIMENT, Project, assert_contains, replaced};

struct Origins(Value);

impl Origins {
    fn of(project: &Project, page: &str) -> Self {
        project.deney(&["site"]).succeeds();
        let html = project.read(&format!("site/{page}.html"));
        let json = html.split_once("data-part=\"origins\">").unwrap().1.split_once("</script>").unwrap().0;
        Self(serde_json::from_str(json).unwrap())
    }

    fn item(&self, list: &str, place: &Value) -> &Value {
        &self.0[list][place.as_u64().unwrap() as usize]
    }

    /// The step of the page's number at this place.
    fn number(&self, place: usize) -> &Value {
        self.item("steps", &self.0["numbers"][place][0])
    }

    fn line(&self, line: &Value) -> String {
        let text =
            |piece: &Value| piece.as_str().or_else(|| self.item("steps", piece)["text"].as_str()).unwrap().to_owned();
        line.as_array().unwrap().iter().map(text).collect()
    }

    fn operand(&self, step: &Value, place: usize) -> &Value {
        self.item("steps", step["line"].as_array().unwrap().iter().filter(|piece| piece.is_u64()).nth(place).unwrap())
    }

    /// Its label, notes, code, lesson and row.
    fn about(&self, step: &Value) -> String {
        let quantity = self.item("quantities", &step["quantity"]);
        format!("{quantity} {} {}", self.item("notes", &quantity["notes"]), self.item("rows", &step["row"]))
    }

    fn run(&self, project: &Project, step: &Value) -> String {
        let [start, last_word] =
            [self.item("commands", &step["run"][0]), &step["run"][1]].map(|part| part.as_str().unwrap());
        let words = shlex::split(&format!("{start} {last_word}")).unwrap();
        let outcome = project.deney(&words[1..].iter().map(String::as_str).collect::<Vec<_>>()).succeeds();
        outcome.stdout + &outcome.stderr
    }
}

#[test]
fn a_number_is_a_calculation_whose_operands_open_in_turn() {
    let share = "[values]\nshare = { value = '= 1 - large.misses / small.misses', percent = true, decimals = 1 }";
    let project = Project::with(&replaced(EXPERIMENT, "[values]", share), &format!("{{{{share}}}}\n\n{BODY}"));
    let origins = Origins::of(&project, "tr/size");
    let share = origins.number(0);
    assert_eq!(origins.line(&share["line"]), "1 − 10 ÷ 2.000");
    assert_eq!(origins.run(&project, share), "share = 99.5% (0.995)\n");
    let misses = origins.operand(share, 1);
    assert_contains(
        &origins.about(misses),
        &["ıska", "“cache” modeli", "“loop”", "Tek bir koşum", r#"[["kapasite","5"]]"#],
    );
    assert_eq!(origins.run(&project, misses), "size[0].misses = 2000, in the row with capacity = 5\n");

    let claim = &origins.0["claims"][0];
    assert_eq!(origins.line(&claim["lines"][0][1]), "(2.000; 10) her adımda azalıyor");
    assert_eq!(origins.run(&project, claim), "room_helps = true\nsize.misses = 2000; 10\n");
    project.deney(&["run", "size", "--value", "shar"]).exits(2).says(&["`share`"]);
}

#[test]
fn brackets_stand_where_the_order_of_a_calculation_needs_them() {
    let cases = [
        ("a - (b - 1)", "8 − (3 − 1)"),
        ("(a - b) - 1", "8 − 3 − 1"),
        ("(a + b) * 0.25", "(8 + 3) × 0,25"),
        ("a / (b * 2000)", "8 ÷ (3 × 2.000)"),
        ("a // b + a % b", "⌊8 ÷ 3⌋ + 8 mod 3"),
        ("(-a) ** 2", "(−8) ^ 2"),
        ("2 * (a if a < b else b)", "2 × (3, çünkü (8 < 3) değil)"),
        ("max(a, b) + round(a / b, 1)", "en büyük (8; 3) + round(8 ÷ 3; 1)"),
        ("1 if about(a, 8.5) else 0", "1, çünkü 8, en çok %10 sapmayla 8,5 kadar"),
    ];
    let (mut experiment, mut body) = ("[params]\na = 8\nb = 3\n[values]\n".to_owned(), String::new());
    for (place, (formula, _)) in cases.iter().enumerate() {
        experiment += &format!("v{place} = '= {formula}'\n");
        body += &format!("{{{{v{place}}}}}\n\n");
    }
    let origins = Origins::of(&Project::with(&experiment, &body), "tr/size");
    for (place, (_, line)) in cases.iter().enumerate() {
        assert_eq!(origins.line(&origins.number(place)["line"]), *line);
    }
}

#[test]
fn a_mean_a_worked_out_setting_and_another_lesson_s_number_say_what_they_are() {
    let experiment = "use = { base = 'base' }\n[params]\nkeys = '= base.users * 2'\n\
        [workloads.w]\nkind = 'uniform'\nreads = 500\nkeys = '= keys'\n\
        [model]\nkind = 'cache'\nworkload = 'w'\ncapacity = '= keys // 4'\n\
        [grids.g]\neviction = ['lru', 'fifo']\nreplicates = 3\n\
        [columns]\nextra = { value = \"= misses - row_with(eviction='lru').misses\" }\n\
        [data.runs]\npath = 'runs.csv'\nkeys = ['n']\n\
        [values]\nrow = \"= g.at(eviction='fifo')\"\nms = '= runs.at(n=1).ms'\nratio = '= runs.at(n=2).ms / ms'\n";
    let project =
        Project::with(experiment, "{{row.misses}} {{row.keys}} {{row.capacity}} {{row.extra}} {{ms}} {{ratio}}\n");
    project.write("experiments/runs.csv", "n,ms\n1,2\n1,4\n1,\n2,12\n");
    project.write("experiments/base.toml", "[params]\nusers = 20\n");
    project.write("templates/base.md.hbs", "---\ntitle: Temel\nlanguage: tr\n---\nMetin.\n");
    let origins = Origins::of(&project, "tr/size");
    let [misses, keys, capacity, extra, ms, ratio] = [0, 1, 2, 3, 4, 5].map(|place| origins.number(place));
    assert_contains(&origins.about(misses), &["3 koşumun ortalaması"]);
    assert!(misses["interval"].is_string());
    assert_eq!([keys, capacity, ratio].map(|step| origins.line(&step["line"])), ["20 × 2", "⌊40 ÷ 4⌋", "12 ÷ 3"]);
    assert_contains(&origins.about(origins.operand(keys, 0)), &["yazar seçti", r#"["../tr/base.html","Temel"]"#]);
    assert_eq!(origins.run(&project, origins.operand(keys, 0)), "users = 20\n");
    assert_contains(&origins.about(extra), &["3 tekrara dayanır"]);
    assert_contains(&origins.about(origins.operand(extra, 1)), &[r#"[["eviction","lru"]]"#]);
    assert_contains(&origins.about(ms), &["“runs” verisinden", "2 satırın ortalaması"]);
}

#[test]
fn a_long_chain_of_values_opens_to_its_end() {
    let chain: String = (1..3000).map(|place| format!("v{place} = '= v{} + 1'\n", place - 1)).collect();
    let origins = Origins::of(&Project::with(&format!("[values]\nv0 = 0\n{chain}"), "{{v2999}}\n"), "tr/size");
    assert_eq!(origins.0["steps"].as_array().unwrap().len(), 3000);
}

#[test]
fn a_folded_cell_lists_what_it_folds_unless_that_is_a_file_s() {
    let experiment = "[grids.g]\nn = [1, 2]\nk = [10, 30]\n[data.f]\npath = 'f.csv'\nkeys = ['n', 'k']\n\
        [columns]\ny = { value = '= n * k' }\n\
        [tables.g]\nover = 'k'\ncolumns = ['n', 'y']\n[tables.f]\nover = 'k'\ncolumns = ['n', 'pay']\n\
        [values]\npart = { value = '= 0.63', percent = true }\n[claims]\nmuch = '= part > 0.1'\n";
    let project =
        Project::with(experiment, "{{table \"g\"}}\n\n{{table \"f\"}}\n\n{{#claim \"much\"}}Çok.{{/claim}}\n");
    project.write("experiments/f.csv", "n,k,pay\n1,1,771\n1,2,779\n");
    let origins = Origins::of(&project, "tr/size");
    assert_contains(&origins.about(origins.number(2)), &["ayarıdır"]);
    assert_eq!([3, 5].map(|place| origins.line(&origins.number(place)["line"])), ["ortalama (20; 60)", "ortalama (…)"]);
    assert_contains(&origins.about(origins.operand(origins.number(3), 0)), &[r#"[["n","2"],["k","10; 30"]]"#]);
    assert!(!origins.0.to_string().contains("771"));
    assert_eq!(origins.line(&origins.0["claims"][0]["lines"][0][1]), "%63 > %10");
}
