//! The fields that describe a table's layout.

use serde_json::{Value as Json, json};

use super::{assert_has, format, refusal, table};
use crate::sim::testing::*;

fn numbered(fields: Json) -> Json {
    with(json!({"format": "csv", "header": false, "key_column": 1}), fields)
}

#[test]
fn columns_can_be_numbered_with_or_without_a_header() {
    let fields = numbered(json!({"key_column": 2, "size_column": 3}));
    let without = trace("t", "get,a,1,\nget,b,2,note\n", fields.clone()).unwrap();
    let with_header =
        trace("t", "op,key,size\nget,a,1\nget,b,2\n", with(fields.clone(), json!({"header": true}))).unwrap();
    for workload in [without, with_header] {
        assert_eq!((spelled(&workload).as_str(), sizes(&workload)), ("a b", vec![1, 2]));
        assert_eq!(workload.warnings(), []);
    }
    assert_has(&refusal("t", "get,a,1\nget,b,c,2\n", fields.clone()), &["t:2:", "4 cells, and the first row has 3"]);
    assert_has(&refusal("t", "op,key,size\n", fields.clone()), &["t:1:", "remove `header = false`"]);
    assert_has(&refusal("t", "get a 1\n", fields), &["t:1:", "`delimiter = \" \"`"]);
}

#[test]
fn with_a_count_of_columns_a_key_can_hold_the_delimiter() {
    let fields = numbered(json!({"column_count": 3, "key_column": 2, "size_column": 3}));
    let workload = trace("t", "0,a,,b,1\n0,ab,2\n0,a\",b,3\n", fields.clone()).unwrap();
    assert_eq!((spelled(&workload).as_str(), sizes(&workload)), ("a,,b ab a\",b", vec![1, 2, 3]));
    assert_has(&refusal("t", "0,a,1\n", with(fields, json!({"key_column": 4}))), &["one of those columns"]);
}

#[test]
fn a_space_as_delimiter_stands_for_any_run_of_blanks() {
    let text = "1 a 10\n  2   b\t20 \r\n\n3\t \"c  d\"\t30\n4 5\" 40";
    let workload = trace("t", text, numbered(json!({"delimiter": " ", "key_column": 2, "size_column": 3}))).unwrap();
    assert_eq!((spelled(&workload).as_str(), sizes(&workload)), ("a b c  d 5\"", vec![10, 20, 30, 40]));
}

#[test]
fn deletes_are_told_from_reads_and_writes() {
    let text = "op,key,size\nGET,a,1\nDELETE,a,\nSET,a,1\n";
    let fields = with(table(), json!({"write_ops": ["set", "delete"], "delete_ops": ["delete"]}));
    assert_eq!(spelled(&trace("t", text, fields.clone()).unwrap()), "a a- a=");
    let strict = with(fields, json!({"read_ops": ["gets"]}));
    assert_has(&refusal("t", text, strict), &["t:2:", "\"GET\" is in no list"]);
}

#[test]
fn operations_match_in_any_letter_case_of_any_language() {
    let text = "op,key,size\nGÜNCELLE,a,1\nSİL,b,1\nKAYIT,c,1\nGU\u{308}NCELLE,d,1\nSCHLIESSEN,e,1\nOKU,f,1\n";
    let fields = with(table(), json!({"write_ops": ["güncelle", "sil", "kayıt", "schließen"]}));
    assert_eq!(spelled(&trace("t", text, fields).unwrap()), "a= b= c= d= e= f");
}

#[test]
fn a_row_can_stand_for_many_requests() {
    let counted = trace("t", "a,2,5\nb,0,6\nc,1,7\n", numbered(json!({"count_column": 2, "size_column": 3}))).unwrap();
    assert_eq!((spelled(&counted).as_str(), counted.key_count(), sizes(&counted)), ("a a c", 2, vec![5, 5, 7]));
    let blocks = numbered(json!({"blocks_column": 2}));
    assert_eq!(spelled(&trace("t", "9,3\n5,0\n010,1\n", blocks.clone()).unwrap()), "9 10 11 10");
    let both = with(blocks.clone(), json!({"count_column": 3, "time_column": 4, "time_unit": "us"}));
    let both = trace("t", "7,0,1,1\n1,2,2,5\n9,1,1,8\n", both).unwrap();
    assert_eq!((spelled(&both).as_str(), both.arrival_times().unwrap()), ("1 2 1 2 9", &[0, 0, 0, 0, 3][..]));
    assert_has(&refusal("t", "1,1\nx,1\n", blocks.clone()), &["t:2:", "first block \"x\""]);
    assert_has(&refusal("t", "18446744073709551615,2\n", blocks.clone()), &["t:1:", "first block"]);
    assert_has(&refusal("t", "1,400000000\n1,400000000\n", blocks), &["limit of 500,000,000"]);
}

#[test]
fn a_size_can_be_written_as_a_data_frame_writes_it() {
    let fields = numbered(json!({"delimiter": ";", "size_column": 2}));
    for size in ["1200", "1200.0", "1200.", "1200.000", "1200,00", "1.2e3", "1.2E+03", "+1200"] {
        assert_eq!(sizes(&trace("t", format!("a;{size}"), fields.clone()).unwrap()), [1200], "{size}");
    }
    for size in ["1.200", "1,200", "12.000", "12,000", "1 200", "1200.5", "1.000.000", "4294967296", "nan", "1e400", ""]
    {
        assert_has(&refusal("t", format!("a;1\na;{size}"), fields.clone()), &["t:2:", "is not a number"]);
    }
}

#[test]
fn times_count_from_the_first_request_in_microseconds() {
    for (unit, first, second, expected) in [
        ("s", "1700000000.000001", "1700000001.5", 1_499_999),
        ("s", "-1", "1e-3", 1_001_000),
        ("ms", "5", "7.25", 2250),
        ("us", "5", "5", 0),
        ("100ns", "128166372003061629", "128166372016382155", 1_332_053),
        ("ns", "1700000000000000000", "1700000000000002400", 2),
    ] {
        let fields = numbered(json!({"time_column": 2, "time_unit": unit}));
        let workload = trace("t", format!("a,{first}\nb,{second}\n"), fields).unwrap();
        assert_eq!(workload.arrival_times().unwrap(), [0, expected], "{unit}");
    }
    let fields = numbered(json!({"time_column": 2, "time_unit": "s"}));
    assert_has(&refusal("t", "a,1\na,2\na,1.5\n", fields.clone()), &["t:3:", "backwards"]);
    assert_has(&refusal("t", "a,1\na,2024-01-05\n", fields), &["t:2:", "time \"2024-01-05\""]);
}

#[test]
fn the_times_of_binary_records_matter_only_to_a_model_that_asks() {
    let records = |seconds: [u32; 3]| seconds.map(|second| [&second.to_le_bytes()[..], &[1; 20]].concat()).concat();
    let load = |seconds, fields| trace("t", records(seconds), with(format("oracle-general"), fields)).unwrap();
    assert_eq!(load([7, 7, 9], json!({})).arrival_times().unwrap(), [0, 0, 2_000_000]);
    assert_has(&load([7, 9, 8], json!({})).arrival_times().unwrap_err().message, &["backwards at byte 48"]);
    assert_eq!(load([7, 9, 8], json!({"rate": 1e6, "arrivals": "even"})).arrival_times().unwrap(), [0, 1, 2]);
}
