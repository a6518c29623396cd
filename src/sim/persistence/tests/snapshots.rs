//! Snapshots that take time.

use std::collections::BTreeSet;

use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::{counts, crash};
use crate::sim::testing::*;

/// Ten keys, written in turn. A snapshot starts at every 20th write, and takes as long as five.
fn in_turn(fields: Json) -> (Measured, String, String) {
    let workload = workload("scan", json!({"keys": 10, "writes": 62, "size": 100}));
    crash(&with(json!({"snapshot_every": 20, "scan_per_write": 2, "crash_after": 62}), fields), &workload)
}

#[test]
fn a_snapshot_counts_only_once_it_is_finished() {
    let lost = |mode, crash_after| {
        count(&in_turn(json!({"snapshot_mode": mode, "crash_after": crash_after})).0, "lost_writes")
    };
    assert_eq!([40, 41, 44, 45].map(|write| lost("fork", write)), [20, 21, 24, 5]);
    assert_eq!([40, 41, 44, 45].map(|write| lost("pause", write)), [20, 1, 4, 5]);
    assert_eq!([40, 41, 44, 45].map(|write| lost("instant", write)), [0, 1, 4, 5]);
}

#[test]
fn it_holds_the_state_at_its_start_and_trims_the_log_at_its_end() {
    let at = |crash_after| in_turn(json!({"snapshot_mode": "fork", "log": true, "crash_after": crash_after}));
    assert_eq!(counts(&at(24).0, ["snapshot_steps", "log_steps"]), [0, 24]);
    let (measured, base, log) = at(25);
    assert_eq!(counts(&measured, ["snapshot_steps", "log_steps", "wrong_entries"]), [10, 5, 0]);
    assert!(base.starts_with("0\t10\n") && log.starts_with("Y\t0\t20\n"), "{base}{log}");
}

#[test]
fn each_mode_has_its_own_cost() {
    let metrics = ["paused_writes", "longest_pause", "copied_bytes", "peak_bytes", "full_scans"];
    let of = |mode| counts(&in_turn(json!({"snapshot_mode": mode, "page_bytes": 200})).0, metrics);
    // Only two writes come after the last snapshot starts.
    assert_eq!(of("pause"), [5 + 5 + 2, 5, 0, 1000, 3]);
    assert_eq!(of("fork"), [0, 0, 600 + 600 + 200, 1600, 3]);
    assert_eq!(of("instant"), [0, 0, 0, 1000, 3]);
    assert!(!in_turn(json!({})).0.contains_key("peak_bytes"));
}

#[test]
fn one_that_falls_due_while_another_runs_is_skipped() {
    for mode in ["pause", "fork"] {
        let of = |speed| {
            let (measured, ..) = in_turn(json!({"snapshot_mode": mode, "scan_per_write": speed}));
            counts(&measured, ["full_scans", "skipped_snapshots"])
        };
        assert_eq!([0.5, 0.49, 1e-300].map(of), [[3, 0], [2, 1], [1, 2]]);
    }
}

/// Really scanning the entries each time would take hours.
#[test]
fn a_snapshot_costs_the_simulation_nothing_for_each_entry() {
    const KEYS: u64 = 200_000;
    let workload =
        workload("scan", json!({"keys": KEYS, "writes": KEYS, "key": expression("pad(k, 6)"), "value": "v"}));
    for mode in ["instant", "fork"] {
        let fields = json!({"snapshot_every": 1, "snapshot_mode": mode, "scan_per_write": KEYS, "crash_after": 1});
        assert_eq!(count(&measure("persistence", &fields, &workload), "snapshot_bytes"), 9 * KEYS * (KEYS + 1) / 2);
    }
}

#[test]
fn a_snapshot_that_takes_time_needs_a_speed() {
    let model = configure("persistence", &json!({"snapshot_mode": "fork", "crash_after": 1})).unwrap();
    assert!(model.check(&Default::default()).unwrap_err().message.contains("needs `scan_per_write`"));
}

#[test]
fn uniform_writes_copy_as_many_pages_as_theory_says() {
    const PAGES: f64 = 100.0;
    let fill = recipe("scan", json!({"keys": 1600, "writes": 1600, "size": 256}), &[]).unwrap();
    let uniform = recipe("uniform", json!({"keys": 1600, "writes": 64_000, "size": 256}), &[]).unwrap();
    let workload = recipe("phases", json!({}), &[&fill, &uniform]).unwrap().build().unwrap();
    for writes in [20.0, 100.0, 400.0] {
        let fields = json!({"snapshot_mode": "fork", "snapshot_every": 1600, "scan_per_write": 1600.0 / writes, "crash_after": 1});
        // Forty snapshots are followed by writes.
        let copied = count(&measure("persistence", &fields, &workload), "copied_bytes") as f64 / 4096.0 / 40.0;
        let expected = PAGES * (1.0 - libm::pow(1.0 - 1.0 / PAGES, writes));
        assert!((copied / expected - 1.0).abs() < 0.03, "{copied} pages for {writes} writes, and not {expected}");
    }
}

/// Lays the memory out byte by byte at each fork. A write is a key and its size, which is 0 for a delete.
fn naive_copied_pages(writes: &[(u8, usize)], every: usize, page_bytes: usize) -> usize {
    let mut copied = 0;
    for start in (every..writes.len()).step_by(every) {
        let mut entries = indexmap::IndexMap::new();
        for (key, size) in &writes[..start] {
            if *size > 0 || entries.contains_key(key) {
                entries.insert(*key, *size);
            }
        }
        let memory: Vec<u8> = entries.iter().flat_map(|(key, size)| vec![*key; *size]).collect();
        let mut pages = BTreeSet::new();
        for (key, size) in writes[start..].iter().take(entries.values().filter(|size| **size > 0).count()) {
            pages.extend((0..memory.len()).filter(|byte| memory[*byte] == *key).map(|byte| byte / page_bytes));
            if *size > 0 && !memory.contains(key) && !memory.len().is_multiple_of(page_bytes) {
                pages.insert(memory.len() / page_bytes);
            }
        }
        copied += pages.len();
    }
    copied
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn entries_that_change_size_copy_the_pages_of_a_naive_layout(
        writes in prop::collection::vec((0..10u8, prop_oneof![1 => Just(0), 4 => 1..40usize]), 1..70),
        (every, page_bytes) in (10..20usize, 1..50usize),
    ) {
        let row = |(key, size): &(u8, usize)| format!("{key},{size},{}\n", if *size == 0 { "delete" } else { "set" });
        let columns = json!({
            "format": "csv", "header": false, "key_column": 1, "size_column": 2, "op_column": 3,
            "write_ops": ["set"], "delete_ops": ["delete"],
        });
        let workload = trace("t", writes.iter().map(row).collect::<String>(), columns).unwrap();
        let fields = json!({
            "snapshot_mode": "fork", "snapshot_every": every, "scan_per_write": 1, "page_bytes": page_bytes, "crash_after": 1,
        });
        let copied = count(&measure("persistence", &fields, &workload), "copied_bytes");
        prop_assert_eq!(copied as usize, naive_copied_pages(&writes, every, page_bytes) * page_bytes);
    }
}
