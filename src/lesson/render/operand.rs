//! What a name or a nested helper in a tag stands for.

use super::Renderer;
use crate::diagnostic::Problem;
use crate::expr::Value;
use crate::results::Origin;
use crate::template::{Argument, Call, Path};

/// A value, with the column that gives it its format and labels.
#[derive(Debug, Clone)]
pub(super) struct Operand {
    pub value: Value,
    pub origin: Option<Origin>,
}

/// What an `each`, a `with` or a partial's arguments add.
#[derive(Default)]
pub(super) struct Frame {
    pub this: Option<Operand>,
    pub names: Vec<(String, Operand)>,
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self { value, origin: None }
    }
}

impl Operand {
    /// A row's cell, a grid's column, or the item with this number.
    pub fn part(&self, name: &str) -> Result<Self, Problem> {
        if let (Ok(index), Value::List(_) | Value::Grid(_)) = (name.parse(), &self.value) {
            let item =
                self.value.item(&Value::int(index)).map_err(|problem| Problem { is_absence: true, ..problem })?;
            return Ok(Self { value: item, origin: self.origin.clone() });
        }
        let origin = match &self.value {
            Value::Row(row) => Some(Origin::new(row.columns(), name)),
            Value::Grid(grid) => Some(Origin::new(grid.columns(), name)),
            _ => None,
        };
        Ok(Self { value: self.value.field(name).map_err(|problem| problem.field(name))?, origin })
    }

    fn has(&self, name: &str) -> bool {
        matches!(&self.value, Value::Row(row) if row.columns().names.contains(name))
    }
}

impl Renderer<'_> {
    pub(super) fn argument(&self, argument: &Argument) -> Result<Operand, Problem> {
        match argument {
            Argument::Literal(value) => Ok(value.clone().into()),
            Argument::Call(call) => self.operand(call),
        }
    }

    pub(super) fn operand(&self, call: &Call) -> Result<Operand, Problem> {
        if call.is_placeholder() { self.path(&call.path) } else { self.value_helper(call) }
    }

    fn path(&self, path: &Path) -> Result<Operand, Problem> {
        let frames = &self.frames[..self.frames.len().saturating_sub(path.up)];
        let Some((first, rest)) = path.names.split_first() else {
            let this = frames.iter().rev().find_map(|frame| frame.this.clone());
            return this.ok_or_else(|| {
                Problem::new("`this` means something only inside `each` or `with`").hint("name a param or a value")
            });
        };
        rest.iter().try_fold(self.name(first, frames)?, |owner, name| owner.part(name))
    }

    fn name(&self, name: &str, frames: &[Frame]) -> Result<Operand, Problem> {
        for frame in frames.iter().rev() {
            if let Some((_, operand)) = frame.names.iter().find(|(known, _)| known == name) {
                return Ok(operand.clone());
            }
            if let Some(this) = frame.this.as_ref().filter(|this| this.has(name)) {
                return this.part(name);
            }
        }
        let results = self.words.results;
        match results.named.get(name) {
            Some(value) => Ok(Operand { value: value.clone(), origin: Some(results.origin_of(name)) }),
            None => Err(self.unknown_name(name, frames).field(name)),
        }
    }

    fn unknown_name(&self, name: &str, frames: &[Frame]) -> Problem {
        if let Some(usage) = super::helpers::usage(name) {
            return Problem::new(format!("`{name}` needs an argument")).hint(format!("write {usage}"));
        }
        let results = self.words.results;
        let rows = frames
            .iter()
            .filter_map(|frame| if let Value::Row(row) = &frame.this.as_ref()?.value { Some(row) } else { None });
        let local = frames
            .iter()
            .flat_map(|frame| &frame.names)
            .map(|(name, _)| name)
            .chain(rows.flat_map(|row| row.columns().names.iter()));
        let problem = Problem::unknown("name", name, local.chain(results.named.keys()));
        if results.claims.contains_key(name) {
            problem.hint(format!("`{name}` is a claim: write {{{{#claim \"{name}\"}}}}…{{{{/claim}}}}"))
        } else if let Some(grid) =
            results.grids.iter().find(|(_, grid)| grid.columns().names.contains(name)).map(|(grid, _)| grid)
        {
            problem.hint(format!("`{name}` is a column: name a row in [values], as in `best = \"= {grid}.at(…)\"`, and write {{{{best.{name}}}}}"))
        } else if results.named.is_empty() {
            problem.hint(format!("a lesson's names come from experiments/{}.toml", results.experiment.name))
        } else {
            problem
        }
    }
}
