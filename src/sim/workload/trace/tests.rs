use std::io::Write;

use serde_json::{Value as Json, json};

use crate::sim::rng::{Generator, Rng, Stream};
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

fn packed(extension: &str, bytes: &[u8]) -> Vec<u8> {
    match extension {
        "gz" => {
            let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
            encoder.write_all(bytes).unwrap();
            encoder.finish().unwrap()
        }
        "xz" => liblzma::encode_all(bytes, 0).unwrap(),
        _ => zstd::encode_all(bytes, 1).unwrap(),
    }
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
        assert_has(&refusal("t", packed("gz", TABLE.as_bytes()), fields.clone()), &["not plain text", ".gz"]);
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

#[test]
fn long_packed_traces_of_several_members_are_read_whole() {
    let keys: Vec<u32> = (0..60_000u32).map(|index| index.wrapping_mul(2_654_435_761) % 20_011).collect();
    let expected = keys.iter().map(u32::to_string).collect::<Vec<_>>().join(" ");
    let files = [
        (format("u32be"), keys.iter().flat_map(|key| key.to_be_bytes()).collect(), "gz"),
        (format("text"), expected.replace(' ', "\r\n").into_bytes(), "xz"),
        (json!({"format": "csv", "key_column": "k"}), format!("k {expected}").replace(' ', "\n").into_bytes(), "zst"),
    ];
    for (fields, bytes, extension) in files {
        let members = [packed(extension, &bytes[..1001]), packed(extension, &bytes[1001..])].concat();
        let workload = trace(&format!("t.{}", extension.to_uppercase()), members, fields).unwrap();
        assert!(spelled(&workload) == expected, "{extension}");
        assert_eq!(workload.key_count(), keys.iter().collect::<std::collections::HashSet<_>>().len());
    }
}

#[test]
fn a_cut_file_gives_no_partial_result() {
    let cut = &oracle_general(&[(1, 1), (2, 1)])[..30];
    assert_has(&refusal("t", cut, format("oracle-general")), &["t ends inside the record at byte 24"]);
    assert_has(&refusal("t.gz", packed("gz", cut), format("u32be")), &["record at byte 28"]);
    for extension in ["gz", "xz", "zst"] {
        let whole = packed(extension, TABLE.as_bytes());
        for length in 1..whole.len() {
            assert_has(&refusal(&format!("t.{extension}"), &whole[..length], table()), &["past byte", "cut short"]);
        }
    }
}

#[test]
fn the_limit_counts_unpacked_requests() {
    let folder = tempfile::tempdir().unwrap();
    let limited = |name: &str, bytes: &[u8], max_operations| {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        let folder = crate::host::Disk::folder(folder.path());
        let environment = Environment { max_operations, ..environment(&folder) };
        recipe_in(&environment, "trace", &json!({"path": name, "format": "u32be"}), &[])
    };
    assert_has(&limited("t", &[0; 40], 9).unwrap_err().message, &["limit of 9"]);
    let small = packed("gz", &[0; 40]);
    assert_has(&limited("t.gz", &small, 9).unwrap().build().unwrap_err().message, &["limit of 9"]);
    assert_eq!(limited("t.gz", &small, 10).unwrap().build().unwrap().operations().len(), 10);
}

#[test]
fn a_mutated_file_loads_or_is_refused_by_name() {
    let mut rng = Rng::new(Generator::Default, 1, Stream::Keys);
    let mut pick = |count: usize| rng.pick(count as u64) as usize;
    let records = oracle_general(&[(1, 2), (3, 4), (1, 5)]);
    let originals = [
        ("trace.csv", TABLE.as_bytes().to_vec(), table()),
        ("trace.txt", TABLE.as_bytes().to_vec(), format("text")),
        ("trace.bin", records.clone(), format("oracle-general")),
        ("trace.gz", packed("gz", &records), format("u32be")),
        ("trace.xz", packed("xz", TABLE.as_bytes()), table()),
        ("trace.zst", packed("zst", TABLE.as_bytes()), table()),
    ];
    for (name, original, fields) in originals.iter().cycle().take(1800) {
        let mut bytes = original.clone();
        for _ in 0..=pick(4) {
            let (place, byte) = (pick(bytes.len()), [b"\",\n\r \xEF\0"[pick(7)], pick(256) as u8][pick(2)]);
            match pick(3) {
                0 => bytes[place] = byte,
                1 => bytes.insert(place, byte),
                _ => _ = bytes.remove(place),
            }
        }
        match trace(name, &bytes, fields.clone()) {
            Ok(workload) => {
                assert!(count(&measure("cache", &json!({"capacity_bytes": 9}), &workload), "peak_bytes") <= 9)
            }
            Err(problem) => assert_has(&problem.message, &[name]),
        }
    }
}
