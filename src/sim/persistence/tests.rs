mod snapshots;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::diagnostic::Problem;
use crate::sim::Keeper;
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

#[derive(Debug, Default)]
struct KeptTexts(Mutex<BTreeMap<String, String>>);

impl Keeper for KeptTexts {
    fn keep(&self, name: &str, bytes: &[u8]) -> Result<(), Problem> {
        self.0.lock().unwrap().insert(name.to_owned(), String::from_utf8(bytes.to_vec()).unwrap());
        Ok(())
    }
}

/// The metrics, the base and the log.
fn crash(fields: &Json, workload: &Workload) -> (Measured, String, String) {
    let kept = KeptTexts::default();
    let measured = try_measure("persistence", fields, workload, Some(&kept)).unwrap();
    let files = kept.0.into_inner().unwrap();
    (measured, files["base.txt"].clone(), files["log.txt"].clone())
}

fn counts<const N: usize>(measured: &Measured, metrics: [&str; N]) -> [u64; N] {
    metrics.map(|metric| count(measured, metric))
}

#[test]
fn a_delete_is_logged_and_one_that_is_lost_brings_its_key_back() {
    let workload = workload("list", json!({"requests": "set(a) set(b) delete(c) delete(a) set(c) set(a) delete(b)"}));
    let metrics = ["true_entries", "restored_entries", "wrong_entries"];
    let (measured, base, log) = crash(&json!({"log": true, "snapshot_every": 2, "crash_after": 7}), &workload);
    assert_eq!((&*base, &*log, counts(&measured, metrics)), ("a\t5\nb\t1\nc\t4\n", "S\tb\n", [2, 2, 0]));
    let (measured, ..) = crash(&json!({"snapshot_every": 2, "crash_after": 7}), &workload);
    assert_eq!(counts(&measured, metrics), [2, 3, 1]);
    assert_eq!(count(&measured, "snapshot_bytes"), 8 + 4 + 12);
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
    let mut state = State::new();
    for (index, write) in workload.writes().take(writes as usize).enumerate() {
        let key = text(&workload.key_text(write.key()));
        if write.is_delete() {
            state.remove(&key);
        } else {
            state.insert(key, text(workload.values().unwrap().get(index)));
        }
    }
    state
}

/// Reads the files as a person would, sharing nothing with the model's recovery.
fn state_in(base: &str, log: &str) -> State {
    let unescape = |text: &str| {
        let parts = text.split("\\\\").map(|part| part.replace("\\t", "\t").replace("\\n", "\n").replace("\\r", "\r"));
        parts.collect::<Vec<_>>().join("\\")
    };
    let mut state = State::new();
    for line in base.lines() {
        let (key, value) = line.split_once('\t').unwrap();
        state.insert(unescape(key), unescape(value));
    }
    for line in log.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n')) {
        match line.split('\t').collect::<Vec<_>>()[..] {
            ["Y", key, value] => state.insert(unescape(key), unescape(value)),
            ["S", key] => state.remove(&unescape(key)),
            _ => panic!("bad record {line:?}"),
        };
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
        writes in prop::collection::vec((0..12u8, prop::bool::weighted(0.2)), 80),
        (crash_after, torn_bytes) in (1..=80u64, 0..120u64),
        (mode, scan_per_write) in (prop::sample::select(&["instant", "pause", "fork"]), 0.3..4.0),
        (snapshot_every, sync_every, rewrite_every) in (period(), period(), period()),
        (log, power) in any::<(bool, bool)>(),
    ) {
        let request = |(key, is_delete): &(u8, bool)| format!("{key} {}({key}) ", if *is_delete { "delete" } else { "set" });
        let workload = workload("list", json!({
            "requests": writes.iter().map(request).collect::<String>(),
            "key": expression(r"['Y', 'Y\t', '\\n', '\n'][k % 4] ~ k // 4"),
            "value": expression(r"['', '\\', 'x\r\n' ~ i][i % 3]"),
        }));
        let fields = json!({
            "snapshot_every": snapshot_every, "log": log, "sync_every": sync_every, "rewrite_every": rewrite_every,
            "crash_after": crash_after, "crash": if power { "power" } else { "process" }, "torn_bytes": torn_bytes,
            "snapshot_mode": mode, "scan_per_write": scan_per_write,
        });
        let (measured, base, log_file) = crash(&fields, &workload);
        let of = |metric| count(&measured, metric);
        let (restored, truth) = (state_in(&base, &log_file), state_after(&workload, crash_after));
        prop_assert_eq!(&restored, &state_after(&workload, crash_after - of("lost_writes")));
        let keys: BTreeSet<_> = truth.keys().chain(restored.keys()).collect();
        let wrong = keys.into_iter().filter(|key| restored.get(*key) != truth.get(*key)).count();
        prop_assert_eq!(
            ["restored_entries", "true_entries", "wrong_entries", "bytes_read"].map(of),
            [restored.len(), truth.len(), wrong, base.len() + log_file.len()].map(|count| count as u64)
        );
        let most_lost = if log && !power { 0 } else { of("worst_loss") };
        prop_assert!(of("lost_writes") <= most_lost);
    }
}
