mod naive;
mod properties;
mod theory;

use serde_json::{Value as Json, json};

use crate::sim::rows::measure_rows;
use crate::sim::testing::*;
use crate::sim::workload::Workload;

/// Loads lines of `time_us,op,key`, below that header.
fn timed_trace(text: &str) -> Workload {
    let columns = json!({
        "format": "csv", "key_column": "key", "op_column": "op", "write_ops": ["set"],
        "time_column": "time_us", "time_unit": "us",
    });
    trace("t.csv", text, columns).unwrap()
}

fn number(measured: &Measured, metric: &str) -> f64 {
    measured[metric].as_f64().unwrap()
}

#[test]
fn gives_the_reference_figures() {
    const FIELD_COUNT: usize = 11;
    let workload = timed_trace(include_str!("../../../../tests/reference/service-trace.csv"));
    for row in reference("service.csv") {
        let fields = Json::Object(row.clone().into_iter().take(FIELD_COUNT).filter(|(_, cell)| cell != "").collect());
        let measured = measure("service", &fields, &workload);
        for (metric, expected) in row.iter().skip(FIELD_COUNT) {
            assert_eq!(measured[metric].as_f64(), expected.as_f64(), "{metric} for {fields}");
        }
    }
}

#[test]
fn a_window_has_the_reads_that_arrived_in_it_even_if_there_are_none() {
    let workload = timed_trace("time_us,op,key\n0,get,a\n999999,get,b\n1000000,get,a\n3000000,get,a\n");
    let fields = json!({"capacity": 5, "load_ms": 20, "hit_ms": 1, "window_s": 1, "flush_at_s": 3});
    let (_, windows) = measure_rows("service", &fields, &workload, "windows").unwrap();
    let figures = |row| ["at_s", "reads", "hits", "p50_ms", "peak_loads", "entries"].map(|column| number(row, column));
    assert_eq!(
        windows.iter().map(figures).collect::<Vec<_>>(),
        [
            [1.0, 2.0, 0.0, 21.0, 1.0, 1.0],
            [2.0, 1.0, 1.0, 1.0, 1.0, 2.0],
            [3.0, 0.0, 0.0, 0.0, 0.0, 2.0],
            [4.0, 1.0, 0.0, 21.0, 1.0, 1.0],
        ]
    );
}

#[test]
fn the_largest_settings_overflow_nothing() {
    let workload = workload("uniform", json!({"keys": 9, "reads": 99, "writes_per_read": 1, "rate": 1}));
    let fields = json!({
        "capacity": i64::MAX, "hit_ms": 1e9, "load_ms": 1e9, "load_times": "lognormal", "load_sigma": 5,
        "store_slots": i64::MAX, "ttl_s": 1e13, "ttl_jitter": 1, "stale_s": 1e300, "refresh_threshold": 1,
        "early_beta": 1e308, "timeout_ms": 1e300, "flush_at_s": 1e300,
    });
    assert_eq!(measure("service", &fields, &workload)["reads"], 99);
}

#[test]
fn settings_with_no_meaning_are_refused() {
    let timed = workload("scan", json!({"keys": 2, "reads": 9, "rate": 1, "arrivals": "even"}));
    let base = || json!({"capacity": 1, "load_ms": 1});
    for (fields, expected) in [
        (json!({"eviction": "belady"}), "has no \"belady\""),
        (json!({"load_times": "lognormal"}), "need `load_sigma`"),
        (json!({"ttl_s": 0}), "a number above 0 or \"never\""),
        (json!({"store_slots": 0}), "at least 1 or \"unlimited\""),
        (json!({"load_ms": -1}), "from 0 to"),
    ] {
        let problem = try_measure("service", &with(base(), fields), &timed, None).unwrap_err();
        assert!(problem.message.contains(expected), "{problem}");
    }
    for (fields, expected) in [(json!({}), "needs `window_s`"), (json!({"window_s": 0.000_01}), "800001 windows")] {
        let problem = measure_rows("service", &with(base(), fields), &timed, "windows").unwrap_err();
        assert!(problem.message.contains(expected), "{problem}");
    }
    for (fields, expected) in [(json!({}), "arrive"), (json!({"rate": 1, "ttl": 5}), "counts reads")] {
        let workload = workload("scan", with(json!({"keys": 2, "reads": 9}), fields));
        let problem = try_measure("service", &base(), &workload, None).unwrap_err();
        assert!(problem.message.contains(expected), "{problem}");
    }
}
