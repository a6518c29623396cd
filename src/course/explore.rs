//! A lesson at the other settings that its `[explore]` offers.

use std::sync::Arc;

use super::built::Numbers;
use super::experiments::Checked;
use super::measure::{self, Measured, PointRunner, Task};
use super::{Built, Course, Environment, links};
use crate::diagnostic::Diagnostics;
use crate::experiment::Exploration;
use crate::lesson::{Edition, setting_texts};
use crate::machine::in_parallel;
use crate::results::Results;

/// One param that a reader can move, in the reader's language.
pub struct Control {
    pub name: String,
    pub label: String,
    /// The place in `choices` of the value that the lesson is written at.
    pub declared: usize,
    pub choices: Vec<Choice>,
}

pub struct Choice {
    /// As `--set` takes it.
    pub setting: String,
    /// As a reader sees it.
    pub text: String,
}

pub fn controls(built: &Built, edition: Edition<'_>) -> Vec<Control> {
    let (Some(lesson), Some(results)) = (&built.lesson, &built.results) else { return Vec::new() };
    let mut controls = Vec::new();
    for control in &results.exploration.controls {
        let (label, texts) = setting_texts(results, edition, &lesson.locale, &control.param, &control.choices);
        let choices =
            control.choices.iter().zip(texts).map(|(value, text)| Choice { setting: value.to_string(), text });
        controls.push(Control {
            name: control.param.clone(),
            label,
            declared: control.declared,
            choices: choices.collect(),
        });
    }
    controls
}

/// An experiment's results at each of these combinations of its choices. `measured` holds those that it uses.
pub fn measure_at(
    environment: &Environment,
    checked: &Checked,
    exploration: &Exploration,
    combinations: &[Vec<usize>],
    measured: &Measured,
    runner: &mut dyn PointRunner,
) -> Vec<Result<Results, Diagnostics>> {
    let (workers, unused) = (environment.workers, &mut Diagnostics::default());
    let changed = |combination: &Vec<usize>| Checked {
        experiment: Arc::new(exploration.experiment_at(&checked.experiment, combination)),
        ..checked.clone()
    };
    let variants: Vec<Checked> = combinations.iter().map(changed).collect();
    let variants: Vec<&Checked> = variants.iter().collect();
    let plans = measure::plan(environment, &variants, measured, runner);
    // Together, so that a point which no control moves runs once.
    let tasks: Vec<Task<'_>> = plans.iter().flatten().flat_map(|planned| planned.tasks(None)).collect();
    let outcomes = runner.run(&tasks);
    in_parallel(workers, &plans, unused, |planned, _| {
        let mut faults = Diagnostics::default();
        let results = planned.as_ref().map_err(Diagnostics::clone)?.finish(&outcomes, &mut faults)?;
        if faults.fails() { Err(faults) } else { Ok(results) }
    })
}

/// A lesson in each of its languages, at each of these combinations. A false or held sentence is marked there, and is no fault.
pub fn variants(
    course: &Course,
    name: &str,
    combinations: &[Vec<usize>],
    runner: &mut dyn PointRunner,
) -> Vec<Result<Built, Diagnostics>> {
    let (Some(checked), Some(declared)) = (course.sources.experiments.get(name), course.measured.get(name)) else {
        return Vec::new();
    };
    let Some(lock) = course.built.get(name).map(|built| &built.verdict.lock) else { return Vec::new() };
    let environment = &course.environment;
    let measured = measure_at(environment, checked, &declared.exploration, combinations, &course.measured, runner);
    let measured: Vec<_> = measured.into_iter().map(|results| results.map(Arc::new)).collect();
    in_parallel(environment.workers, &measured, &mut Diagnostics::default(), |results, _| {
        let mut built = Built::with_results(course, name, Some(results.clone()?), Numbers::Explored(lock));
        links::resolve(course, &mut built);
        if built.diagnostics.fails() { Err(built.diagnostics) } else { Ok(built) }
    })
}
