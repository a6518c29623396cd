use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value as Json, json};

use super::POLICIES;
use super::naive::{Naive, Request, Settings};
use crate::sim::testing::{cases, count, measure, trace};
use crate::sim::workload::Workload;

fn requests(write_share: f64) -> impl Strategy<Value = Vec<Request>> {
    // Entries of one size are simulated without tracking bytes, so both cases must come up.
    prop_oneof![Just(0..12u64), Just(3..4u64)].prop_flat_map(move |sizes| {
        let request = (prop_oneof![0..6u32, 0..40u32], prop::bool::weighted(write_share), sizes);
        prop::collection::vec(request.prop_map(|(key, is_write, size)| Request { key, is_write, size }), 1..300)
    })
}

fn settings() -> impl Strategy<Value = Settings> {
    let room = (select(&POLICIES[..]), 0..25u64, any::<bool>(), 0..3u64);
    let lifetimes = (prop::option::of(1..60u64), select(&[0.0, 0.3, 1.0][..]), 0..4u64);
    let writes = (select(&["through", "through-allocate", "invalidate", "back"][..]), select(&[0.0, 0.5, 1.0][..]));
    (room, lifetimes, writes).prop_map(
        |((eviction, capacity, in_bytes, overhead), (ttl, threshold, min_reads), (write_policy, lost))| {
            let in_bytes = in_bytes && !matches!(eviction, "arc" | "belady");
            let capacity = if in_bytes { capacity * 5 } else { capacity };
            Settings { eviction, capacity, in_bytes, overhead, ttl, threshold, min_reads, write_policy, lost }
        },
    )
}

fn fields(settings: &Settings) -> Json {
    json!({
        if settings.in_bytes { "capacity_bytes" } else { "capacity" }: settings.capacity,
        "eviction": settings.eviction,
        "entry_overhead": settings.overhead,
        "ttl": settings.ttl.map_or(json!("never"), Json::from),
        "refresh_threshold": settings.threshold,
        "refresh_min_reads": settings.min_reads,
        "write_policy": settings.write_policy,
        "lost_invalidations": settings.lost,
    })
}

fn workload(requests: &[Request]) -> Workload {
    let rows: String = requests.iter().map(|r| format!("{},{},{}\n", r.key, r.is_write, r.size)).collect();
    let columns =
        json!({"format": "csv", "key_column": "k", "op_column": "w", "write_ops": ["true"], "size_column": "s"});
    trace("t.csv", format!("k,w,s\n{rows}"), columns).unwrap()
}

proptest! {
    #![proptest_config(cases(1500))]

    /// The naive cache also checks that its store ends with every key's last write, under write-back too.
    #[test]
    fn agrees_with_a_naive_cache(requests in requests(0.25), settings in settings()) {
        prop_assume!(settings.eviction != "random");
        let naive = Naive::run(&settings, &requests);
        let expected = |metric: &str| naive[metric].as_f64().unwrap_or(0.0);
        for (metric, value) in measure("cache", &fields(&settings), &workload(&requests)) {
            let expected = match metric.as_str() {
                "hit_ratio" => expected("hits") / expected("reads").max(1.0),
                "byte_hit_ratio" => expected("hit_bytes") / expected("read_bytes").max(1.0),
                _ => expected(&metric),
            };
            prop_assert_eq!(value.as_f64(), Some(expected), "{}", metric);
        }
    }

    #[test]
    fn every_policy_keeps_the_invariants(requests in requests(0.25), settings in settings()) {
        let workload = workload(&requests);
        let measured = measure("cache", &fields(&settings), &workload);
        let of = |metric| count(&measured, metric);
        prop_assert_eq!(of("hits") + of("misses"), requests.iter().filter(|request| !request.is_write).count() as u64);
        let peak = of(if settings.in_bytes { "peak_bytes" } else { "peak_entries" });
        prop_assert!(peak <= settings.capacity);
        prop_assert!(of("stale_reads") == 0 || (settings.write_policy == "invalidate" && settings.lost > 0.0));
        prop_assert!(settings.ttl.is_none_or(|ttl| of("max_stale_age") < ttl));
        prop_assert!(of("wasted_refreshes") <= of("refreshes"));
        let written = workload.written_keys().collect::<std::collections::HashSet<_>>().len() as u64;
        let least = if settings.write_policy == "back" { written } else { of("writes") };
        prop_assert!((least..=of("writes")).contains(&of("store_writes")));
    }
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn none_beats_belady(
        requests in prop_oneof![requests(0.0), requests(0.3)],
        capacity in 0..25u64,
        lost in select(&[0.0, 0.5][..]),
        write_policy in select(&["through", "through-allocate", "invalidate", "back"][..]),
    ) {
        let workload = workload(&requests);
        let misses = |eviction| {
            let fields = json!({
                "capacity": capacity, "eviction": eviction, "write_policy": write_policy, "lost_invalidations": lost,
            });
            count(&measure("cache", &fields, &workload), "misses")
        };
        prop_assert_eq!(POLICIES.map(misses).into_iter().min(), Some(misses("belady")));
    }

    #[test]
    fn more_room_never_hurts_lru(requests in requests(0.0)) {
        let workload = workload(&requests);
        let misses = |capacity| count(&measure("cache", &json!({"capacity": capacity}), &workload), "misses");
        prop_assert!((0..=40).rev().map(misses).is_sorted());
    }
}
