//! The right-hand side of a key: a value, an expression, or a list of them.

use indexmap::IndexMap;

use super::{Content, Item};
use crate::diagnostic::{Diagnostic, Problem, Span};
use crate::expr::{Expr, Scope, Value};

pub type Settings = IndexMap<String, Setting>;

#[derive(Debug, Clone)]
pub struct Setting {
    pub key: Span,
    pub span: Span,
    pub(super) form: Form,
    /// A number in it that may be a count typed with a thousands point, such as `200.000`.
    pub(super) suspect: Option<Span>,
}

#[derive(Debug, Clone)]
pub(super) enum Form {
    Literal(Value),
    Expression(Expr),
    List(Vec<Setting>),
}

impl Setting {
    pub(super) fn read(item: &Item) -> Result<Self, Diagnostic> {
        Self::read_as(item, false)
    }

    /// With `literal`, a leading `=` is only text.
    pub(super) fn read_as(item: &Item, literal: bool) -> Result<Self, Diagnostic> {
        let form = match &item.content {
            Content::Scalar(Value::Text(text)) if !literal && text.starts_with('=') => {
                Form::Expression(Expr::parse(&text[1..]).map_err(|problem| problem.at(&item.span))?)
            }
            Content::Scalar(value) => Form::Literal(value.clone()),
            Content::Array(items) => {
                Form::List(items.iter().map(|item| Self::read_as(item, literal)).collect::<Result<_, _>>()?)
            }
            Content::Table(_) => {
                return Err(item.must_be("a value, a list or an expression", "5, [1, 2] or \"= a * 2\""));
            }
        };
        let suspect = match &form {
            Form::Literal(Value::Text(_)) => None,
            Form::List(items) => items.iter().find_map(|item| item.suspect.clone()),
            _ => {
                let mut words = item.span.text().split(|c: char| !c.is_alphanumeric() && c != '.' && c != '_');
                words.find(|word| has_thousands_point(word)).map(|word| item.span.narrow(word))
            }
        };
        Ok(Self { key: item.key.clone(), span: item.span.clone(), form, suspect })
    }

    pub fn expression(&self) -> Option<&Expr> {
        if let Form::Expression(expr) = &self.form { Some(expr) } else { None }
    }

    /// Each expression in it, with its place.
    pub(super) fn expressions(&self) -> Vec<(&Expr, &Span)> {
        match &self.form {
            Form::Literal(_) => Vec::new(),
            Form::Expression(expr) => vec![(expr, &self.span)],
            Form::List(items) => items.iter().flat_map(Self::expressions).collect(),
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.expressions().into_iter().flat_map(|(expr, _)| expr.names()).map(String::as_str)
    }

    /// The columns that it reads from rows, grids and other experiments.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.expressions().into_iter().flat_map(|(expr, _)| expr.columns())
    }

    pub fn eval(&self, scope: &dyn Scope) -> Result<Value, Problem> {
        match &self.form {
            Form::Literal(value) => Ok(value.clone()),
            Form::Expression(expr) => expr.eval(scope),
            Form::List(items) => Value::list(items.iter().map(|item| item.eval(scope)).collect::<Result<_, _>>()?),
        }
    }

    /// Its value, if it holds no expression.
    pub(super) fn constant(&self) -> Option<Value> {
        self.eval(&|_: &str| Err(Problem::new("not a constant"))).ok()
    }
}

/// `200.000` or `1.500`: nobody needs a third decimal that is zero.
fn has_thousands_point(word: &str) -> bool {
    word.split_once('.').is_some_and(|(whole, fraction)| {
        let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && digits(whole)
            && fraction.len() == 3
            && digits(fraction)
            && fraction.ends_with('0')
    })
}
