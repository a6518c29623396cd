use proptest::prelude::*;
use serde_json::json;

use crate::diagnostic::Diagnostics;
use crate::experiment::testing::{Planned, assert_says, plan};

const CLEAN: &str = "threads,engine,ms\n1,a b,0.5\n2,\"c, d\",1200\n";

fn load(file: &str, text: &str, options: &str) -> Result<Planned, Diagnostics> {
    plan(&format!("[data.d]\npath = \"{file}\"\nkeys = [\"threads\", \"engine\"]\n{options}\n"), &[(file, text)], &[])
}

#[test]
fn a_file_as_people_save_it_gives_the_clean_rows() {
    for (file, text, options) in [
        ("d.csv", CLEAN, ""),
        ("d.CSV", "\u{feff}threads,engine,ms\r\n\r\n1,a b,0.5\r\n,,\r\n2,\"c, d\",1.2E+03", ""),
        ("d.csv", "\n \"threads\" , engine,\tms ,\n\"1\", \" a b\" , .5,\n 2 , \"c, d\",+1200\u{a0},\n", ""),
        ("d.csv", ",threads,engine,ms\n0,1,a b,0.5\n1,2,\"c, d\",1200\n", ""),
        (
            "d.csv",
            "threads;engine;ms\n1;a b;0,5\n2;c, d;1.200\n",
            "delimiter = \";\"\ndecimal = \",\"\nthousands = \".\"",
        ),
        (
            "d.csv",
            "Run 7\n\nthreads,Engine Name,ms\n1,a b,0.5\n2,\"c, d\",\"1,200\"\n",
            "header_line = 3\nthousands = \",\"\nrename = { \"Engine Name\" = \"engine\" }",
        ),
        ("d.tsv", "threads\tengine\tms\n1\ta b\t0.5\n2\tc, d\t1200\n", ""),
        (
            "d.json",
            r#" [{"threads": 1, "engine": "a b", "ms": 0.5}, {"engine": "c, d", "threads": "2", "ms": 1200}] "#,
            "",
        ),
        (
            "d.jsonl",
            "{\"threads\": 1, \"engine\": \"a b\", \"ms\": 0.5}\n\n{\"threads\": 2, \"engine\": \"c, d\", \"ms\": 1200}",
            "",
        ),
    ] {
        let planned = load(file, text, options).unwrap_or_else(|faults| panic!("{text}: {faults}"));
        let data = &planned.experiment.data["d"];
        assert_eq!(json!(data.columns), json!(["threads", "engine", "ms"]), "{text}");
        let cells: Vec<String> = data.rows.iter().flatten().flatten().map(|cell| cell.describe()).collect();
        assert_eq!(cells, ["1", "the text \"a b\"", "0.5", "2", "the text \"c, d\"", "1200"], "{text}");
        assert!(planned.warnings.is_empty(), "{}", planned.warnings);
    }
}

#[test]
fn an_ambiguous_file_gets_its_line_and_the_setting() {
    let with = |cell: &str| CLEAN.replace("1200", cell);
    for (text, options, place, advice) in [
        ("threads;engine;ms\n1;a;0,5\n".to_owned(), "", ":1:", "`delimiter = \";\"`"),
        ("\"threads\";\"engine\";\"ms\"\n1;a;5\n".to_owned(), "", ":1:", "`delimiter = \";\"`"),
        ("threads;engine;ms\n1;a;0,5\n".to_owned(), "delimiter = \";\"", ":2:5", "`decimal = \",\"`"),
        ("threads;engine;ms\n1;a;1.234\n".to_owned(), "delimiter = \";\"", ":2:5", "`thousands = \".\"`"),
        ("threads,engine,ms\n1,a,950\n2,a,1.200\n".to_owned(), "", ":3:5", "`thousands = \".\"`"),
        (format!("Results,,\n\n{CLEAN}"), "", ":3:", "`header_line = 3`"),
        (CLEAN.to_owned(), "decimal = \",\"", ":2:", "`decimal = \".\"`"),
        (with("\"1,200\""), "", ":3:", "`thousands = \",\"`"),
        (with("1 200"), "", ":3:", "`thousands = \" \"`"),
        (with("1,2"), "", ":3:", "4 cells"),
        (with("n/a"), "", ":3:", "`missing = [\"n/a\"]`"),
        (with("NaN"), "", ":3:", "`missing = [\"NaN\"]`"),
        (with("12 ms").replace("0.5", "3 ms"), "", ":2:", "no unit"),
        (with("\"12"), "", ":3:", "never closed"),
        (CLEAN.replace("\n2,", "\n,"), "", ":3:", "no `threads`"),
        (format!("{CLEAN}Source: us\n"), "", ":4:", "1 cell"),
        (format!("{CLEAN}{CLEAN}"), "", ":4:", "header is repeated"),
        (CLEAN.replace("ms", "engine"), "", ":1:", "two columns"),
        (format!("{CLEAN}<<<<<<< HEAD\n"), "", ":4:", "merge conflict"),
    ] {
        let faults = load("d.csv", &text, options).err().unwrap_or_else(|| panic!("{text} was accepted"));
        assert_says(&faults, &[&format!("d.csv{place}"), advice]);
    }
    assert_says(&load("d.csv", "threads,engine,ms\n", "").err().unwrap(), &["has no rows"]);
    assert_says(&load("d.csv", &CLEAN.replace("engine", "engin"), "").err().unwrap(), &["did you mean `engin`?"]);
    assert_says(&load("d.xlsx", "", "").err().unwrap(), &["save the sheet as CSV"]);
    assert_says(&load("d.json", "{\"a\": []}", "").err().unwrap(), &["no list of objects"]);
    assert_says(&load("d.jsonl", "{\"a\": 1}\n{\"a\": none}\n", "").err().unwrap(), &["d.jsonl:2:"]);
}

