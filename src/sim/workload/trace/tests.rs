mod fields;
mod mutations;
mod warnings;

use serde_json::{Value as Json, json};

use super::input::CHUNK_BYTES;
use crate::machine::{MemoryFiles, Workers};
use crate::sim::testing::*;
use crate::sim::workload::Environment;

fn format(name: &str) -> Json {
    json!({"format": name})
}

fn table() -> Json {
    json!({"format": "csv", "key_column": "key", "size_column": "size", "op_column": "op", "write_ops": ["set"]})
}

const TABLE: &str = "op,key,size\nget,a,1\nset,b c,20\nget,a,3\n";

fn oracle_general(requests: &[(u64, u32)]) -> Vec<u8> {
    let record = |(key, size): &(u64, u32)| [&[9; 4][..], &key.to_le_bytes(), &size.to_le_bytes(), &[7; 8]].concat();
    requests.iter().flat_map(record).collect()
}

/// The message and the hint.
fn refusal(name: &str, bytes: impl AsRef<[u8]>, fields: Json) -> String {
    let problem = trace(name, bytes, fields).unwrap_err();
    assert!(problem.field.is_some(), "{problem:?}");
    format!("{} / {}", problem.message, problem.hint.unwrap())
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{text:?} lacks one of {parts:?}");
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    for text in ["a\nö 1\na\n", "a\nö 1\na", "\u{FEFF}a\r\nö 1\r\na\r\n", "\n\na \n \t\nö 1\na\n\n", "a\rö 1\ra"] {
        let workload = trace("t.txt", text, format("text")).unwrap();
        assert_eq!((spelled(&workload).as_str(), workload.key_count()), ("a ö 1 a", 2), "{text:?}");
    }
    assert_eq!(trace("t.txt", "1\n01\n1.0", format("text")).unwrap().key_count(), 3);
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    for (text, delimiter) in [
        (TABLE.to_owned(), ","),
        (TABLE.trim_end().to_owned(), ","),
        (format!("\u{FEFF}{}", TABLE.replace('\n', "\r\n")), ","),
        (TABLE.replace('\n', "\r"), ","),
        (format!("\n{}", TABLE.replace('\n', "\n\n,,\n  \n")), ","),
        (TABLE.replace(',', ", "), ","),
        (TABLE.replace("op,key,size", "OP,Key,SİZE").replace("set", "SET"), ","),
        (TABLE.replace('\n', ",\n"), ","),
        (TABLE.replace(',', ";"), ";"),
        (TABLE.replace(',', "\t"), "\t"),
        ("\"op\",\"key\",\"size\"\n\"get\",\"a\",\"1\"\nset, \"b c\", 20\nget,a,\"3\"".to_owned(), ","),
        ("note,size,key,op\n\"x,\"\"y\"\"\nz\",1,a,get\n,20,b c,set\n,3,a,get\n".to_owned(), ","),
    ] {
        let workload = trace("t.csv", &text, with(table(), json!({"delimiter": delimiter}))).unwrap();
        let read = (spelled(&workload), workload.key_count(), sizes(&workload));
        assert_eq!(read, ("a b c= a".to_owned(), 2, vec![1, 20, 3]), "{text:?}");
    }
}

#[test]
fn a_bad_table_is_refused_with_its_line_and_cause() {
    for (text, expected) in [
        (TABLE.replace(',', ";"), &["t.csv:1:", "`delimiter = \";\"`"][..]),
        (TABLE.replace(',', "\t"), &["t.csv:1:", "`delimiter = \"\\t\"`"]),
        (format!("sep=,\n{TABLE}"), &["t.csv:1:", "`sep=`", "`delimiter`"]),
        (format!("Requests of May\n{TABLE}"), &["t.csv:1:", "no column `key`", "title"]),
        (TABLE.replace("key", "keys"), &["t.csv:1:", "did you mean `keys`"]),
        (TABLE.replace("op", "key"), &["t.csv:1:", "more than one column"]),
        (TABLE.replace("20", "20 kB"), &["t.csv:3:", "\"20 kB\" is not a number"]),
        (TABLE.replace("20", "-1").replace('\n', "\r\n\r\n"), &["t.csv:5:", "\"-1\""]),
        (TABLE.replace("3\n", "x"), &["t.csv:4:", "\"x\""]),
        (TABLE.replace("20", "2,0"), &["t.csv:3:", "4 cells"]),
        (TABLE.replace(",20", ""), &["t.csv:3:", "2 cells"]),
        (TABLE.replace("b c", ""), &["t.csv:3:", "key is empty"]),
        (TABLE.replace("20", "\"20"), &["t.csv:3:", "never closed"]),
        ("op,key,size\n".to_owned(), &["t.csv holds no requests"]),
    ] {
        assert_has(&refusal("t.csv", text, table()), expected);
    }
}

