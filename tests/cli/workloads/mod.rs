//! Workloads, traces and the `persistence` model.

#[cfg(target_os = "linux")]
mod fork;
#[cfg(target_os = "linux")]
mod memory;
mod traces;

use serde_json::Value as Json;

use crate::support::Project;

/// A project whose experiment `size` has this workload, under the name `it`, this model and one grid.
fn project(workload: &str, model: &str) -> Project {
    let project = Project::empty();
    let experiment = format!("[workloads.it]\n{workload}\n\n[model]\nworkload = \"it\"\n{model}\n\n[grids.all]\n");
    project.write("experiments/size.toml", experiment);
    project
}

const RUN: &[&str] = &["run", "size", "--format", "json"];

/// These columns of the first row in what `RUN` printed.
fn columns<const N: usize>(printed: &str, names: [&str; N]) -> [u64; N] {
    let results: Json = serde_json::from_str(printed).unwrap();
    names.map(|name| results["grids"]["all"][0][name].as_u64().unwrap_or_else(|| panic!("no {name} in {results}")))
}
