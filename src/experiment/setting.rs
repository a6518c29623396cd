//! The right-hand side of a key: a value, an expression, or a list of them.

use super::{Content, Item};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Span};
use crate::expr::{Expr, Row, Scope, Value, dependency_order, show_cycle};
use crate::maps::IndexMap;
use crate::sim::Field;

pub type Settings = IndexMap<String, Setting>;

#[derive(Debug, Clone)]
pub struct Setting {
    pub key: Span,
    pub span: Span,
    pub(super) form: Form,
    /// A number in it that may be a count typed with a thousands point, such as `200.000`.
    pub(super) thousands_point: Option<Span>,
}

#[derive(Debug, Clone)]
pub(super) enum Form {
    Literal(Value),
    Expression(Expr),
    List(Vec<Setting>),
}

impl Setting {
    /// A bad setting is reported and stands as 0, so that its name isn't also reported as unknown wherever it is used.
    pub(super) fn read_or_zero(item: &Item, field: Option<&Field>, diagnostics: &mut Diagnostics) -> Self {
        diagnostics.keep(Self::read_for(item, field)).unwrap_or_else(|| Self {
            key: item.key.clone(),
            span: item.span.clone(),
            form: Form::Literal(Value::int(0)),
            thousands_point: None,
        })
    }

    /// The field that it sets, if any, says whether a leading `=` is only text, and whether it can be a table.
    pub(super) fn read_for(item: &Item, field: Option<&Field>) -> Result<Self, Diagnostic> {
        let literal = field.is_some_and(Field::is_literal);
        let form = match &item.content {
            Content::Scalar(Value::Text(text)) if !literal && text.starts_with('=') => {
                Form::Expression(Expr::parse(&text[1..]).map_err(|problem| problem.at(&item.span))?)
            }
            Content::Scalar(value) => Form::Literal(value.clone()),
            Content::Array(items) => {
                Form::List(items.iter().map(|item| Self::read_for(item, field)).collect::<Result<_, _>>()?)
            }
            Content::Table(table) if field.is_some_and(Field::takes_table) => {
                let mut entries = Vec::new();
                for (name, entry) in table {
                    let value = Self::read_for(entry, field)?.constant();
                    entries.push((name.clone(), value.ok_or_else(|| entry.must_be("a plain value", "5 or [1, 2]"))?));
                }
                Form::Literal(Value::Row(Row::from_pairs("", entries)))
            }
            Content::Table(_) => {
                return Err(item.must_be("a value, a list or an expression", "5, [1, 2] or \"= a * 2\""));
            }
        };
        let thousands_point = match &form {
            Form::Literal(Value::Text(_)) => None,
            Form::List(items) => items.iter().find_map(|item| item.thousands_point.clone()),
            _ => {
                let mut words = item.span.text().split(|c: char| !c.is_alphanumeric() && c != '.' && c != '_');
                words.find(|word| has_thousands_point(word)).map(|word| item.span.narrow(word))
            }
        };
        Ok(Self { key: item.key.clone(), span: item.span.clone(), form, thousands_point })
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

    /// See [`Expr::condition_names`].
    pub fn reads_only_in_conditions(&self, name: &str) -> bool {
        let has = |names: &[String]| names.iter().any(|read| read == name);
        self.expressions().iter().all(|(expr, _)| has(expr.condition_names()) || !has(expr.names()))
    }

    /// The columns that it reads from rows, grids and other experiments.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.expressions().into_iter().flat_map(|(expr, _)| expr.columns())
    }

    /// The names that it reads after a dot.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.expressions().into_iter().flat_map(|(expr, _)| expr.fields())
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

pub(super) fn read_settings(item: &Item, diagnostics: &mut Diagnostics) -> Settings {
    let entries = diagnostics.keep(item.table()).into_iter().flatten();
    entries.map(|(name, item)| (name.clone(), Setting::read_or_zero(item, None, diagnostics))).collect()
}

/// Points a problem at the setting that has it. If the cause is a text where none belongs, as with `ttl_s = "5"`, the
/// place to mend is the one among `read` that holds that text.
pub fn locate<'a>(problem: Problem, setting: &Setting, read: impl Iterator<Item = &'a Setting>) -> Diagnostic {
    let is_cause = |other: &&Setting| match &other.form {
        Form::Literal(text @ Value::Text(_)) => problem.message.contains(&text.describe()),
        _ => false,
    };
    let Some(cause) = read.filter(is_cause).min_by_key(|cause| cause.span.range().start) else {
        return problem.at(&setting.span);
    };
    let is_quoted_number =
        cause.span.text().trim_start_matches(['"', '\'', '-']).starts_with(|c: char| c.is_ascii_digit());
    let problem = if is_quoted_number { problem.hint("write a number without quotes or a unit") } else { problem };
    problem.at(&cause.span).related(&setting.span, "read here")
}

/// The indexes of `settings` in an order in which they can be evaluated.
pub(super) fn evaluation_order<'a, I: Iterator<Item = &'a str>>(
    settings: &IndexMap<&'a str, &'a Setting>,
    reads: impl Fn(&'a str, &'a Setting) -> I,
) -> Result<Vec<usize>, Diagnostic> {
    let entry = |index: usize| settings.get_index(index).map(|(name, setting)| (*name, *setting));
    let needs = |index| {
        entry(index)
            .into_iter()
            .flat_map(|(name, setting)| reads(name, setting))
            .filter_map(|name| settings.get_index_of(name))
            .collect()
    };
    dependency_order(settings.len(), needs).map_err(|cycle| {
        let shown = show_cycle(&cycle, |index| entry(index).map_or("", |(name, _)| name));
        Problem::new(format!("these names depend on each other in a cycle: {shown}"))
            .hint("give one of them a value of its own")
            .at(&settings[cycle[0]].span)
    })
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
