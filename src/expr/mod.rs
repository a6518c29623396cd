//! Expressions: Jinja's syntax, evaluated strictly.
//!
//! minijinja parses. Its evaluator lets `x / 0 > 1` be true and compares text with numbers, either of which
//! would let a claim hold by accident, so evaluation is done here.

mod eval;
mod formula;
mod functions;
mod grid;
mod operators;
mod order;
mod row;
mod shape;
mod syntax;
mod value;

pub use eval::Scope;
pub use formula::Formula;
pub use functions::function;
pub use grid::Grid;
pub use operators::equal;
pub use order::{dependency_order, show_cycle};
pub use row::{Columns, Row};
pub use shape::{Shape, Shapes, Subject};
pub use syntax::Expr;
pub use value::{Key, MAX_CELLS, Number, Value};

#[cfg(test)]
mod tests;
