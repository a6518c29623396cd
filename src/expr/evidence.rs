//! The numbers that an expression read, to show why a claim holds or fails and where a value comes from.

use super::functions::APART;
use super::syntax::{Call, Node};
use super::{CI_SUFFIX, Expr, Grid, Row, Scope, Value, printed};
use crate::maps::IndexMap;

/// One name, cell, column or printed number in an expression.
#[derive(Debug, Clone)]
pub struct Reading {
    /// As in `size.at(capacity=5).misses`.
    pub spelling: String,
    pub value: Value,
    pub source: ReadFrom,
}

#[derive(Debug, Clone)]
pub enum ReadFrom {
    Name(String),
    Cell(Row, String),
    Column(Grid, String),
    /// A program's output.
    Output,
}

impl Expr {
    /// The row and the column, if the expression only reads one cell, as `off.misses` does.
    pub fn cell(&self, scope: &dyn Scope) -> Option<(Row, &str)> {
        let Node::Field(owner, name) = &*self.root else { return None };
        if let Ok(Value::Row(row)) = owner.eval(scope) { Some((row, name)) } else { None }
    }

    /// What it reads, each once, in order of appearance.
    pub fn readings(&self, scope: &dyn Scope) -> Vec<Reading> {
        let mut readings = Vec::new();
        gather(&self.root, scope, &mut readings);
        let by_spelling = readings.into_iter().map(|reading| (reading.spelling.clone(), reading));
        by_spelling.collect::<IndexMap<_, _>>().into_values().collect()
    }
}

fn gather(node: &Node, scope: &dyn Scope, readings: &mut Vec<Reading>) {
    if let Some(reading) = reading(node, scope) {
        return readings.push(reading);
    }
    let needs_intervals = matches!(node, Node::Call(call) if call.name == APART);
    for child in node.children() {
        gather(child, scope, readings);
        if needs_intervals && let Some((row, column)) = child.cell(scope) {
            let interval = format!("{column}{CI_SUFFIX}");
            if let (Some(mean), Some(value)) = (spelling(child, scope), row.get(&interval).cloned()) {
                readings.push(Reading { spelling: mean + CI_SUFFIX, value, source: ReadFrom::Cell(row, interval) });
            }
        }
    }
}

fn reading(node: &Node, scope: &dyn Scope) -> Option<Reading> {
    any_reading(node, scope).filter(|reading| !reading.spelling.is_empty())
}

/// Its spelling is empty if it is no plain path, as in `row_with(n=1).misses`.
pub(super) fn any_reading(node: &Node, scope: &dyn Scope) -> Option<Reading> {
    let source = match node {
        Node::Name(name) => ReadFrom::Name(name.clone()),
        Node::Field(owner, name) => match owner.eval(scope).ok()? {
            Value::Row(row) => ReadFrom::Cell(row, name.clone()),
            Value::Grid(grid) => ReadFrom::Column(grid, name.clone()),
            _ => return None,
        },
        Node::Call(call) if call.name == printed::METHOD => ReadFrom::Output,
        _ => return None,
    };
    let value = node.eval(scope).ok().filter(|value| !matches!(value, Value::Row(_) | Value::Grid(_)))?;
    Some(Reading { spelling: spelling(node, scope).unwrap_or_default(), value, source })
}

/// How a path such as `grid.at(x=1).misses` is written, with its arguments worked out.
fn spelling(node: &Node, scope: &dyn Scope) -> Option<String> {
    match node {
        Node::Name(name) => Some(name.clone()),
        Node::Field(owner, name) => Some(format!("{}.{name}", spelling(owner, scope)?)),
        Node::Item(pair) => Some(format!("{}[{}]", spelling(&pair[0], scope)?, pair[1].eval(scope).ok()?)),
        Node::Call(call) => call_spelling(call, scope),
        _ => None,
    }
}

fn call_spelling(call: &Call, scope: &dyn Scope) -> Option<String> {
    let method = format!("{}.{}", spelling(call.receiver.as_ref()?, scope)?, call.name);
    if let Some(condition) = &call.condition {
        return Some(method + &condition.text);
    }
    let mut arguments = Vec::new();
    for node in &call.positional {
        arguments.push(node.eval(scope).ok()?.to_string());
    }
    for (name, node) in &call.named {
        arguments.push(format!("{name}={}", node.eval(scope).ok()?));
    }
    Some(format!("{method}({})", arguments.join(", ")))
}
