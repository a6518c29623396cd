//! Expressions: Jinja's syntax, evaluated strictly.
//!
//! minijinja parses. Its evaluator lets `x / 0 > 1` be true and compares text with numbers, either of which
//! would let a claim hold by accident, so evaluation is done here.

mod eval;
mod evidence;
mod formula;
mod functions;
mod grid;
mod notation;
mod operators;
mod order;
pub mod printed;
mod row;
mod shape;
pub mod statistics;
mod syntax;
mod value;

pub use eval::Scope;
pub use evidence::{ReadFrom, Reading};
pub use formula::Formula;
pub use functions::{function, function_usages};
pub use grid::Grid;
pub use notation::{Notation, Thousands};
pub use operators::equal;
pub use order::{dependency_order, show_cycle};
pub use row::{CI_SUFFIX, Columns, Row};
pub use shape::{Shape, Shapes, Subject};
pub use syntax::Expr;
pub use value::{Key, MAX_CELLS, Number, Value};

#[cfg(test)]
mod tests;
