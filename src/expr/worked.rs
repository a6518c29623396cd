//! An expression as a calculation on paper: its signs and brackets, with what it read in place of its names.

use super::evidence::any_reading;
use super::functions::{ABOUT, ABOUT_WITHIN};
use super::operators::Operator;
use super::syntax::{Call, Node};
use super::{Expr, Grid, Number, Reading, Scope, Value};

#[derive(Debug, Clone)]
pub enum Term {
    /// With the spaces around it.
    Sign(&'static str),
    Constant(Value),
    /// A constant that is read as a percentage.
    Share(Number),
    Read(Reading),
    Rows(Grid),
    /// What takes words: a function, or `and`, `or`, `not`, `in`, `not in` and `because`.
    Worded(String, Vec<Vec<Term>>),
    /// A part that has no value, since the result didn't need it.
    Unknown,
}

/// One of the parts that `and` joins.
pub struct Requirement {
    /// None if it has no value.
    pub holds: Option<bool>,
    pub terms: Vec<Term>,
}

/// How tightly a part holds together, from the loosest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Tightness {
    Choice,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Power,
    Whole,
}

impl Expr {
    pub fn worked(&self, scope: &dyn Scope) -> Vec<Term> {
        terms(&self.root, Tightness::Choice, scope)
    }

    pub fn requirements(&self, scope: &dyn Scope) -> Vec<Requirement> {
        let (mut requirements, mut pending) = (Vec::new(), vec![&*self.root]);
        while let Some(node) = pending.pop() {
            match node {
                Node::And(pair) => pending.extend(pair.iter().rev()),
                _ => requirements.push(Requirement {
                    holds: node.eval(scope).ok().map(|value| value.is_truthy()),
                    terms: terms(node, Tightness::Choice, scope),
                }),
            }
        }
        requirements
    }
}

/// In brackets, if it is looser than its place needs.
fn terms(node: &Node, needed: Tightness, scope: &dyn Scope) -> Vec<Term> {
    let (terms, tightness) = unbracketed(node, scope);
    if tightness < needed { enclosed("(", terms, ")") } else { terms }
}

fn enclosed(opening: &'static str, inside: Vec<Term>, closing: &'static str) -> Vec<Term> {
    [vec![Term::Sign(opening)], inside, vec![Term::Sign(closing)]].concat()
}

fn worded(word: &str, arguments: Vec<Vec<Term>>) -> Vec<Term> {
    vec![Term::Worded(word.to_owned(), arguments)]
}

fn unbracketed(node: &Node, scope: &dyn Scope) -> (Vec<Term>, Tightness) {
    if let Some(reading) = any_reading(node, scope) {
        return (vec![Term::Read(reading)], Tightness::Whole);
    }
    let part = |node: &Node, needed| terms(node, needed, scope);
    let both = |pair: &[Node; 2], needed| pair.iter().map(|node| part(node, needed)).collect();
    let whole = match node {
        Node::Or(pair) => return (worded("or", both(pair, Tightness::Or)), Tightness::Or),
        Node::And(pair) => return (worded("and", both(pair, Tightness::And)), Tightness::And),
        Node::Not(inner) => return (worded("not", vec![part(inner, Tightness::Whole)]), Tightness::Comparison),
        Node::Binary(operator, pair) => return binary(*operator, pair, scope),
        Node::Chain(first, rest) => {
            let mut chain = part(first, Tightness::Sum);
            for (operator, node) in rest {
                chain = joined(chain, *operator, part(node, Tightness::Sum));
            }
            return (chain, Tightness::Comparison);
        }
        // The branch that wasn't taken is no part of the number.
        Node::Conditional(parts) => {
            let (taken, reason) = match parts[0].eval(scope).is_ok_and(|test| test.is_truthy()) {
                true => (&parts[1], part(&parts[0], Tightness::Or)),
                false => (&parts[2], worded("not", vec![part(&parts[0], Tightness::Whole)])),
            };
            return (worded("because", vec![part(taken, Tightness::Or), reason]), Tightness::Choice);
        }
        Node::Constant(value) => vec![Term::Constant(value.clone())],
        Node::List(items) => {
            let items: Vec<_> = items.iter().map(|item| part(item, Tightness::Or)).collect();
            enclosed("[", items.join(&Term::Sign("; ")), "]")
        }
        Node::Call(call) if call.receiver.is_none() => function(call, scope),
        _ => match (node.eval(scope), node) {
            (Ok(Value::Grid(grid)), _) => vec![Term::Rows(grid)],
            (Ok(_), Node::Item(pair)) => {
                [part(&pair[0], Tightness::Whole), enclosed("[", part(&pair[1], Tightness::Or), "]")].concat()
            }
            _ => vec![Term::Unknown],
        },
    };
    (whole, Tightness::Whole)
}

fn function(call: &Call, scope: &dyn Scope) -> Vec<Term> {
    let nodes = call.positional.iter().chain(call.named.iter().map(|(_, node)| node));
    let mut arguments: Vec<Vec<Term>> = nodes.map(|node| terms(node, Tightness::Or, scope)).collect();
    if call.name == ABOUT {
        let tolerance = match arguments.get(2).map(Vec::as_slice) {
            None => Some(Number::Float(ABOUT_WITHIN)),
            Some([Term::Constant(Value::Number(share))]) => Some(*share),
            Some(_) => None,
        };
        if let Some(share) = tolerance {
            arguments.truncate(2);
            arguments.push(vec![Term::Share(share)]);
        }
    }
    worded(&call.name, arguments)
}

fn binary(operator: Operator, [left, right]: &[Node; 2], scope: &dyn Scope) -> (Vec<Term>, Tightness) {
    use Tightness::{Comparison, Power, Product, Sum, Whole};
    // The parser reads `-x` as `0 - x`.
    if operator == Operator::Subtract && matches!(left, Node::Constant(zero) if *zero == Value::int(0)) {
        return ([vec![Term::Sign("−")], terms(right, Whole, scope)].concat(), Sum);
    }
    let (tightness, of_left, of_right) = match operator {
        Operator::Add | Operator::Subtract => (Sum, Sum, Product),
        Operator::Multiply | Operator::Divide | Operator::FloorDivide | Operator::Remainder => {
            (Product, Product, Power)
        }
        Operator::Power => (Power, Whole, Whole),
        Operator::Join => (Sum, Whole, Whole),
        _ => (Comparison, Sum, Sum),
    };
    let pair = joined(terms(left, of_left, scope), operator, terms(right, of_right, scope));
    if operator == Operator::FloorDivide { (enclosed("⌊", pair, "⌋"), Whole) } else { (pair, tightness) }
}

fn joined(left: Vec<Term>, operator: Operator, right: Vec<Term>) -> Vec<Term> {
    let sign = match operator {
        Operator::In => return worded("in", vec![left, right]),
        Operator::NotIn => return worded("not in", vec![left, right]),
        Operator::Equal => " = ",
        Operator::NotEqual => " ≠ ",
        Operator::Less => " < ",
        Operator::AtMost => " ≤ ",
        Operator::Greater => " > ",
        Operator::AtLeast => " ≥ ",
        Operator::Add => " + ",
        Operator::Subtract => " − ",
        Operator::Multiply => " × ",
        Operator::Divide | Operator::FloorDivide => " ÷ ",
        Operator::Remainder => " mod ",
        Operator::Power => " ^ ",
        Operator::Join => " ~ ",
    };
    [left, vec![Term::Sign(sign)], right].concat()
}
