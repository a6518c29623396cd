//! Reads and plans an experiment from files in memory.

use super::{Experiment, Imports, Names, Plan};
use crate::diagnostic::{Diagnostics, Source};
use crate::machine::MemoryFiles;
use crate::sim::ModelKind;
use crate::sim::workload::MAX_OPERATIONS;

pub struct Planned {
    pub experiment: Experiment,
    pub names: Names,
    pub plan: Plan,
    pub warnings: Diagnostics,
}

/// The experiment is `e.toml`, and `files` lie beside it.
pub fn plan(toml: &str, files: &[(&str, &str)], kinds: &[ModelKind]) -> Result<Planned, Diagnostics> {
    let mut diagnostics = Diagnostics::default();
    let experiment =
        Experiment::read("e", &MemoryFiles::folder(files), Source::new("e.toml", toml), kinds, &mut diagnostics);
    let Some(experiment) = experiment else { return Err(diagnostics) };
    let names = experiment.check_names(Default::default(), &mut diagnostics);
    if diagnostics.fails() {
        return Err(diagnostics);
    }
    let plan = experiment.plan(&names, &Imports::default(), MAX_OPERATIONS)?;
    diagnostics.extend(experiment.warnings.clone());
    diagnostics.extend(plan.warnings.clone());
    Ok(Planned { experiment, names, plan, warnings: diagnostics })
}

/// There is one message, and it holds each of these.
#[track_caller]
pub fn assert_says(diagnostics: &Diagnostics, parts: &[&str]) {
    let text = diagnostics.to_string();
    assert_eq!(diagnostics.len(), 1, "{text}");
    for part in parts {
        assert!(text.contains(part), "expected {part:?} in:\n{text}");
    }
}
