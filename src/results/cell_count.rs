//! The limit on the size of an experiment's rows.

use crate::diagnostic::{Diagnostic, Problem, Span};
use crate::expr::MAX_CELLS;

/// Counts the cells of all of an experiment's rows, each replicate's too.
#[derive(Default)]
pub(super) struct CellCount(usize);

impl CellCount {
    pub fn is_past_limit(&self) -> bool {
        self.0 > MAX_CELLS
    }

    pub fn add(&mut self, cells: usize, place: &Span) -> Result<(), Diagnostic> {
        self.0 += cells;
        if !self.is_past_limit() {
            return Ok(());
        }
        let problem = Problem::new("with this one, the rows hold more than the limit of 10 million cells");
        Err(problem.hint("make fewer rows, or shorter lists; each item of a list is a cell").at(place))
    }
}
