//! TOML as an owned tree in which every key and value knows its place.

use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::keys::Key;
use super::{Experiment, Label, Text, syntax};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Source, Span};
use crate::expr::{Expr, Number, Value};
use crate::maps::IndexMap;

pub type Table = IndexMap<String, Item>;

#[derive(Debug, Clone)]
pub struct Item {
    /// An array's items have the array's key.
    pub key: Span,
    pub span: Span,
    pub content: Content,
}

#[derive(Debug, Clone)]
pub enum Content {
    Scalar(Value),
    Array(Vec<Item>),
    Table(Table),
}

impl Experiment {
    /// Every expression in its file, whichever section it is in.
    pub fn expressions(&self) -> Vec<Expr> {
        let mut expressions = Vec::new();
        let mut pending: Vec<&Item> = self.tree.values().rev().collect();
        while let Some(item) = pending.pop() {
            match &item.content {
                Content::Scalar(Value::Text(text)) => {
                    expressions.extend(text.strip_prefix('=').and_then(|formula| Expr::parse(formula).ok()));
                }
                Content::Scalar(_) => {}
                Content::Array(items) => pending.extend(items.iter().rev()),
                Content::Table(table) => pending.extend(table.values().rev()),
            }
        }
        expressions
    }
}

pub fn parse(source: &Arc<Source>) -> Result<Table, Diagnostics> {
    let (root, errors) = DeTable::parse_recoverable(source.text());
    if !errors.is_empty() {
        return Err(syntax::report(source, errors));
    }
    let mut diagnostics = Diagnostics::default();
    let table = convert_table(source, root.get_ref(), &mut diagnostics);
    diagnostics.or(table)
}

fn convert_table(source: &Arc<Source>, table: &DeTable<'_>, diagnostics: &mut Diagnostics) -> Table {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
        .into_iter()
        .map(|(key, value)| (key.get_ref().to_string(), convert(&source.span(key.span()), value, diagnostics)))
        .collect()
}

fn convert(key: &Span, value: &Spanned<DeValue<'_>>, diagnostics: &mut Diagnostics) -> Item {
    let span = key.source().span(value.span());
    let mut scalar = |value: Result<Value, Problem>| {
        Content::Scalar(diagnostics.keep(value.map_err(|problem| problem.at(&span))).unwrap_or(Value::int(0)))
    };
    let content = match value.get_ref() {
        DeValue::String(text) => Content::Scalar(Value::text(text)),
        DeValue::Boolean(flag) => Content::Scalar(Value::Bool(*flag)),
        DeValue::Integer(int) => scalar(i64::from_str_radix(int.as_str(), int.radix()).map(Value::int).map_err(|_| {
            Problem::new("this number is too large").hint(format!("whole numbers go up to {}", i64::MAX))
        })),
        DeValue::Float(float) => scalar(Value::float(float.as_str().parse().unwrap_or(f64::NAN)).map_err(|_| {
            Problem::new(format!("`{}` must be a finite number, not {}", key.text(), span.text()))
                .hint("write a number, or \"never\" for a period or lifetime that is off")
        })),
        DeValue::Datetime(_) => {
            scalar(Err(Problem::new("a date cannot be used here").hint("put it in quotes to make it text")))
        }
        DeValue::Array(items) => Content::Array(items.iter().map(|item| convert(key, item, diagnostics)).collect()),
        DeValue::Table(table) => Content::Table(convert_table(key.source(), table, diagnostics)),
    };
    Item { key: key.clone(), span, content }
}

impl Item {
    pub(super) fn must_be(&self, wanted: &str, example: &str) -> Diagnostic {
        Problem::new(format!("`{}` must be {wanted}", self.key.text())).hint(format!("as in {example}")).at(&self.span)
    }

    pub(super) fn table(&self) -> Result<&Table, Diagnostic> {
        if let Content::Table(table) = &self.content {
            Ok(table)
        } else {
            Err(self.must_be("a table", "{ name = value }"))
        }
    }

    /// A table whose keys are among `keys`; others are reported.
    pub(super) fn table_of(&self, keys: &[Key], diagnostics: &mut Diagnostics) -> Option<&Table> {
        let table = diagnostics.keep(self.table())?;
        check_keys(table, keys, diagnostics);
        Some(table)
    }

    /// An array's items, or else this one item.
    pub(super) fn items(&self) -> &[Self] {
        if let Content::Array(items) = &self.content { items } else { std::slice::from_ref(self) }
    }

    pub(super) fn text(&self) -> Result<Text, Diagnostic> {
        match &self.content {
            Content::Scalar(Value::Text(text)) => Ok(Text { text: text.to_string(), span: self.span.clone() }),
            _ => Err(self.must_be("text", "\"name\"")),
        }
    }

    pub(super) fn label(&self, key: String) -> Result<Label, Diagnostic> {
        self.text().map(|Text { text, span }| Label { key, text, span })
    }

    pub(super) fn flag(&self) -> Result<bool, Diagnostic> {
        if let Content::Scalar(Value::Bool(flag)) = self.content {
            Ok(flag)
        } else {
            Err(self.must_be("true or false", "true"))
        }
    }

    pub(super) fn whole(&self) -> Option<i64> {
        if let Content::Scalar(Value::Number(Number::Int(int))) = self.content { Some(int) } else { None }
    }

    /// The meaning of one of a few words.
    pub(super) fn word<T: Copy>(&self, words: &[(&str, T)]) -> Result<T, Diagnostic> {
        let Text { text, span } = self.text()?;
        let meaning = words.iter().find(|(word, _)| *word == text).map(|(_, meaning)| *meaning);
        meaning.ok_or_else(|| Problem::unknown(self.key.text(), &text, words.iter().map(|(word, _)| word)).at(&span))
    }

    pub(super) fn lacks(&self, key: &str, example: &str) -> Diagnostic {
        let place = if matches!(self.content, Content::Table(_)) && self.span.text().starts_with('{') {
            &self.span
        } else {
            &self.key
        };
        Problem::new(format!("`{key}` is missing here")).hint(format!("add `{key} = {example}`")).at(place)
    }
}

pub(super) fn check_keys(table: &Table, keys: &[Key], diagnostics: &mut Diagnostics) {
    for (name, item) in table.iter().filter(|(name, _)| keys.iter().all(|key| key.name != *name)) {
        diagnostics.push(Problem::unknown("key", name, keys.iter().map(|key| key.name)).at(&item.key));
    }
}

/// Reads an optional key, recording what is wrong with it.
pub(super) fn optional<T>(
    table: &Table,
    key: &str,
    diagnostics: &mut Diagnostics,
    read: impl FnOnce(&Item) -> Result<T, Diagnostic>,
) -> Option<T> {
    diagnostics.keep(read(table.get(key)?))
}
