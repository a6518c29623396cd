//! Miss counts on other people's traces, against those of other simulators.

use std::collections::HashMap;
use std::path::PathBuf;

use serde_json::{Value as Json, json};

use crate::sim::testing::*;
use crate::sim::workload::Workload;

#[derive(Default)]
struct Traces(HashMap<String, Workload>);

impl Traces {
    /// Runs the cache on the trace that a reference row names.
    fn misses(&mut self, row: &Measured, fields: Json) -> u64 {
        let name = row["trace"].as_str().unwrap();
        let measured = measure("cache", &fields, self.0.entry(name.to_owned()).or_insert_with(|| load(name)));
        assert_eq!(measured["reads"], row["requests"], "{row:?}");
        count(&measured, "misses")
    }
}

fn load(name: &str) -> Workload {
    let path = PathBuf::from(std::env::var_os("DENEY_TRACES").expect("DENEY_TRACES is not set"));
    let format = match name {
        "cloudPhysicsIO.csv" => json!({"format": "csv", "key_column": "lbn", "size_column": "size"}),
        "cloudPhysicsIO.oracleGeneral.bin" => json!({"format": "oracle-general"}),
        "oltp.trc.bin.gz" | "web07.trace.xz" | "web12.trace.xz" => json!({"format": "u32be"}),
        _ => json!({"format": "text"}),
    };
    let folder = crate::host::Disk::folder(&path);
    recipe_in(&environment(&folder), "trace", &with(format, json!({"path": name})), &[]).unwrap().build().unwrap()
}

#[test]
#[ignore = "needs the public traces, in the folder that DENEY_TRACES names"]
fn the_older_policies_give_libcachesims_misses() {
    let mut traces = Traces::default();
    for row in reference("eviction.csv") {
        let unit = if row["unit"] == "bytes" { "capacity_bytes" } else { "capacity" };
        let misses = traces.misses(&row, json!({"eviction": row["eviction"], unit: row["capacity"]}));
        assert_eq!(misses, count(&row, "misses"), "{row:?}");
    }
}

#[test]
#[ignore = "needs the public traces, in the folder that DENEY_TRACES names"]
fn the_tunable_policies_stay_within_their_bounds() {
    let mut traces = Traces::default();
    for row in reference("eviction-more.csv") {
        let misses = traces.misses(&row, json!({"eviction": row["eviction"], "capacity": row["capacity"]}));
        assert!((count(&row, "least_misses")..=count(&row, "most_misses")).contains(&misses), "{misses}: {row:?}");
    }
}

#[test]
#[ignore = "needs the public traces, in the folder that DENEY_TRACES names"]
fn the_tunable_policies_follow_libcachesim_on_further_traces() {
    let mut traces = Traces::default();
    for row in reference("eviction-libcachesim.csv") {
        let mut points_worse = |eviction: &str| {
            let misses = traces.misses(&row, json!({"eviction": eviction, "capacity": row["capacity"]}));
            100.0 * (misses as f64 - count(&row, eviction) as f64) / count(&row, "requests") as f64
        };
        let gaps = ["2q", "lirs", "w-tinylfu"].map(&mut points_worse);
        assert!(gaps[0] == 0.0 && gaps[1].abs() <= 0.1 && gaps[2] <= 2.0, "{gaps:?}: {row:?}");
    }
}
