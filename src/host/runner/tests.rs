use std::sync::Arc;
use std::sync::atomic::Ordering;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::*;
use crate::experiment::testing::{Planned, assert_says, plan};
use crate::results::{Results, Uses};
use crate::sim::workload::Workload;
use crate::sim::{Model, ModelKind, RowTable, Run};

/// Counts up to `n`, plus its seed times `drift`. It takes no workload, reads no params and needs no permission.
#[derive(Deserialize, JsonSchema)]
struct Counter {
    n: u64,
    #[serde(default)]
    drift: u64,
}

#[derive(Serialize, JsonSchema)]
struct Counted {
    total: u64,
    parity: &'static str,
    batch: usize,
}

#[derive(Serialize, JsonSchema)]
struct Step {
    step: u64,
    value: u64,
}

impl Model for Counter {
    const KIND: &'static str = "counter";
    const TAKES_WORKLOAD: bool = false;
    type Metrics = Counted;

    fn run(&self, run: &Run<'_>) -> Result<Counted, Problem> {
        if self.n == 13 {
            return Err(Problem::new("unlucky").field("n"));
        }
        for step in 1..=self.n + self.drift * run.seed() {
            run.add_row(&Step { step, value: 10 * step + run.seed() })?;
        }
        Ok(Counted { total: self.n + run.seed(), parity: ["even", "odd"][self.n as usize % 2], batch: 1 })
    }

    fn row_tables() -> Vec<RowTable> {
        vec![RowTable::of::<Step>("steps")]
    }

    fn batch_key(&self, _: &Workload) -> Option<String> {
        (self.n >= 10).then(String::new)
    }

    fn run_batch(points: &[&Self], run: &Run<'_>) -> Result<Vec<Counted>, Problem> {
        points.iter().map(|point| Ok(Counted { batch: points.len(), ..point.run(run)? })).collect()
    }
}

fn planned(grids: &str) -> Planned {
    plan(&format!("[model]\nkind = \"counter\"\n{grids}"), &[], &[ModelKind::of::<Counter>()]).unwrap()
}

fn tasks(planned: &Planned) -> Vec<Task<'_>> {
    planned.plan.runs().map(|run| Task { job: run.job, keep_files: None }).collect()
}

/// The grids as JSON, and the warnings.
fn measure(grids: &str, runner: &mut Runner) -> Result<(Json, Diagnostics), Diagnostics> {
    let planned = planned(grids);
    // Nothing may rest on the order of the tasks.
    let outcomes = runner.run(&tasks(&planned).into_iter().rev().collect::<Vec<_>>());
    let (experiment, names, mut warnings) =
        (Arc::new(planned.experiment), Arc::new(planned.names), Diagnostics::default());
    let results = Results::new(&experiment, &names, &planned.plan, &outcomes, Uses::default(), &mut warnings)?;
    Ok((serde_json::from_str::<Json>(&results.to_json(None)).unwrap()["grids"].take(), warnings))
}

fn column(rows: &Json, name: &str) -> Json {
    rows.as_array().unwrap().iter().map(|row| row[name].clone()).collect()
}

#[test]
fn each_outcome_finds_its_points_and_runs_once() {
    let mut runner = Runner::default();
    let (grids, _) = measure("[grids.a]\nn = [1, 2, 3]\n[grids.b]\nn = [3, 4]\n", &mut runner).unwrap();
    assert_eq!(
        [column(&grids["a"], "total"), column(&grids["b"], "parity")],
        [json!([1, 2, 3]), json!(["odd", "even"])]
    );
    measure("[grids.c]\nn = [4, 5]\n", &mut runner).unwrap();
    assert_eq!(runner.tally().computed, 5);
}

#[test]
fn a_batch_has_the_points_of_one_seed_and_a_failure_keeps_its_point() {
    let (grids, _) = measure("[grids.g]\nn = [1, 10, 11, 12]\nreplicates = 2\n", &mut Runner::default()).unwrap();
    assert_eq!(column(&grids["g"], "batch"), json!([1.0, 3.0, 3.0, 3.0]));
    assert_eq!(column(&grids["g"], "total"), json!([1.5, 10.5, 11.5, 12.5]));
    let faults = measure("[grids.g]\nn = [12, 13, 14]\n", &mut Runner::default()).unwrap_err();
    assert_says(&faults, &["unlucky", "n = 13", "e.toml:4:10"]);
}