#[test]
fn settings_that_do_not_fit_the_format_are_refused() {
    for (fields, expected) in [
        (format("csv"), "needs `key_column`"),
        (json!({"format": "text", "key_column": "a"}), "only for CSV"),
        (json!({"format": "csv", "key_column": "a", "op_column": "b"}), "needs `write_ops`"),
        (json!({"format": "csv", "key_column": "a", "write_ops": ["b"]}), "needs `op_column`"),
        (json!({"format": "csv", "key_column": "a", "delete_ops": ["b"]}), "`delete_ops` needs `op_column`"),
        (json!({"format": "csv", "key_column": "a", "time_column": "b"}), "needs `time_unit`"),
        (json!({"format": "csv", "key_column": "a", "time_unit": "s"}), "needs `time_column`"),
        (json!({"format": "csv", "key_column": "2", "header": false}), "without quotes"),
        (json!({"format": "csv", "key_column": 0}), "a whole number from 1"),
        (json!({"format": "csv", "key_column": 4}), "t.csv:1: there is no column 4"),
        (json!({"format": "text", "header": false}), "only for CSV"),
        (with(table(), json!({"time_column": 3, "time_unit": "s", "rate": 1})), "both `rate` and `time_column`"),
        (with(table(), json!({"delimiter": "\\t"})), "one ASCII character"),
        (with(table(), json!({"size": 1})), "both `size` and `size_column`"),
    ] {
        assert_has(&refusal("t.csv", TABLE, fields), &[expected]);
    }
    for path in ["absent.txt", "src"] {
        let problem = recipe("trace", json!({"path": path, "format": "text"}), &[]).unwrap_err();
        assert_has(&problem.message, &["cannot read the trace", path]);
    }
}

#[test]
fn what_is_not_lines_of_text_is_refused_by_name() {
    let utf16: Vec<u8> = format!("\u{FEFF}{TABLE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for fields in [format("text"), table()] {
        assert_has(&refusal("t", &utf16, fields.clone()), &["t:1:", "UTF-16"]);
        assert_has(&refusal("t", &utf16[2..], fields.clone()), &["byte 1", "UTF-16"]);
        assert_has(&refusal("t", b"\x1F\x8B\x08\0", fields.clone()), &["not plain text", ".gz"]);
        for filler in ["x", ","] {
            assert_has(&refusal("t", TABLE.to_owned() + &filler.repeat(2 << 20), fields.clone()), &["t:5:", "1 MiB"]);
        }
    }
}

#[test]
fn binary_keys_and_sizes_are_decoded() {
    let workload =
        trace("t", oracle_general(&[(u64::MAX, 5), (0, 6), (u64::MAX, 7)]), format("oracle-general")).unwrap();
    assert_eq!(spelled(&workload), "18446744073709551615 0 18446744073709551615");
    assert_eq!(sizes(&workload), [5, 6, 7]);
    assert_eq!(spelled(&trace("t", [0, 0, 1, 2, 0, 0, 0, 0], format("u32be")).unwrap()), "258 0");
}

/// Does the work last to first, as real workers may.
struct Backwards;

impl Workers for Backwards {
    fn for_each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        (0..count).rev().for_each(work);
    }
}

