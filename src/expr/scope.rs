//! Where an expression's names get their values.

use super::{Row, Value};
use crate::diagnostic::Problem;

pub trait Scope {
    fn get(&self, name: &str) -> Result<Value, Problem>;

    /// The row that differs from the current one in these axes alone.
    fn row_with(&self, _changes: &[(String, Value)]) -> Result<Row, Problem> {
        Err(Problem::new("`row_with` works only in a derived column")
            .hint("pick a row of a grid with `GRID.at(axis=value)`"))
    }

    /// The row and the column, for a name whose value is just one cell.
    fn cell_of(&self, _name: &str) -> Option<(Row, String)> {
        None
    }
}

impl<F: Fn(&str) -> Result<Value, Problem>> Scope for F {
    fn get(&self, name: &str) -> Result<Value, Problem> {
        self(name)
    }
}
