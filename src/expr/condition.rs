//! The condition in `g.where(misses < 100)`, which is evaluated for each row.

use std::sync::Arc;

use super::functions::APART;
use super::scope::Scope;
use super::syntax::{Condition, Node};
use super::{Columns, Grid, Row, Value};
use crate::diagnostic::Problem;

impl Condition {
    /// The rows of which it holds. None is an error, or a claim about all of them would hold of nothing.
    pub(super) fn filter(&self, grid: &Grid, outer: &dyn Scope) -> Result<Grid, Problem> {
        let mut test = self.test.clone();
        test.evaluate_fixed_parts(grid.columns(), outer);
        let mut rows = Vec::new();
        for row in grid.rows() {
            match test.eval(&InRow { row, outer }) {
                Ok(Value::Bool(true)) => rows.push(row.clone()),
                Ok(Value::Bool(false)) => {}
                Ok(other) => return Err(other.is_not("true or false").hint("compare, as in `where(misses < 100)`")),
                // A row that lacks the cell doesn't match, as with `where(axis=value)`.
                Err(problem) if problem.is_absence => {}
                Err(problem) => {
                    let message = format!("{}, in the row with {}", problem.message, row.identity());
                    return Err(Problem { message, ..problem });
                }
            }
        }
        if rows.is_empty() {
            return Err(Problem::new(format!("no row meets the condition {:.400}", self.text))
                .hint("to say that there is none, compare the column's `min` or `max`"));
        }
        Ok(Grid::new(Arc::clone(grid.columns()), rows))
    }
}

impl Node {
    /// Replaces each part that reads no cell by its value, so that `misses < mean(g.misses)` takes the mean once.
    fn evaluate_fixed_parts(&mut self, columns: &Columns, outer: &dyn Scope) {
        let is_cell = |node: &&Self| matches!(node, Self::Name(name) if columns.names.contains(name));
        if !self.with_descendants().iter().any(is_cell) {
            if let Ok(value) = self.eval(outer) {
                *self = Self::Constant(value);
            }
            return;
        }
        let parts: Vec<&mut Self> = match self {
            Self::Constant(_) | Self::Name(_) => Vec::new(),
            Self::List(items) => items.iter_mut().collect(),
            Self::Not(inner) | Self::Field(inner, _) => vec![inner],
            Self::And(pair) | Self::Or(pair) | Self::Binary(_, pair) | Self::Item(pair) => pair.iter_mut().collect(),
            Self::Chain(first, rest) => rest.iter_mut().map(|(_, node)| node).chain([&mut **first]).collect(),
            Self::Conditional(parts) => parts.iter_mut().collect(),
            // It needs to know which cells its arguments are.
            Self::Call(call) if call.name == APART => Vec::new(),
            Self::Call(call) => call.receiver.iter_mut().chain(&mut call.positional).collect(),
        };
        for part in parts {
            part.evaluate_fixed_parts(columns, outer);
        }
    }
}

/// A row's cells, and behind them the names around the call.
struct InRow<'a> {
    row: &'a Row,
    outer: &'a dyn Scope,
}

impl InRow<'_> {
    fn has_column(&self, name: &str) -> bool {
        self.row.columns().names.contains(name)
    }
}

impl Scope for InRow<'_> {
    fn get(&self, name: &str) -> Result<Value, Problem> {
        if self.has_column(name) { self.row.require(name).cloned() } else { self.outer.get(name) }
    }

    fn row_with(&self, changes: &[(String, Value)]) -> Result<Row, Problem> {
        self.outer.row_with(changes)
    }

    fn cell_of(&self, name: &str) -> Option<(Row, String)> {
        if self.has_column(name) { Some((self.row.clone(), name.to_owned())) } else { self.outer.cell_of(name) }
    }
}
