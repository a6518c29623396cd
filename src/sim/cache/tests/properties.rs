use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value as Json, json};

use super::naive::{Naive, Request, Settings, Step};
use super::{NEED_ENTRIES, POLICIES};
use crate::sim::rows::measure_rows;
use crate::sim::testing::{Measured, cases, count, measure, trace, with};
use crate::sim::workload::Workload;

/// Keys are numbered in order of first use, as a workload numbers them. A quarter of the writes are deletes.
pub fn requests(write_share: f64) -> impl Strategy<Value = Vec<Request>> {
    // Entries of one size are simulated without tracking bytes, so both cases must come up.
    let drawn = prop_oneof![Just(0..12u64), Just(3..4u64)].prop_flat_map(move |sizes| {
        let key = prop_oneof![0..6u32, 0..40u32];
        prop::collection::vec((key, prop::bool::weighted(write_share), prop::bool::weighted(0.25), sizes), 1..300)
    });
    drawn.prop_map(|drawn| {
        let mut keys = indexmap::IndexSet::new();
        let request = |(key, is_write, deletes, size): (u32, bool, bool, u64)| Request {
            key: keys.insert_full(key).0 as u32,
            is_write,
            is_delete: is_write && deletes,
            // A trace gives a read of size 0 another size.
            size: if is_write { size } else { size.max(1) },
        };
        drawn.into_iter().map(request).collect()
    })
}

fn settings() -> impl Strategy<Value = Settings> {
    let room = (select(&POLICIES[..]), 0..25u64, any::<bool>(), 0..3u64);
    let lifetimes = (prop::option::of(1..60u64), select(&[0.0, 0.3, 1.0][..]), 0..4u64);
    let writes = (select(&["through", "through-allocate", "invalidate", "back"][..]), select(&[0.0, 0.5, 1.0][..]));
    let flush_at = prop::option::weighted(0.3, prop_oneof![1..10u64, 1..100u64]);
    (room, lifetimes, writes, flush_at).prop_map(
        |((eviction, capacity, in_bytes, overhead), (ttl, threshold, min_reads), (write_policy, lost), flush_at)| {
            let in_bytes = in_bytes && !NEED_ENTRIES.contains(&eviction);
            let capacity = if in_bytes { capacity * 5 } else { capacity };
            Settings {
                eviction,
                capacity,
                in_bytes,
                overhead,
                ttl,
                threshold,
                min_reads,
                write_policy,
                lost,
                warm_up: 0,
                flush_at,
            }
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
        "warm_up": settings.warm_up,
        "flush_at": settings.flush_at.map_or(json!("never"), Json::from),
    })
}

pub fn workload(requests: &[Request]) -> Workload {
    let mut text = "k,op,s\n".to_owned();
    for Request { key, is_write, is_delete, size } in requests {
        let operation = ["get", "set", "del"][usize::from(*is_write) + usize::from(*is_delete)];
        text += &format!("{key},{operation},{size}\n");
    }
    let columns = json!({
        "format": "csv", "key_column": "k", "size_column": "s",
        "op_column": "op", "write_ops": ["set"], "delete_ops": ["del"],
    });
    trace("t.csv", text, columns).unwrap()
}

fn read_count(requests: &[Request]) -> u64 {
    requests.iter().filter(|request| !request.is_write).count() as u64
}

fn steps(settings: &Settings, workload: &Workload) -> (Measured, Vec<Step>) {
    let (measured, rows) = measure_rows("cache", &fields(settings), workload, "steps").unwrap();
    let keys = |cell: &Json| cell.as_str().unwrap().split_whitespace().map(|key| key.parse().unwrap()).collect();
    let step = |row: &Measured| Step {
        outcome: row["outcome"].as_str().unwrap().to_owned(),
        evicted: keys(&row["evicted"]),
        contents: keys(&row["contents"]),
    };
    (measured, rows.iter().map(step).collect())
}

