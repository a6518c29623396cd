//! The new experiment: its text, and what its programs gave on trial.

use std::cell::RefCell;
use std::sync::Arc;

use super::files::ProgramFiles;
use super::outputs::Running;
use super::program_file::Param;
use super::trial::Trial;
use super::values::{Values, toml_text};
use crate::expr::printed::{Notation, numbers_in};
use crate::expr::{Expr, Number, Value};
use crate::maps::{HashMap, IndexMap};
use crate::results::Results;
use crate::statements::{Given, toml_key};
use crate::text::printable;

pub struct NewExperiment<'p> {
    pub trial: Trial<'p>,
    pub files: ProgramFiles,
    pub running: Vec<Running>,
    pub grids: Vec<PrintedGrid>,
    /// With no value yet: only the names and the aliases that the programs need.
    pub first_values: Values,
    /// For some params, what the programs gave with another number there.
    probes: RefCell<HashMap<String, Option<Arc<Results>>>>,
}

/// The `[data]` of a table that a program prints.
#[derive(Clone)]
pub struct PrintedGrid {
    pub name: String,
    pub section: String,
    pub program: String,
    /// The line of its header in the output.
    pub header: usize,
}

impl<'p> NewExperiment<'p> {
    pub fn new(trial: Trial<'p>, files: ProgramFiles, first_values: Values) -> Self {
        Self { trial, files, running: Vec::new(), grids: Vec::new(), first_values, probes: RefCell::default() }
    }

    pub fn given(&self) -> Vec<Given> {
        self.files.params.iter().map(|param| param.given.clone()).collect()
    }

    /// The experiment's file. It is empty if the lesson needs no experiment.
    pub fn text(&self, values: &Values) -> String {
        let programs = self.running.iter().map(|running| running.section.as_str());
        text(values, &self.files.params, programs.chain(self.grids.iter().map(|grid| grid.section.as_str())))
    }

    /// What a later lesson is tried against: the numbers that it can read, without the programs that give them.
    pub fn stand_in(&self, quoted: &IndexMap<String, Number>) -> String {
        let line = |name: &str, number: Number| format!("{} = {}\n", toml_key(name), Value::Number(number));
        let params: String = self.files.params.iter().map(|own| line(&own.given.name, own.given.number)).collect();
        let value =
            |(name, number): (&String, &Number)| format!("{} = \"= {}\"\n", toml_key(name), Value::Number(*number));
        format!("[params]\n{params}\n[values]\n{}", quoted.iter().map(value).collect::<String>())
    }

    /// The expression with a param in place of its number, where that names the row. `p.number('100', …)` would
    /// otherwise fail once the param is edited. The row may be called 100 for another reason, so the programs are run
    /// with another number to see whether it moves.
    pub fn following_params(&self, expression: &str) -> String {
        let mut expression = expression.to_owned();
        for param in &self.files.params {
            let Some(following) = with_param(&expression, &param.given) else { continue };
            let Some(probe) = self.probe(param) else { continue };
            if evaluate(&expression, &probe).is_none() && evaluate(&following, &probe).is_some() {
                expression = following;
            }
        }
        expression
    }

    fn probe(&self, param: &Param) -> Option<Arc<Results>> {
        let measure = || {
            let other = match param.given.number {
                Number::Int(whole) => Number::Int(whole.saturating_add(1)),
                // One less in its last digit, so that the program can print it whole.
                Number::Float(float) => {
                    let scale =
                        libm::exp10(param.value.split_once('.').map_or(0, |(_, decimals)| decimals.len()) as f64);
                    Number::Float(((float * scale).round() - 1.0) / scale)
                }
            };
            let mut params = self.files.params.clone();
            params.iter_mut().find(|own| own.given.name == param.given.name)?.value = Value::Number(other).to_string();
            let programs = self.running.iter().map(|running| running.section.as_str());
            Some(self.trial.measure(Some(&text(&self.first_values, &params, programs))).ok()?.0)
        };
        self.probes.borrow_mut().entry(param.given.name.clone()).or_insert_with(measure).clone()
    }
}

pub fn evaluate(expression: &str, results: &Results) -> Option<Number> {
    Expr::parse(expression).and_then(|expr| expr.eval(results)).ok()?.number().ok()
}

/// Puts the param into each text of the expression that has its number, if any does.
fn with_param(expression: &str, param: &Given) -> Option<String> {
    if expression.contains('\\') {
        return None;
    }
    let mut rewritten = String::new();
    for (index, part) in expression.split('\'').enumerate() {
        let is_it = |range: &std::ops::Range<usize>| {
            let digits = part[range.clone()].replace([',', '_'], "");
            digits.parse() == Ok(param.number.to_f64())
        };
        match numbers_in(part, Notation::default()).into_iter().find(is_it) {
            _ if index % 2 == 0 => rewritten += part,
            Some(number) => {
                let quoted = |text: &str| (!text.is_empty()).then(|| format!("'{text}'"));
                let parts = [quoted(&part[..number.start]), Some(param.name.clone()), quoted(&part[number.end..])];
                // Only a row's start may be a number.
                let as_text = if number.len() == part.len() && !rewritten.ends_with('(') { "'' ~ " } else { "" };
                rewritten += &format!("{as_text}{}", parts.into_iter().flatten().collect::<Vec<_>>().join(" ~ "));
            }
            None => rewritten += &format!("'{part}'"),
        }
    }
    (rewritten != expression).then_some(rewritten)
}

/// `sections` are those of the programs and the grids.
pub fn text<'a>(values: &Values, params: &[Param], sections: impl Iterator<Item = &'a str>) -> String {
    let mut parts: Vec<String> = Vec::new();
    if !values.uses.is_empty() {
        let alias = |(name, alias): (&String, &String)| format!("{} = {}", toml_key(alias), toml_text(name));
        parts.push(format!("use = {{ {} }}\n", values.uses.iter().map(alias).collect::<Vec<_>>().join(", ")));
    }
    if !params.is_empty() {
        let line = |Param { given, value, .. }: &Param| match printable(&given.comment) {
            comment if comment.is_empty() => format!("{} = {value}\n", toml_key(&given.name)),
            comment => format!("{} = {value}  # {comment}\n", toml_key(&given.name)),
        };
        parts.push(format!("[params]\n{}", params.iter().map(line).collect::<String>()));
    }
    parts.extend(sections.map(str::to_owned));
    parts.extend(values.sections());
    parts.join("\n")
}
