//! The parts that chance decides, against formulas.

use std::sync::LazyLock;

use serde_json::{Value as Json, json};

use super::number;
use crate::sim::testing::{Measured, measure, with, workload};
use crate::sim::workload::Workload;

const READS: u32 = 400_000;
/// Reads a millisecond.
const RATE: f64 = 0.1;

fn one_key_at_random(fields: Json) -> Measured {
    static POISSON: LazyLock<Workload> =
        LazyLock::new(|| workload("scan", json!({"keys": 1, "reads": READS, "rate": RATE * 1000.0})));
    measure("service", &fields, &POISSON)
}

#[track_caller]
fn assert_within_3_percent(measured: f64, expected: f64) {
    assert!((measured / expected - 1.0).abs() <= 0.03, "{measured} against {expected}");
}

/// The chance that a load must queue, when `offered` slots would be busy on average.
fn erlang_c(slots: u32, offered: f64) -> f64 {
    let mut blocked = 1.0;
    for slot in 1..=slots {
        blocked = offered * blocked / (f64::from(slot) + offered * blocked);
    }
    blocked / (1.0 - offered / f64::from(slots) * (1.0 - blocked))
}

#[test]
fn the_mean_wait_for_a_slot_is_erlangs() {
    for (slots, load_ms) in [(1, 5.0), (2, 12.0), (4, 28.0)] {
        let fields = json!({"capacity": 0, "load_ms": load_ms, "load_times": "exponential"});
        let queued = one_key_at_random(with(fields.clone(), json!({"store_slots": slots})));
        let wait = number(&queued, "mean_ms") - number(&one_key_at_random(fields), "mean_ms");
        let offered = RATE * load_ms;
        assert_within_3_percent(wait, erlang_c(slots, offered) * load_ms / (f64::from(slots) - offered));
    }
}

#[test]
fn with_one_slot_the_whole_time_is_exponential() {
    let measured =
        one_key_at_random(json!({"capacity": 0, "load_ms": 4, "load_times": "exponential", "store_slots": 1}));
    let mean = 1.0 / (1.0 / 4.0 - RATE);
    for (metric, slower_share) in [("p50_ms", 0.5), ("p99_ms", 0.01), ("p999_ms", 0.001)] {
        assert_within_3_percent(number(&measured, metric), -mean * libm::log(slower_share));
    }
}

#[test]
fn the_mean_wait_for_one_slot_is_pollaczek_and_khinchines() {
    let load_ms = 6.0;
    for (load_times, mean_square) in [("constant", 1.0), ("lognormal", libm::exp(0.5 * 0.5))] {
        let fields =
            json!({"capacity": 0, "load_ms": load_ms, "load_times": load_times, "load_sigma": 0.5, "store_slots": 1});
        let wait = RATE * mean_square * load_ms * load_ms / (2.0 * (1.0 - RATE * load_ms));
        assert_within_3_percent(number(&one_key_at_random(fields), "mean_ms") - load_ms, wait);
    }
}

#[test]
fn a_coalesced_key_hits_for_its_mean_lifetime_in_each_cycle() {
    for (jitter, mean_lifetime_ms) in [(0.0, 100.0), (0.8, 60.0)] {
        let fields = json!({"capacity": 1, "load_ms": 80, "ttl_s": 0.1, "ttl_jitter": jitter, "coalesce": true});
        let expected = RATE * mean_lifetime_ms / (1.0 + RATE * 80.0 + RATE * mean_lifetime_ms);
        assert_within_3_percent(number(&one_key_at_random(fields), "hit_ratio"), expected);
    }
}

#[test]
fn early_refresh_comes_in_time_as_often_as_theory_says() {
    // Hits that ask for a refresh with t left come at the rate r × exp(-t / (load × beta)). So an entry ends without
    // one with the chance exp(-r × load × beta).
    let measured =
        one_key_at_random(json!({"capacity": 1, "load_ms": 5, "early_beta": 2, "ttl_s": 0.1, "coalesce": true}));
    let refreshed_share = number(&measured, "refreshes") / number(&measured, "store_reads");
    assert_within_3_percent(refreshed_share, 1.0 - libm::exp(-RATE * 5.0 * 2.0));
}
