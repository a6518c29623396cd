//! How a number came about, and what a claim rests on.

use super::{Origin, Results};
use crate::diagnostic::{Diagnostic, Problem, Severity, Span};
use crate::experiment::Setting;
use crate::expr::{Expr, ReadFrom, Reading, Row, Value};

#[derive(Debug)]
pub struct Claim {
    pub holds: bool,
    /// Without its `=`.
    pub formula: String,
    /// Where it is false, the numbers in it.
    notes: Vec<String>,
    span: Span,
}

impl Claim {
    pub(super) fn new(holds: bool, setting: &Setting, results: &Results) -> Self {
        let readings = setting.expression().filter(|_| !holds).map(|expr| expr.readings(results)).unwrap_or_default();
        Self {
            holds,
            formula: setting.expression().map_or("", Expr::text).to_owned(),
            notes: readings.iter().map(|read| format!("{} = {:.400}", read.spelling, read.value.brief())).collect(),
            span: setting.span.clone(),
        }
    }

    /// The claim, the numbers in it and, if given, a sentence that stands on it.
    pub fn failure(&self, name: &str, sentence: Option<&Span>) -> Diagnostic {
        let problem = Problem::new(format!("the claim `{name}` is false"));
        let diagnostic = match sentence {
            Some(sentence) => problem
                .hint("reword the sentence and its claim, add an `{{else}}` branch, or see the lesson with `--draft`")
                .at(sentence)
                .related(&self.span, "the claim"),
            None => problem.hint("change the claim to what was measured, or remove it").at(&self.span),
        };
        self.notes.iter().fold(diagnostic, Diagnostic::note).with_severity(Severity::Failure)
    }
}

pub struct Provenance<'a> {
    /// Of a param, a value or a derived column that is an expression, without its `=`.
    pub formula: Option<&'a str>,
    /// For a value that is just one cell of a grid, also through other values: that cell's row and column.
    pub row: Option<&'a Row>,
    pub column: Option<&'a Origin>,
}

/// One thing that a formula read.
#[derive(Debug, Clone)]
pub struct Evidence {
    /// As in `size.at(capacity=5).misses`.
    pub spelling: String,
    /// A list, for a whole column.
    pub value: Value,
    /// None for a number that a program printed.
    pub origin: Option<Origin>,
    /// For one cell of a grid.
    pub row: Option<Row>,
}

/// The one cell that a value is. The row is a grid's, or another experiment's params and values.
#[derive(Debug)]
pub(super) struct SourceCell {
    pub row: Row,
    pub column: Origin,
}

impl Results {
    /// Adds to each false claim the values that came through `use`.
    pub fn explain_false_claims(&mut self) {
        if self.claims.values().all(|claim| claim.holds) {
            return;
        }
        let notes = self.uses.notes(&self.experiment);
        for claim in self.claims.values_mut().filter(|claim| !claim.holds) {
            claim.notes.extend_from_slice(&notes);
        }
    }

    pub fn provenance(&self, origin: &Origin) -> Provenance<'_> {
        let experiment = &self.owner(&origin.experiment).experiment;
        let setting = match origin.grid {
            Some(_) => self.style(origin).derived_by,
            None => {
                experiment.values.get(&origin.name).map(|value| &value.setting).or(experiment.params.get(&origin.name))
            }
        };
        let cell = self.grid_cell(origin);
        Provenance {
            formula: setting.and_then(Setting::expression).map(Expr::text),
            row: cell.map(|cell| &cell.row),
            column: cell.map(|cell| &cell.column),
        }
    }

    /// Follows a value that is just one cell, through other experiments' values, to a grid.
    pub(super) fn grid_cell(&self, origin: &Origin) -> Option<&SourceCell> {
        let mut owner = self.owner(&origin.experiment);
        let mut cell = owner.source_cells.get(&origin.name).filter(|_| origin.grid.is_none())?;
        while cell.column.grid.is_none() {
            owner = owner.owner(&cell.column.experiment);
            cell = owner.source_cells.get(&cell.column.name)?;
        }
        Some(cell)
    }

    /// What the claim with this name read, whether it holds or not; or else what the value with this name read.
    pub fn evidence(&self, name: &str) -> Vec<Evidence> {
        let setting = self.experiment.claims.get(name).or(self.experiment.values.get(name).map(|value| &value.setting));
        let readings = setting.and_then(Setting::expression).map(|expr| expr.readings(self)).unwrap_or_default();
        readings.into_iter().map(|reading| self.as_evidence(reading)).collect()
    }

    fn as_evidence(&self, Reading { spelling, value, source }: Reading) -> Evidence {
        let (origin, row) = match source {
            ReadFrom::Name(name) => (Some(self.origin_of(&name)), None),
            ReadFrom::Cell(row, column) => (Some(Origin::new(row.columns(), &column)), Some(row)),
            ReadFrom::Column(grid, column) => (Some(Origin::new(grid.columns(), &column)), None),
            ReadFrom::Output => (None, None),
        };
        let through_value = origin.as_ref().and_then(|origin| self.grid_cell(origin)).map(|cell| cell.row.clone());
        Evidence { spelling, value, origin, row: through_value.or(row.filter(|row| row.columns().grid.is_some())) }
    }
}
