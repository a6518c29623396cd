mod naive;
mod properties;
mod public_traces;
mod rows;
mod shortcuts;

use serde_json::json;

use crate::sim::testing::*;

pub const POLICIES: [&str; 14] = [
    "lru",
    "fifo",
    "random",
    "ttl",
    "clock",
    "lfu",
    "sieve",
    "s3fifo",
    "arc",
    "belady",
    "2q",
    "lirs",
    "w-tinylfu",
    "redis-lru",
];
const NEED_ENTRIES: [&str; 4] = ["arc", "belady", "lirs", "w-tinylfu"];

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
fn a_policy_at_the_end_of_its_settings_becomes_a_simpler_one() {
    let zipf = workload("zipf", json!({"keys": 500, "skew": 0.8, "reads": 5000, "writes_per_read": 0.1}));
    let misses = |fields| count(&measure("cache", &with(json!({"capacity": 50}), fields), &zipf), "misses");
    for (tuned, simpler) in [
        (json!({"eviction": "2q", "ghost_share": 0}), "fifo"),
        (json!({"eviction": "lirs", "hir_share": 1}), "lru"),
        (json!({"eviction": "w-tinylfu", "window_share": 1}), "lru"),
        (json!({"eviction": "redis-lru", "samples": 50}), "lru"),
    ] {
        assert_eq!(misses(tuned.clone()), misses(json!({"eviction": simpler})), "{tuned}");
        assert_ne!(misses(tuned.clone()), misses(json!({"eviction": tuned["eviction"]})), "{tuned}");
    }
    for (eviction, share) in [("2q", "entry_share"), ("w-tinylfu", "protected_share")] {
        assert_ne!(misses(json!({"eviction": eviction, share: 0})), misses(json!({"eviction": eviction, share: 1})));
    }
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
        let unit = if NEED_ENTRIES.contains(&eviction) { "capacity" } else { "capacity_bytes" };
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
        (json!({"capacity_bytes": 1, "eviction": "lirs"}), "eviction", "\"lirs\"` has no meaning"),
        (json!({"capacity": 1, "samples": 0}), "samples", "from 1 to"),
        (json!({"capacity": 1, "flush_at": 0}), "flush_at", "at least 1 or \"never\""),
        (json!({"capacity": 1, "window": 0}), "window", "at least 1"),
        (json!({"capacity": 1, "ttl": 0}), "ttl", "at least 1 or \"never\""),
    ] {
        let problem = try_measure("cache", &fields, &Default::default(), None).unwrap_err();
        assert!(problem.message.contains(expected) && problem.field.as_deref() == Some(field), "{problem:?}");
    }
}