#[test]
fn a_trace_of_several_chunks_is_the_same_in_any_order_of_work() {
    let count = 3 * CHUNK_BYTES / 24;
    let requests: Vec<(u64, u32)> =
        (0..count as u64).map(|index| (index * index % 50_021, 1 + index as u32 % 7)).collect();
    let rows = requests.iter().map(|(key, size)| format!("get,{key:14},{size}\r\n"));
    let table_text = "op,key,size\n".to_owned() + &rows.collect::<String>();
    let mut ids = std::collections::HashMap::new();
    let mut id_of = |key| {
        let next = ids.len();
        *ids.entry(key).or_insert(next)
    };
    let expected: Vec<(usize, u32)> = requests.iter().map(|(key, size)| (id_of(*key), *size)).collect();
    for (bytes, fields) in [(oracle_general(&requests), format("oracle-general")), (table_text.into_bytes(), table())] {
        let recipe = trace_recipe("t", bytes, fields).unwrap();
        for workload in [recipe.build().unwrap(), recipe.build_on(&Backwards).unwrap()] {
            assert!(workload.operations().map(|operation| operation.key()).zip(sizes(&workload)).eq(expected.clone()));
        }
    }
}

#[test]
fn a_chunk_can_end_anywhere_in_a_row() {
    let rows = "\"a\r\n\"\"\"\r\nb\r\n";
    let filler = format!("{}\n", "x".repeat(1023)).repeat(CHUNK_BYTES / 1024 - 1);
    for before_the_end in 1..=rows.len() {
        let text = format!("k\n{filler}{}\n{rows}", "y".repeat(1021 - before_the_end));
        let fields = json!({"format": "csv", "key_column": "k"});
        if before_the_end % 2 == 0 {
            assert!(spelled(&trace("t", text, fields).unwrap()).ends_with("y a\r\n\" b"));
        } else {
            assert_has(&refusal("t", text + "c,d", fields), &[&format!("t:{}:", CHUNK_BYTES / 1024 + 5)]);
        }
    }
}

#[test]
fn a_cut_file_gives_no_partial_result() {
    let cut = &oracle_general(&[(1, 1), (2, 1)])[..30];
    assert_has(&refusal("t", cut, format("oracle-general")), &["t ends inside the record at byte 24"]);
    // The length of a packed file shows only when it is read.
    assert_has(&refusal("t.gz", cut, format("u32be")), &["record at byte 28"]);
}

#[test]
fn the_limit_counts_unpacked_requests() {
    let folder = MemoryFiles::folder_of_bytes(&[("t", &[0; 40]), ("t.gz", &[0; 40])]);
    let limited = |name: &str, max_operations| {
        let environment = Environment { max_operations, ..environment(&folder) };
        recipe_in(&environment, "trace", &json!({"path": name, "format": "u32be"}), &[])
    };
    assert_has(&limited("t", 9).unwrap_err().message, &["limit of 9"]);
    assert_has(&limited("t.gz", 9).unwrap().build().unwrap_err().message, &["limit of 9"]);
    assert_eq!(limited("t.gz", 10).unwrap().build().unwrap().operations().len(), 10);
}

#[test]
fn what_version_control_or_cat_leaves_in_a_file_is_refused_by_name() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    for (name, fields) in [("t", format("text")), ("t", table()), ("t", format("u32be")), ("t.zst", format("text"))] {
        assert_has(&refusal(name, pointer, fields), &["Git LFS pointer", "git lfs pull"]);
    }
    let blanks = json!({"format": "csv", "delimiter": " ", "header": false, "key_column": 1});
    for marker in ["<<<<<<< HEAD", "||||||| base", "=======", ">>>>>>> topic"] {
        for fields in [format("text"), table(), blanks.clone()] {
            assert_has(
                &refusal("t", format!("{TABLE}{marker}\r\n").replace("b c", "b"), fields),
                &["t:5:", "conflict"],
            );
        }
    }
    for header in ["op,key,size", "\u{FEFF}op,key,size", "\u{FEFF}\"OP\",\"Key\",size", "key,size,op"] {
        let fields = json!({"format": "csv", "key_column": "key"});
        assert_has(&refusal("t", format!("{TABLE}{header}\nget,a,1\n"), fields), &["t:5:", "repeats the header"]);
    }
    assert_eq!(spelled(&trace("t", "op,key,size\nget,key,1\n", table()).unwrap()), "key");
    assert_eq!(trace("t", "\u{FEFF}a\n".repeat(2), format("text")).unwrap().key_count(), 1);
}