#[test]
fn rows_are_derived_for_each_seed_and_then_averaged() {
    let toml = "[columns]\nrise.value = \"= value - row_with(step=step - 1).value\"\n[grids.g]\nn = [1, 2]\nrows = \"steps\"\nreplicates = 3\n";
    let (grids, warnings) = measure(toml, &mut Runner::default()).unwrap();
    let columns = ["n", "step", "value", "rise", "rise_ci", "total"].map(|name| column(&grids["g"], name));
    let expected =
        json!([[1, 2, 2], [1, 1, 2], [11.0, 11.0, 21.0], [null, null, 10.0], [null, null, 0.0], [null, null, null]]);
    assert_eq!(json!(columns), expected);
    assert!(warnings.is_empty());

    let (grids, warnings) = measure(&format!("{toml}drift = 1\n"), &mut Runner::default()).unwrap();
    assert_eq!(column(&grids["g"], "step"), json!([1, 1, 2]));
    assert_says(&warnings, &["only the rows that all of them have"]);
    assert_says(
        &measure("[grids.g]\nn = 0\nrows = \"steps\"\n", &mut Runner::default()).unwrap_err(),
        &["has any `steps`"],
    );
}

#[test]
fn shards_store_rows_that_come_back_the_same() {
    let (folder, toml) =
        (tempfile::tempdir().unwrap(), "[grids.g]\nn = [1, 2, 3]\nrows = \"steps\"\n[grids.whole]\nn = 3\n");
    let with_store = || Runner::new(Some(Store::new(folder.path().join("store"))), false);
    for shard in ["1/2", "2/2"] {
        assert_eq!(with_store().run_share(&tasks(&planned(toml)), shard.parse().unwrap()).len(), 2);
    }
    let mut gatherer = with_store();
    gatherer.halted.store(true, Ordering::Relaxed);
    assert_eq!(measure(toml, &mut gatherer).unwrap().0, measure(toml, &mut Runner::default()).unwrap().0);
    assert_says(&measure("[grids.g]\nn = 4\n", &mut gatherer).unwrap_err(), &["was not run"]);
}

#[test]
fn past_the_limit_of_cells_no_further_point_runs() {
    let planned = planned("[grids.g]\nn = [1, 13]\nrows = \"steps\"\n");
    let tasks = tasks(&planned);
    tasks[0].job.rows.as_ref().unwrap().count(crate::expr::MAX_CELLS).unwrap();
    let mut runner = Runner::default();
    for task in tasks.chunks(1) {
        assert_says(&planned.plan.report(&planned.experiment, &runner.run(task)), &["10 million cells", "e.toml:5:"]);
    }
}

#[test]
fn a_number_keeps_its_formula_row_and_label() {
    let planned = planned(
        "[grids.g]\nn = [1, 2]\n[columns]\ndouble.value = \"= 2 * total\"\n\
         [values]\nlast = { value = \"= g.at(n=2).double\", label = \"son\" }\n[claims]\nc = \"= last > max(g.total)\"\n",
    );
    let outcomes = Runner::default().run(&tasks(&planned));
    let (experiment, names) = (Arc::new(planned.experiment), Arc::new(planned.names));
    let results =
        Results::new(&experiment, &names, &planned.plan, &outcomes, Uses::default(), &mut Diagnostics::default())
            .unwrap();

    let last = results.provenance(&results.origin_of("last"));
    assert_eq!((last.formula, &*last.row.unwrap().identity()), (Some("g.at(n=2).double"), "n = 2"));
    assert_eq!(results.provenance(last.column.unwrap()).formula, Some("2 * total"));
    assert_eq!(results.style(&results.origin_of("last")).label.unwrap().key, "values.last.label");
    let evidence: Vec<String> =
        results.evidence("c").iter().map(|read| format!("{} {}", read.spelling, read.value)).collect();
    assert_eq!(evidence, ["last 4", "g.total [1, 2]"]);
}
