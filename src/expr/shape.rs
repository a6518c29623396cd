//! Finds unknown names and columns in an expression without evaluating it, and so before any simulation.

use std::sync::Arc;

use super::functions::{APART, ROW_WITH, no_interval};
use super::methods::{SORT_BY, WHERE};
use super::operators::Operator;
use super::syntax::{Call, Node};
use super::{CI_SUFFIX, Columns, Expr, Value, printed};
use crate::diagnostic::Problem;
use crate::maps::IndexMap;

/// Names, and what is known of their values.
pub type Shapes = IndexMap<String, Shape>;

#[derive(Debug, Clone)]
pub enum Shape {
    Unknown,
    Row(Arc<Columns>),
    Grid(Arc<Columns>),
    /// Another experiment's params and values.
    Experiment(Arc<Shapes>),
    /// Among those, an alias by which it uses a third experiment, with that one's name. It can't be read from here.
    UsedThere(String),
}

/// What one side of a comparison reads.
pub enum Subject<'a> {
    Name(&'a str),
    Column(Arc<Columns>, &'a str),
}

impl Shape {
    pub fn field(&self, name: &str) -> Result<Self, Problem> {
        match self {
            Self::Unknown | Self::UsedThere(_) => Ok(Self::Unknown),
            Self::Row(columns) | Self::Grid(columns) => columns.index(name).map(|_| Self::Unknown),
            Self::Experiment(names) => match names.get(name) {
                Some(Self::UsedThere(experiment)) => Err(use_of_a_use(name, experiment)),
                Some(shape) => Ok(shape.clone()),
                None => {
                    let readable = names.iter().filter(|(_, shape)| !matches!(shape, Self::UsedThere(_)));
                    Err(Problem::unknown("param or value", name, readable.map(|(name, _)| name)))
                }
            },
        }
    }
}

/// For reading an alias that only a used experiment has.
pub fn use_of_a_use(alias: &str, experiment: &str) -> Problem {
    Problem::new(format!("`{alias}` is in the `use` of another experiment, and not in this one's"))
        .hint(format!("add `{alias} = {experiment:?}` to `use`, and write `{alias}.NAME`"))
}

impl Expr {
    /// The shape of the result. `row` is the current row in a derived column. A problem's `field` is the name at fault.
    pub fn check(
        &self,
        names: &dyn Fn(&str) -> Result<Shape, Problem>,
        row: Option<&Arc<Columns>>,
    ) -> Result<Shape, Problem> {
        Checker { names, row }.node(&self.root)
    }

    /// What it reads, if it is just a name or a column.
    pub fn subject(&self, shapes: &Shapes) -> Option<Subject<'_>> {
        subject(&self.root, shapes)
    }

    /// Each text that it tests a name or a column against, with `==`, `!=` or `in`.
    pub fn compared_words(&self, shapes: &Shapes) -> Vec<(Subject<'_>, &str)> {
        use Operator::{Equal, In, NotEqual, NotIn};
        let mut compared = Vec::new();
        for node in self.nodes() {
            let (operator, sides) = match node {
                Node::Binary(operator, pair) => (operator, [&pair[0], &pair[1]]),
                Node::Chain(first, rest) if rest.len() == 1 => (&rest[0].0, [&**first, &rest[0].1]),
                _ => continue,
            };
            // `in` with a text on its right looks for a part of that text.
            let (other, constant) = match (operator, sides) {
                (Equal | NotEqual, [other, Node::Constant(constant)] | [Node::Constant(constant), other])
                | (In | NotIn, [other, Node::Constant(constant @ Value::List(_))]) => (other, constant),
                _ => continue,
            };
            for value in constant.choices() {
                if let (Value::Text(word), Some(subject)) = (value, subject(other, shapes)) {
                    compared.push((subject, &**word));
                }
            }
        }
        compared
    }
}

fn subject<'a>(node: &'a Node, shapes: &Shapes) -> Option<Subject<'a>> {
    let names = |name: &str| Ok(shapes.get(name).cloned().unwrap_or(Shape::Unknown));
    match node {
        Node::Name(name) => Some(Subject::Name(name)),
        Node::Field(owner, name) => match (Checker { names: &names, row: None }).node(owner).ok()? {
            Shape::Row(columns) | Shape::Grid(columns) => Some(Subject::Column(columns, name)),
            _ => None,
        },
        _ => None,
    }
}

struct Checker<'a> {
    names: &'a dyn Fn(&str) -> Result<Shape, Problem>,
    row: Option<&'a Arc<Columns>>,
}

impl Checker<'_> {
    fn node(&self, node: &Node) -> Result<Shape, Problem> {
        let inner: Vec<Shape> = node.children().into_iter().map(|child| self.node(child)).collect::<Result<_, _>>()?;
        match (node, &inner[..]) {
            (Node::Name(name), _) => (self.names)(name).map_err(|problem| problem.field(name)),
            (Node::Field(_, name), [owner]) => owner.field(name).map_err(|problem| problem.field(name)),
            (Node::Item(_), [Shape::Grid(columns), _]) => Ok(Shape::Row(Arc::clone(columns))),
            (Node::Call(call), _) if call.name == printed::METHOD => Ok(Shape::Unknown),
            (Node::Call(call), _) if call.name == APART => self.have_intervals(&call.positional),
            (Node::Call(call), [Shape::Grid(columns), ..]) if call.receiver.is_some() => {
                if let Some(condition) = &call.condition {
                    self.condition(&condition.test, columns)?;
                }
                picked(call, columns)
            }
            (Node::Call(call), _) if call.name == ROW_WITH => match self.row {
                Some(columns) => picked(call, columns),
                None => Err(Problem::new("`row_with` works only in a derived column")
                    .hint("pick a row with `GRID.at(axis=value)`")
                    .field(ROW_WITH)),
            },
            _ => Ok(Shape::Unknown),
        }
    }

    fn condition(&self, test: &Node, columns: &Columns) -> Result<Shape, Problem> {
        let in_row = |name: &str| match columns.index(name) {
            Ok(_) => Ok(Shape::Unknown),
            Err(no_column) => (self.names)(name).map_err(|_| no_column),
        };
        Checker { names: &in_row, row: self.row }.node(test)
    }

    fn have_intervals(&self, cells: &[Node]) -> Result<Shape, Problem> {
        for cell in cells {
            if let Node::Field(owner, name) = cell
                && let Shape::Row(columns) = self.node(owner)?
                && !columns.names.contains(&format!("{name}{CI_SUFFIX}"))
            {
                return Err(no_interval(name).field(name));
            }
        }
        Ok(Shape::Unknown)
    }
}

/// The shape of what `call` picks from a grid with these columns.
fn picked(call: &Call, columns: &Arc<Columns>) -> Result<Shape, Problem> {
    let quoted = call
        .positional
        .iter()
        .filter_map(|node| if let Node::Constant(Value::Text(name)) = node { Some(&**name) } else { None });
    for name in call.named.iter().map(|(name, _)| name.as_str()).chain(quoted) {
        columns.index(name).map_err(|problem| problem.field(name))?;
    }
    let keeps_rows = [WHERE, SORT_BY].contains(&call.name.as_str());
    Ok(if keeps_rows { Shape::Grid(Arc::clone(columns)) } else { Shape::Row(Arc::clone(columns)) })
}
