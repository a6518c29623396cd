use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value as Json, json};

use super::naive::{Naive, Request, Settings};
use super::{number, timed_trace};
use crate::sim::cache::tests::POLICIES;
use crate::sim::rows::measure_rows;
use crate::sim::testing::{cases, count, measure, with, workload};
use crate::sim::workload::Workload;

/// So close together that arrivals, ends of loads and deadlines often fall on one instant.
fn requests() -> impl Strategy<Value = Vec<Request>> {
    prop::collection::vec((0..3u64, 0..6u32, prop::bool::weighted(0.15)), 1..200).prop_map(|drawn| {
        let mut requests = Vec::new();
        let mut time = 0;
        for (gap, key, is_write) in drawn {
            requests.push(Request { time, key, is_write });
            time += gap;
        }
        requests
    })
}

prop_compose! {
    fn settings()(
        capacity in 0..7usize,
        load in 0..8u64,
        slots in option::of(1..5usize),
        ttl in option::weighted(0.8, 1..25u64),
        coalesce in any::<bool>(),
        stale in select(&[0, 6][..]),
        threshold in select(&[0.0, 0.25, 1.0][..]),
        timeout in option::of(1..16u64),
        flush_at in option::of(1..60u64),
        leases in any::<bool>(),
    ) -> Settings {
        Settings { capacity, load, slots, ttl, coalesce, stale, threshold, timeout, flush_at, leases }
    }
}

fn fields(settings: &Settings) -> Json {
    let seconds = |time: Option<u64>| time.map_or(json!("never"), |time| json!(time as f64 / 1000.0));
    json!({
        "capacity": settings.capacity,
        "load_ms": settings.load,
        "store_slots": settings.slots.map_or(json!("unlimited"), Json::from),
        "ttl_s": seconds(settings.ttl),
        "coalesce": settings.coalesce,
        "stale_s": seconds(Some(settings.stale)),
        "refresh_threshold": settings.threshold,
        "timeout_ms": settings.timeout.map_or(json!("never"), Json::from),
        "flush_at_s": seconds(settings.flush_at),
        "leases": settings.leases,
    })
}

fn timed(requests: &[Request]) -> Workload {
    let mut text = "time_us,op,key\n".to_owned();
    for Request { time, key, is_write } in requests {
        text += &format!("{},{},{key}\n", time * 1000, if *is_write { "set" } else { "get" });
    }
    timed_trace(&text)
}

fn policies() -> impl Strategy<Value = &'static str> {
    select(POLICIES.into_iter().filter(|policy| *policy != "belady").collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(cases(1000))]

    #[test]
    fn each_read_is_answered_or_times_out_once_as_in_a_naive_service(requests in requests(), settings in settings()) {
        let (naive, waits) = Naive::run(&settings, &requests);
        prop_assert_eq!(waits.len(), requests.iter().filter(|request| !request.is_write).count());

        let expected = |metric: &str| naive[metric].as_f64().unwrap_or(0.0);
        let wait_at = |thousandths: usize| {
            (waits.len() * thousandths).div_ceil(1000).checked_sub(1).map_or(0.0, |place| waits[place] as f64)
        };
        for (metric, value) in measure("service", &fields(&settings), &timed(&requests)) {
            let expected = match metric.as_str() {
                "hit_ratio" => expected("hits") / expected("reads").max(1.0),
                "mean_ms" => waits.iter().sum::<u64>() as f64 / expected("reads").max(1.0),
                "p50_ms" => wait_at(500),
                "p99_ms" => wait_at(990),
                "p999_ms" => wait_at(999),
                "max_ms" => wait_at(1000),
                _ => expected(&metric),
            };
            prop_assert!((value.as_f64().unwrap() - expected).abs() < 1e-9, "{metric}: {value}, not {expected}");
        }
    }
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn windows_add_up_to_the_whole_run(
        requests in requests(),
        settings in settings(),
        eviction in policies(),
        window_ms in 1..50u32,
    ) {
        let workload = timed(&requests);
        let by_chance = json!({
            "eviction": eviction, "load_times": "exponential", "ttl_jitter": 0.5, "early_beta": 1,
            "window_s": f64::from(window_ms) / 1000.0,
        });
        let fields = with(fields(&settings), by_chance);
        let (whole, windows) = measure_rows("service", &fields, &workload, "windows").unwrap();
        prop_assert_eq!(&whole, &measure("service", &fields, &workload));
        prop_assert!(settings.timeout.is_none_or(|timeout| number(&whole, "max_ms") <= timeout as f64));
        for metric in whole.keys() {
            let parts = windows.iter().map(|window| number(window, metric));
            match metric.as_str() {
                "peak_loads" | "max_ms" => prop_assert_eq!(parts.fold(0.0, f64::max), number(&whole, metric)),
                "hit_ratio" | "mean_ms" | "p50_ms" | "p99_ms" | "p999_ms" => {}
                _ => prop_assert_eq!(parts.sum::<f64>(), number(&whole, metric), "{}", metric),
            }
        }
    }

    #[test]
    fn instant_loads_and_even_arrivals_give_the_counts_of_the_cache_model(
        seed in 0..1000u32,
        eviction in policies(),
        capacity in 0..30u64,
        ttl in option::of(1..80u64),
        threshold in select(&[0.0, 0.25, 1.0][..]),
    ) {
        let traffic = json!({"keys": 60, "skew": 0.8, "reads": 400, "seed": seed, "rate": 1, "arrivals": "even"});
        let workload = workload("zipf", traffic);
        let ttl = ttl.map_or(json!("never"), Json::from);
        let shared = json!({"capacity": capacity, "eviction": eviction, "refresh_threshold": threshold});
        let cache = measure("cache", &with(shared.clone(), json!({"ttl": ttl})), &workload);
        let service = measure("service", &with(shared, json!({"ttl_s": ttl, "load_ms": 0})), &workload);
        for metric in ["reads", "hits", "misses", "refreshes", "store_reads"] {
            prop_assert_eq!(count(&service, metric), count(&cache, metric), "{}", metric);
        }
    }
}
