use std::collections::BTreeMap;

use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::sim::testing::*;
use crate::sim::workload::Workload;

#[test]
fn gives_the_reference_counts() {
    let loans = json!({
        "writes": 60_000, "keys": 20_000, "rng": "mulberry32", "seed": 20_260_731,
        "key": expression("'odunc:u' ~ pad(k, 5)"),
        "value": expression("'sube=' ~ (1 + k % 8) ~ ';gun=' ~ [7, 14, 28][i % 3] ~ ';yenileme=' ~ (i % 4)"),
    });
    assert_reference("persistence", 7, &workload("uniform", loans));
}

/// The metrics, the base and the log.
fn crash(fields: &Json, workload: &Workload) -> (Measured, String, String) {
    let folder = tempfile::tempdir().unwrap();
    let point = folder.path().join("point");
    let measured = try_measure("persistence", fields, workload, Some(&point)).unwrap();
    let read = |name| std::fs::read_to_string(point.join(name)).unwrap();
    (measured, read("base.txt"), read("log.txt"))
}

#[test]
fn keeps_the_bytes_that_the_crash_left() {
    let workload = workload("scan", json!({"keys": 2, "writes": 9, "key": expression(r"['a\tb', 'c\\\r\n'][k]")}));
    let fields =
        json!({"log": true, "snapshot_every": 3, "sync_every": 4, "crash_after": 5, "crash": "power", "torn_bytes": 3});
    let (measured, base, log) = crash(&fields, &workload);
    assert_eq!(base, "a\\tb\t2\nc\\\\\\r\\n\t1\n");
    assert_eq!(log, "Y\tc\\\\\\r\\n\t3\nY\ta");
    assert_eq!(["lost_writes", "wrong_entries", "log_steps"].map(|metric| count(&measured, metric)), [1, 1, 1]);
}

#[test]
fn a_crash_past_the_last_write_is_refused() {
    let recipe = recipe("uniform", json!({"keys": 5, "reads": 100, "writes_per_read": 0.5}), &[]).unwrap();
    let late = json!({"crash_after": 51});
    let before_building = configure("persistence", &late).unwrap().check(&recipe.extent()).unwrap_err();
    assert_eq!(before_building.message, "`crash_after` must be from 1 to 50, not 51");
    assert_eq!(try_measure("persistence", &late, &recipe.build().unwrap(), None), Err(before_building));
}

type State = BTreeMap<String, String>;

fn state_after(workload: &Workload, writes: u64) -> State {
    let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap();
    let values = workload.values();
    let entry = |(write, key)| (text(&workload.key_text(key)), text(values.get(write)));
    let mut state = State::new();
    state.extend(workload.written_keys().take(writes as usize).enumerate().map(entry));
    state
}

/// Reads the files as a person would, sharing nothing with the model's recovery.
fn state_in(base: &str, log: &str) -> State {
    let unescape = |text: &str| {
        let parts = text.split("\\\\").map(|part| part.replace("\\t", "\t").replace("\\n", "\n").replace("\\r", "\r"));
        parts.collect::<Vec<_>>().join("\\")
    };
    let mut state = State::new();
    for line in base.split_inclusive('\n').chain(log.split_inclusive('\n')).filter_map(|line| line.strip_suffix('\n')) {
        let cells: Vec<&str> = line.split('\t').collect();
        let ([key, value] | ["Y", key, value]) = cells[..] else { panic!("bad record {line:?}") };
        state.insert(unescape(key), unescape(value));
    }
    state
}

fn period() -> impl Strategy<Value = Json> {
    prop_oneof![Just(json!("never")), (1..30u64).prop_map(Json::from)]
}

proptest! {
    #![proptest_config(cases(500))]

    #[test]
    fn recovery_gives_the_state_after_a_prefix_of_the_writes(
        (seed, crash_after, torn_bytes) in (0..1000u64, 1..=80u64, 0..120u64),
        (snapshot_every, sync_every, rewrite_every) in (period(), period(), period()),
        (log, power) in any::<(bool, bool)>(),
    ) {
        let workload = workload("uniform", json!({
            "keys": 12, "reads": 40, "writes_per_read": 2, "seed": seed,
            "key": expression(r"['Y', 'Y\t', '\\n', '\n'][k % 4] ~ k // 4"),
            "value": expression(r"['', '\\', 'x\r\n' ~ i][i % 3]"),
        }));
        let fields = json!({
            "snapshot_every": snapshot_every, "log": log, "sync_every": sync_every, "rewrite_every": rewrite_every,
            "crash_after": crash_after, "crash": if power { "power" } else { "process" }, "torn_bytes": torn_bytes,
        });
        let (measured, base, log_file) = crash(&fields, &workload);
        let of = |metric| count(&measured, metric);
        let (restored, truth) = (state_in(&base, &log_file), state_after(&workload, crash_after));
        prop_assert_eq!(&restored, &state_after(&workload, crash_after - of("lost_writes")));
        let wrong = truth.iter().filter(|(key, value)| restored.get(*key) != Some(value)).count();
        prop_assert_eq!(
            ["restored_entries", "true_entries", "wrong_entries", "bytes_read"].map(of),
            [restored.len(), truth.len(), wrong, base.len() + log_file.len()].map(|count| count as u64)
        );
        let most_lost = if log && !power { 0 } else { of("worst_loss") };
        prop_assert!(of("lost_writes") <= most_lost);
    }
}