#[test]
fn a_gap_is_absent_and_said_once_unless_it_is_declared() {
    let gap = CLEAN.replace("0.5", "");
    assert_says(&load("d.csv", &gap, "").unwrap().warnings, &["d.csv:2:", "`missing = [\"\"]`"]);
    for (text, options) in [(gap, "missing = \"\""), (CLEAN.replace("0.5", "NA"), "missing = [\"NA\"]")] {
        let planned = load("d.csv", &text, options).unwrap();
        assert_eq!(json!(planned.experiment.data["d"].rows), json!([[1, "a b", null], [2, "c, d", 1200]]));
        assert!(planned.warnings.is_empty());
    }
}

#[test]
fn versions_are_kept_apart_as_text() {
    let versions = "threads,engine,ok\n1,1.1,TRUE\n1,1.10,false\n";
    assert_says(&load("d.csv", versions, "").err().unwrap(), &["`text = [\"engine\"]`"]);
    let planned = load("d.csv", versions, "text = \"engine\"").unwrap();
    assert_eq!(json!(planned.experiment.data["d"].rows), json!([[1, "1.1", true], [1, "1.10", false]]));
}

#[test]
fn a_row_that_may_be_no_row_of_its_own_is_refused_until_a_setting_says() {
    let totals = "3,e,9.5\n0,Toplam,1210\n";
    for (rows, message, setting, count) in [
        ("1,A B.,7\n", "look alike", "text = [\"engine\"]", 3),
        (totals, "totals", "totals = true", 3),
        (totals, "totals", "totals = false", 4),
    ] {
        let text = format!("{CLEAN}{rows}");
        assert_says(&load("d.csv", &text, "").err().unwrap(), &[message, setting]);
        assert_eq!(load("d.csv", &text, setting).unwrap().experiment.data["d"].rows.len(), count);
    }
    let both_forms = load("d.csv", "threads,engine\n1,\u{e7}\n1,c\u{327}\n", "").unwrap();
    assert!(both_forms.experiment.data["d"].has_replicates);
}

#[test]
fn a_setting_that_keys_lacks_is_named() {
    let with = |heading: &str, cells: &str, options: &str| {
        let cells: Vec<&str> = cells.split(' ').collect();
        let row = |(index, cell)| format!("{},{cell},{}\n", index * 2 / cells.len(), 10 + index);
        let text = format!("threads,{heading},ms\n{}", cells.iter().enumerate().map(row).collect::<String>());
        plan(&format!("[data.d]\npath = \"d.csv\"\nkeys = [\"threads\"]\n{options}"), &[("d.csv", &text)], &[])
    };
    for cells in ["a b a b", "a a b b b a", "a b a a b c", "10 100 100 10", "true false true false", "1 2 1 2"] {
        assert_says(&with("engine", cells, "").err().unwrap(), &["e.toml:3:", "`engine`", "`over = [\"engine\"]`"]);
        assert!(with("engine", cells, "over = \"engine\"").is_ok());
    }
    for (heading, cells) in [
        ("engine", "a a b b"),
        ("who", "ali can ece naz"),
        ("Run No", "a b a b"),
        ("n", "1 2 3 1 2 3"),
        ("on", "2026-08-17 2026-08-18 2026-08-17 2026-08-18"),
        ("errors", "0 0 2 0 0 2"),
    ] {
        assert!(with(heading, cells, "").is_ok(), "{cells}");
    }
}

proptest! {
    #![proptest_config(crate::sim::testing::cases(300))]

    #[test]
    fn what_the_csv_crate_writes_is_read_back(rows in prop::collection::vec(("x[a ,;\"\nç]{0,6}x", any::<i32>()), 1..5), quote_all: bool) {
        let style = if quote_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
        let mut writer = csv::WriterBuilder::new().quote_style(style).terminator(csv::Terminator::CRLF).from_writer(Vec::new());
        writer.write_record(["engine", "threads"]).unwrap();
        rows.iter().for_each(|row| writer.serialize(row).unwrap());
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        prop_assert_eq!(json!(load("d.csv", &text, "text = 'engine'").unwrap().experiment.data["d"].rows), json!(rows));
    }

    #[test]
    fn any_text_gives_rows_or_a_message(start in 0..3_usize, rest in "[12.,;\" \n\tç−e\\[\\]{}:-]{0,30}") {
        let text = ["", "threads,engine\n", "[{\"threads\": 1, \"engine\": 2}"][start].to_owned() + &rest;
        for file in ["d.csv", "d.json", "d.jsonl"] {
            match load(file, &text, "") {
                Ok(planned) => prop_assert!(!planned.experiment.data["d"].rows.is_empty()),
                Err(faults) => prop_assert!(faults.to_string().contains("-->")),
            }
        }
    }
}
