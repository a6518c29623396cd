//! Traces that could be read, but probably not as their author meant.

use serde_json::{Value as Json, json};

use super::{assert_has, format};
use crate::sim::testing::*;

/// The message and hint of the error, or else of each warning.
fn warnings(text: &str, fields: Json) -> String {
    let (severity, problems) = match trace("t", text, fields) {
        Ok(workload) => ("warning", workload.warnings().to_vec()),
        Err(problem) => ("error", vec![problem]),
    };
    assert!(problems.iter().all(|problem| problem.field.is_some()));
    problems.iter().map(|problem| format!("{severity}: {problem} / {}", problem.hint.clone().unwrap())).collect()
}

#[test]
fn columns_read_as_text_name_the_settings() {
    for (text, delimiter) in [
        ("1 a 10\n2 b 20\n3 a 10\n", " "),
        ("1 a\n1 a\n2 b\n", " "),
        ("GET a\nSET a\nGET a\n", " "),
        ("time,key\n1,a\n1,a\n", ","),
        ("a;10\nb;20\na;10\n", ";"),
        ("a\tx\nb\ty\na\tx\n", "\t"),
    ] {
        assert_has(
            &warnings(text, format("text")),
            &["error:", "`format = \"csv\"`", &format!("`delimiter = {delimiter:?}`")],
        );
    }
    for keys in ["a\nb\n", "user 1\nuser 2\nuser 1\n", "new york\nsan jose\nnew york\n", "/a?x=1,2\n/b\n/c\n"] {
        assert_eq!(warnings(keys, format("text")), "");
    }
}

#[test]
fn doubtful_words_taken_for_reads_are_listed() {
    let of = |words: &str, lists| {
        let rows: String = words.split(' ').map(|word| format!("{word},a\n")).collect();
        warnings(
            &format!("op,key\n{rows}"),
            with(json!({"format": "csv", "key_column": "key", "op_column": "op"}), lists),
        )
    };
    let set = json!({"write_ops": ["set"]});
    assert_has(&of("GET SET DELETE get", set.clone()), &["taken for reads: `GET`, `DELETE` /", "`delete_ops`"]);
    assert_has(&of("SET DELETE", set.clone()), &["error:", "reads: `DELETE`"]);
    assert_has(&of("get set incr", with(set.clone(), json!({"delete_ops": ["delete"]}))), &["`incr`"]);
    assert_has(&of("GET PUT", set.clone()), &["`write_ops` matches no row", "`GET`, `PUT`"]);
    assert_has(&of("GET", set.clone()), &["warning:", "`write_ops` matches no row"]);
    assert_eq!(of("get gets GET_LEASE set", set.clone()), "");
    assert_eq!(of("28 2a", json!({"write_ops": ["2a"]})), "");
    assert_eq!(of("GET DELETE GET", json!({"delete_ops": ["delete"]})), "");
    assert_eq!(of("bak ara", with(set, json!({"read_ops": ["bak", "ara"]}))), "");
}

#[test]
fn a_first_line_that_is_not_what_header_says_is_pointed_out() {
    let of = |text, header| warnings(text, json!({"format": "csv", "key_column": 1, "header": header}));
    assert_has(&of("a,10\nb,20\n", true), &["error: t:1:", "skipped as the header", "`header = false`"]);
    assert_has(&of("lbn,size\n7,20\n", false), &["t:1:", "looks like a header"]);
    assert_has(&of("May 2024,,\na,1,2\n", false), &["t:1:", "looks like a title"]);
    assert_has(&of("key\na\n", false), &["t:1:", "looks like a header"]);
    assert_has(&of("a;10\nb;20\n", false), &["t:1:", "`delimiter = \";\"`"]);
    assert_has(&of("key\na\nkey\nb\n", true), &["error: t:3:", "repeats the header"]);
    assert_eq!(of("a\nb\n", false) + &of("key,size\na,1\n", true) + &of("a,1\nb,2\n", false), "");
}

#[test]
fn the_warnings_of_a_part_reach_the_whole_once() {
    let part = trace_recipe("t", "lbn\n7\n", json!({"format": "csv", "key_column": 1, "header": false})).unwrap();
    assert_eq!(recipe("phases", json!({}), &[&part, &part]).unwrap().build().unwrap().warnings().len(), 1);
}
