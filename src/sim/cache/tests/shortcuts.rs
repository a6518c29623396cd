//! A point that is asked for rows is always simulated, so that is what the shortcuts are held to.

use std::path::Path;

use proptest::prelude::*;
use serde_json::{Map, Value as Json, json};

use crate::sim::rows::measure_rows;
use crate::sim::testing::*;
use crate::sim::workload::Workload;
use crate::sim::{AnyModel, Run};

fn simulated(fields: &Json, workload: &Workload) -> Measured {
    measure_rows("cache", &with(fields.clone(), json!({"window": 1_000_000})), workload, "windows").unwrap().0
}

fn batch_key(fields: &Json, workload: &Workload) -> Option<String> {
    configure("cache", fields).unwrap().batch_key(workload)
}

fn assert_batch_is_exact(points: &[Json], workload: &Workload) {
    let key = batch_key(&points[0], workload);
    assert!(key.is_some() && points.iter().all(|fields| batch_key(fields, workload) == key));
    let models: Vec<_> = points.iter().map(|fields| configure("cache", fields).unwrap()).collect();
    let models: Vec<&dyn AnyModel> = models.iter().map(|model| &**model).collect();
    let run =
        Run { workload, seed: 0, params: &Map::new(), folder: Path::new("."), remark: None, keeper: None, rows: None };
    let expected: Vec<Measured> = points.iter().map(|fields| simulated(fields, workload)).collect();
    assert_eq!(models[0].run_batch(&models, &run).unwrap(), expected);
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn shortcuts_give_the_simulations_metrics(
        (seed, keys, reads) in (0..1000u32, 1..60u32, 1..300u64),
        size in prop_oneof![Just(json!(0)), Just(json!(3)), Just(expression("(k * 7) % 11"))],
        capacities in prop::collection::vec(0..50u64, 2..6),
        (in_bytes, overhead, warm_up) in (any::<bool>(), 0..3u32, prop_oneof![Just(0), 0..100u64]),
    ) {
        let workload = workload("zipf", json!({"keys": keys, "skew": 0.7, "reads": reads, "seed": seed, "size": size}));
        let unit = if in_bytes && size.is_number() { "capacity_bytes" } else { "capacity" };
        let point = |capacity| json!({unit: capacity, "entry_overhead": overhead, "warm_up": warm_up % reads});
        let points: Vec<Json> = capacities.iter().map(point).collect();
        assert_batch_is_exact(&points, &workload);
        let fifo = with(points[0].clone(), json!({"eviction": "fifo"}));
        prop_assert_eq!(measure("cache", &fifo, &workload), simulated(&fifo, &workload));
    }
}

#[test]
fn distances_are_exact_through_several_levels_of_their_tree() {
    let workload = workload("zipf", json!({"keys": 20_000, "skew": 0.9, "reads": 40_000}));
    assert_batch_is_exact(&[1, 70, 1500, 9000].map(|capacity| json!({"capacity": capacity})), &workload);
}

#[test]
fn points_that_distances_cannot_answer_are_not_batched() {
    let traffic = |fields| workload("zipf", with(json!({"keys": 50, "skew": 1, "reads": 200}), fields));
    let plain = traffic(json!({}));
    for fields in [json!({"eviction": "clock"}), json!({"ttl": 5}), json!({"flush_at": 5})] {
        assert_eq!(batch_key(&with(json!({"capacity": 5}), fields), &plain), None);
    }
    assert_eq!(batch_key(&json!({"capacity_bytes": 5}), &plain), None);
    let resized = trace("t.csv", "k,s\na,1\na,2\n", json!({"format": "csv", "key_column": "k", "size_column": "s"}));
    for workload in [traffic(json!({"writes_per_read": 0.1})), traffic(json!({"ttl": 5})), resized.unwrap()] {
        assert_eq!(batch_key(&json!({"capacity": 5}), &workload), None);
    }
    for fields in [json!({"capacity": 5, "warm_up": 5}), json!({"capacity": 5, "entry_overhead": 5})] {
        assert_ne!(batch_key(&fields, &plain), batch_key(&json!({"capacity": 5}), &plain));
    }
}
