//! The public Rust API, used as another crate would.

use deney::{BuildOptions, Model, Problem, Run, RunOptions};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::support::{Project, assert_contains};

/// Counts the reads of the first few keys.
#[derive(Deserialize, JsonSchema)]
struct Pinned {
    /// How many keys are always in memory.
    #[schemars(range(min = 1))]
    pinned: usize,
}

#[derive(Serialize, JsonSchema)]
struct Counts {
    hits: usize,
}

impl Model for Pinned {
    const KIND: &'static str = "pinned";
    type Metrics = Counts;

    fn run(&self, run: &Run<'_>) -> Result<Counts, Problem> {
        if self.pinned > run.workload().key_count() {
            return Err(Problem::new("there aren't that many keys").field("pinned"));
        }
        Ok(Counts {
            hits: run
                .workload()
                .operations()
                .filter(|operation| operation.is_read() && operation.key() < self.pinned)
                .count(),
        })
    }
}

#[test]
fn a_model_of_ones_own_gets_validation_grids_and_lessons() {
    let experiment = "[workloads.w]\nkind = \"scan\"\nreads = 10_000\nkeys = 10\n[model]\nkind = \"pinned\"\nworkload = \"w\"\n[grids.g]\npinned = [1, 3]\n";
    let files = Project::with(experiment, "{{g.[1].hits}}\n");
    let project = deney::Project::open(files.root.join("templates")).unwrap().with_model::<Pinned>();
    let report = project.build(&BuildOptions::default());
    assert!(report.is_success() && report.written.len() == 4, "{}", report.diagnostics);
    assert_contains(&files.read("output/tr/size.md"), &["3.000"]);
    assert!(project.check(true).is_success());

    let run = |set: &str| {
        let mut options = RunOptions::default();
        options.set.push(set.to_owned());
        project.run("size", &options).map_or_else(|faults| faults.to_string(), |measured| measured.to_json())
    };
    assert_contains(&run("pinned=5"), &["\"hits\": 5000"]);
    assert_contains(&run("pinned=0"), &["at least 1"]);
    assert_contains(&run("pinned=11"), &["that many keys", "pinned = 11"]);
}
