//! Expressions: Jinja's syntax, evaluated strictly.
//!
//! minijinja parses. Its evaluator lets `x / 0 > 1` be true and compares text with numbers, either of which
//! would let a claim hold by accident, so evaluation is done here.

mod condition;
mod eval;
mod evidence;
mod formula;
mod functions;
mod grid;
mod methods;
mod notation;
mod operators;
mod order;
pub mod printed;
mod row;
mod scope;
mod shape;
pub mod statistics;
mod syntax;
mod value;
mod worked;

pub use evidence::{ReadFrom, Reading};
pub use formula::Formula;
pub use functions::function;
pub use grid::Grid;
pub use methods::function_usages;
pub use notation::{Notation, Thousands};
pub use operators::equal;
pub use order::{dependency_order, show_cycle};
pub use row::{CI_SUFFIX, Columns, Row};
pub use scope::Scope;
pub use shape::{Shape, Shapes, Subject, use_of_a_use};
pub use syntax::Expr;
pub use value::{Key, MAX_CELLS, Number, Value};
pub use worked::Term;

#[cfg(test)]
mod tests;
