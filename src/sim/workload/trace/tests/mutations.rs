//! Seeded damage to each format, and a second opinion on splitting.

use proptest::prelude::*;
use serde_json::json;

use super::{TABLE, assert_has, format, oracle_general, table};
use crate::machine::MemoryFiles;
use crate::sim::testing::*;
use crate::sim::workload::Environment;

#[test]
fn a_mutated_file_loads_or_is_refused_by_name() {
    let every_column = json!({
        "format": "csv", "header": false, "time_column": 1, "time_unit": "ms", "key_column": 2, "blocks_column": 3,
        "count_column": 4, "size_column": 5, "op_column": 6, "write_ops": ["set"], "delete_ops": ["sil"],
    });
    let rows = "0.5,7,2,1,3.0,get\n1e1,\"8\",1,2,4,SİL\r\n12,7,1,1,5,set\n";
    let originals = [
        (TABLE.into(), table()),
        (TABLE.into(), format("text")),
        (rows.into(), every_column.clone()),
        (rows.replace(',', " \t").into(), with(every_column, json!({"delimiter": " "}))),
        (oracle_general(&[(1, 2), (3, 4), (1, 5)]), format("oracle-general")),
    ];
    let mut rng = seeded_rng();
    for (original, fields) in originals.iter().cycle().take(2500) {
        let folder = MemoryFiles::folder_of_bytes(&[("requests", &mutated(original, &mut rng))]);
        let environment = Environment { max_operations: 1000, ..environment(&folder) };
        let recipe = recipe_in(&environment, "trace", &with(fields.clone(), json!({"path": "requests"})), &[]);
        match recipe.and_then(|recipe| recipe.build()) {
            Ok(workload) => {
                assert!(count(&measure("cache", &json!({"capacity_bytes": 9}), &workload), "peak_bytes") <= 9);
                if let Ok(times) = workload.arrival_times() {
                    assert!(times.len() == workload.operations().len() && times[0] == 0 && times.is_sorted());
                }
            }
            Err(problem) if problem.message.contains("limit of 1,000") => {}
            Err(problem) => assert_has(&problem.message, &["requests"]),
        }
    }
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn reads_the_keys_that_a_csv_library_wrote(
        rows in prop::collection::vec(("[a,\" \r\n]{0,70}", "[ab][ab,;\"\t \r\n!]{0,9}[ab]"), 1..12),
        (quote_all, crlf) in any::<(bool, bool)>(),
    ) {
        let mut writer = csv::WriterBuilder::new()
            .quote_style(if quote_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary })
            .terminator(if crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') })
            .from_writer(Vec::new());
        for (note, key) in &rows {
            writer.write_record([note, key]).unwrap();
        }
        let fields = json!({"format": "csv", "header": false, "key_column": 2});
        let workload = trace("t", writer.into_inner().unwrap(), fields).unwrap();
        let keys: Vec<_> = workload.operations().map(|operation| workload.key_text(operation.key())).collect();
        prop_assert_eq!(keys, rows.iter().map(|(_, key)| key.as_bytes()).collect::<Vec<_>>());
    }
}