/// The windows' counts must add up to the whole's, and their highest peak must be its peak.
fn assert_adds_up(windows: &[Measured], whole: &Measured) {
    for (metric, expected) in whole.iter().filter(|(metric, _)| !metric.ends_with("ratio")) {
        let parts = windows.iter().map(|window| count(window, metric));
        let is_peak = metric.starts_with("peak_") || metric.starts_with("max_");
        assert_eq!(if is_peak { parts.max() } else { Some(parts.sum()) }, expected.as_u64(), "{metric}");
    }
}

proptest! {
    #![proptest_config(cases(1000))]

    /// The naive cache also checks that its store ends with every key's last write, under write-back too.
    #[test]
    fn metrics_and_steps_agree_with_a_naive_cache(
        requests in requests(0.25),
        mut settings in settings(),
        warm_up in prop_oneof![Just(0), 1..10u64],
    ) {
        let workload = workload(&requests);
        let victims: Vec<Vec<u32>> =
            steps(&settings, &workload).1.into_iter().map(|step| step.evicted.into_iter().collect()).collect();
        settings.warm_up = warm_up.min(read_count(&requests).saturating_sub(1));
        let (naive, naive_steps) = Naive::run(&settings, &requests, &victims);

        let measured = measure("cache", &fields(&settings), &workload);
        let expected = |metric: &str| naive[metric].as_f64().unwrap_or(0.0);
        for (metric, value) in &measured {
            let expected = match metric.as_str() {
                "hit_ratio" => expected("hits") / expected("reads").max(1.0),
                "byte_hit_ratio" => expected("hit_bytes") / expected("read_bytes").max(1.0),
                _ => expected(metric),
            };
            prop_assert_eq!(value.as_f64(), Some(expected), "{}", metric);
        }
        prop_assert_eq!(steps(&settings, &workload), (measured, naive_steps));
    }

    #[test]
    fn every_policy_keeps_the_invariants(requests in requests(0.25), settings in settings()) {
        let workload = workload(&requests);
        let measured = measure("cache", &fields(&settings), &workload);
        let of = |metric| count(&measured, metric);
        prop_assert_eq!(of("hits") + of("misses"), read_count(&requests));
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
    fn windows_add_up_to_the_whole_run(requests in requests(0.25), settings in settings(), window in 1..60u64) {
        let (workload, reads) = (workload(&requests), read_count(&requests));
        let fields = with(fields(&settings), json!({"window": window}));
        let (whole, windows) = measure_rows("cache", &fields, &workload, "windows").unwrap();
        prop_assert_eq!(&whole, &measure("cache", &fields, &workload));
        assert_adds_up(&windows, &whole);
        let ends: Vec<u64> = (1..=reads.div_ceil(window).max(1)).map(|number| reads.min(number * window)).collect();
        prop_assert_eq!(windows.iter().map(|window| count(window, "at")).collect::<Vec<_>>(), ends);
    }

    #[test]
    fn a_warm_up_leaves_the_whole_run_less_its_first_reads(
        requests in requests(0.25),
        settings in settings(),
        warm_up in 1..40u64,
    ) {
        prop_assume!(warm_up < read_count(&requests));
        let workload = workload(&requests);
        let cold = with(fields(&settings), json!({"window": warm_up}));
        let (_, windows) = measure_rows("cache", &cold, &workload, "windows").unwrap();
        let warm = with(cold, json!({"warm_up": warm_up}));
        assert_adds_up(&windows[1..], &measure("cache", &warm, &workload));
        prop_assert_eq!(&measure_rows("cache", &warm, &workload, "windows").unwrap().1, &windows[1..]);
    }

    #[test]
    fn redis_lru_that_samples_every_entry_is_lru(requests in requests(0.25), settings in settings()) {
        let workload = workload(&requests);
        let under = |policy| measure("cache", &with(fields(&settings), policy), &workload);
        prop_assert_eq!(under(json!({"eviction": "redis-lru", "samples": 40})), under(json!({"eviction": "lru"})));
    }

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
