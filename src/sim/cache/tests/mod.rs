mod naive;
mod properties;

use std::collections::HashMap;
use std::path::PathBuf;

use serde_json::json;

use crate::sim::testing::*;

const POLICIES: [&str; 10] = ["lru", "fifo", "random", "ttl", "clock", "lfu", "sieve", "s3fifo", "arc", "belady"];

#[test]
fn the_tests_cover_every_policy() {
    let models = crate::host::models();
    let words = models[0].declaration.field("eviction").unwrap().words();
    assert_eq!(words.into_iter().map(|(word, _)| word).collect::<Vec<_>>(), POLICIES);
}

#[test]
fn gives_the_reference_counts() {
    let writes_per_read = (400_000.0 * 7.0 / 86_400.0 * 3.0) / (2_000_000.0 * 6.0 / 86_400.0 * 3.0);
    let tracking = json!({
        "reads": 200_000, "writes_per_read": writes_per_read, "working_set": 1000, "burst": 10,
        "rng": "lcg-f64", "seed": 20_260_730,
    });
    assert_reference("cache", 6, &workload("bursty", tracking));
}

#[test]
#[ignore = "needs the public traces, in the folder that DENEY_TRACES names"]
fn gives_the_reference_misses_on_public_traces() {
    let folder = PathBuf::from(std::env::var_os("DENEY_TRACES").expect("DENEY_TRACES is not set"));
    let mut loaded = HashMap::new();
    for row in reference("eviction.csv") {
        let name = row["trace"].as_str().unwrap();
        let workload = loaded.entry(name.to_owned()).or_insert_with(|| {
            let format = match name {
                "cloudPhysicsIO.csv" => json!({"format": "csv", "key_column": "lbn", "size_column": "size"}),
                "cloudPhysicsIO.oracleGeneral.bin" => json!({"format": "oracle-general"}),
                "oltp.trc.bin.gz" | "web12.trace.xz" => json!({"format": "u32be"}),
                _ => json!({"format": "text"}),
            };
            let fields = with(format, json!({"path": name}));
            recipe_in(&surroundings(&crate::host::Disk::folder(&folder)), "trace", &fields, &[])
                .unwrap()
                .build()
                .unwrap()
        });
        let unit = if row["unit"] == "bytes" { "capacity_bytes" } else { "capacity" };
        let measured = measure("cache", &json!({"eviction": row["eviction"], unit: row["capacity"]}), workload);
        assert_eq!((&measured["reads"], &measured["misses"]), (&row["requests"], &row["misses"]), "{row:?}");
    }
}

#[test]
fn one_key_misses_once_in_any_cache() {
    let workload = trace("t", "a\n".repeat(100), json!({"format": "text"})).unwrap();
    for (eviction, capacity) in POLICIES.into_iter().flat_map(|policy| (1..=20).map(move |room| (policy, room))) {
        let measured = measure("cache", &json!({"eviction": eviction, "capacity": capacity}), &workload);
        assert_eq!(measured["misses"], 1, "{eviction} at {capacity}");
    }
}

#[test]
fn random_eviction_hits_a_scan_as_theory_says() {
    // An entry must survive the 200 (1 - h) evictions of one round, so h = exp(-2 (1 - h)), which is 0.203.
    let scan = workload("scan", json!({"keys": 200, "reads": 100_000}));
    let measured = measure("cache", &json!({"eviction": "random", "capacity": 100}), &scan);
    assert!((measured["hit_ratio"].as_f64().unwrap() - 0.203).abs() < 0.01, "{measured:?}");
}

#[test]
fn a_workloads_lifetimes_win_and_steer_ttl_eviction() {
    let lifetimes = json!({"format": "text", "ttl": expression("['never', 3, 50][k]")});
    let workload = trace("t", "a\nb\nb\nb\nb\nc\na\nb", lifetimes).unwrap();
    let measured = measure("cache", &json!({"capacity": 2, "ttl": 1, "eviction": "ttl"}), &workload);
    assert_eq!(["hits", "expirations", "evictions"].map(|metric| count(&measured, metric)), [3, 1, 2]);
}

#[test]
fn a_ratio_of_no_reads_is_zero() {
    let measured = measure("cache", &json!({"capacity": 1}), &workload("scan", json!({"keys": 2, "writes": 5})));
    assert_eq!((&measured["hit_ratio"], &measured["byte_hit_ratio"]), (&json!(0.0), &json!(0.0)));
}

#[test]
fn the_largest_settings_overflow_nothing() {
    let workload = workload("uniform", json!({"keys": 9, "reads": 99, "writes_per_read": 1, "size": u32::MAX}));
    for eviction in POLICIES {
        let unit = if matches!(eviction, "arc" | "belady") { "capacity" } else { "capacity_bytes" };
        let fields = json!({"eviction": eviction, unit: i64::MAX, "ttl": i64::MAX, "entry_overhead": u32::MAX});
        assert_eq!(measure("cache", &fields, &workload)["misses"], 9);
    }
}

#[test]
fn settings_with_no_meaning_are_refused() {
    for (fields, field, expected) in [
        (json!({}), "capacity", "needs `capacity` or `capacity_bytes`"),
        (json!({"capacity": -1}), "capacity", "at least 0"),
        (json!({"capacity": 1, "capacity_bytes": 1}), "capacity_bytes", "both"),
        (json!({"capacity_bytes": 1, "eviction": "arc"}), "eviction", "\"arc\"` has no meaning with `capacity_bytes`"),
        (json!({"capacity_bytes": 1, "eviction": "belady"}), "eviction", "\"belady\"` has no meaning"),
        (json!({"capacity": 1, "refresh_threshold": 25}), "refresh_threshold", "from 0 to 1"),
        (json!({"capacity": 1, "ttl": 0}), "ttl", "at least 1 or \"never\""),
    ] {
        let problem = try_measure("cache", &fields, &Default::default(), None).unwrap_err();
        assert!(problem.message.contains(expected) && problem.field.as_deref() == Some(field), "{problem:?}");
    }
}
