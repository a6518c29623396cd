//! Small runs that can be followed by eye.

use serde_json::{Value as Json, json};

use crate::sim::rows::measure_rows;
use crate::sim::testing::*;

/// Each row's cells in these columns, joined by bars.
fn rows(requests: &str, fields: Json, table: &str, columns: &[&str]) -> Vec<String> {
    let (_, rows) = measure_rows("cache", &fields, &workload("list", json!({"requests": requests})), table).unwrap();
    let text = |cell: &Json| cell.as_str().map_or_else(|| cell.to_string(), str::to_owned);
    rows.iter().map(|row| columns.iter().map(|name| text(&row[*name])).collect::<Vec<_>>().join("|")).collect()
}

const STEP: &[&str] = &["step", "op", "key", "outcome", "evicted", "contents"];

#[test]
fn steps_tell_what_each_request_did() {
    assert_eq!(
        rows("A B A C set(A) set(B) delete(C) delete(C)", json!({"capacity": 2}), "steps", STEP),
        [
            "1|read|A|miss||A",
            "2|read|B|miss||A B",
            "3|read|A|hit||A B",
            "4|read|C|miss|B|A C",
            "5|write|A|stored||A C",
            "6|write|B|skipped||A C",
            "7|delete|C|dropped||A",
            "8|delete|C|skipped||A",
        ]
    );
}

#[test]
fn steps_leave_out_the_warm_up_and_show_a_flush_from_the_next_request_on() {
    let fields = json!({"capacity": 3, "warm_up": 1, "flush_at": 3});
    assert_eq!(rows("A B A B", fields, "steps", STEP), ["2|read|B|miss||A B", "3|read|A|hit||A B", "4|read|B|miss||B"]);
}

#[test]
fn a_key_with_a_space_is_quoted_in_a_list() {
    let workload = trace("t", "New York\nRome\n", json!({"format": "text"})).unwrap();
    let (_, rows) = measure_rows("cache", &json!({"capacity": 2}), &workload, "steps").unwrap();
    assert_eq!((&rows[0]["key"], &rows[1]["contents"]), (&json!("New York"), &json!("\"New York\" Rome")));
}

#[test]
fn a_delete_drops_the_entry_under_every_write_policy() {
    let requests = workload("list", json!({"requests": "A delete(A) A"}));
    for write_policy in ["through", "through-allocate", "invalidate", "back"] {
        let fields = json!({"capacity": 2, "write_policy": write_policy, "lost_invalidations": 1});
        let measured = measure("cache", &fields, &requests);
        assert_eq!(["reads", "hits", "store_writes"].map(|metric| count(&measured, metric)), [2, 0, 1]);
    }
}

#[test]
fn windows_count_their_own_stretch_and_the_last_takes_what_is_left() {
    let columns = ["at", "reads", "writes", "hit_ratio", "entries"];
    let windows = |requests| rows(requests, json!({"capacity": 5, "window": 2, "flush_at": 4}), "windows", &columns);
    assert_eq!(windows("A A set(A) B A A"), ["2|2|0|0.5|1", "4|2|1|0.5|2", "5|1|0|0.0|1"]);
    assert_eq!(windows("A A delete(A)"), ["2|2|1|0.5|0"]);
}

#[test]
fn rows_and_warm_ups_that_cannot_be_given_are_refused() {
    let long = workload("scan", json!({"keys": 10_001, "reads": 10_001}));
    for (fields, table, expected) in [
        (json!({"capacity": 1}), "windows", "needs `window`"),
        (json!({"capacity": 1}), "steps", "10001 requests, and the limit is 10,000"),
        (json!({"capacity": 1, "window": 1, "warm_up": 10_001}), "windows", "no read to count: the workload has 10001"),
    ] {
        let problem = measure_rows("cache", &fields, &long, table).unwrap_err();
        assert!(problem.message.contains(expected), "{problem}");
    }
}
