//! The `[values]` of the new experiment: each number, in each format that the lesson typed it in.

use crate::expr::Number;
use crate::locale::Format;
use crate::maps::IndexMap;
use crate::statements::{Mention, Names, toml_key};

/// What is done to a number before it is shown.
#[derive(Clone, Copy, Default)]
pub struct Form {
    /// The power of ten that it is divided by: 2 for a percent that was printed as 92, and 3 for `58 bin`.
    pub shift: u8,
    /// Code shows a number unrounded, so there the value itself is rounded.
    pub rounding: Option<u8>,
    pub format: Format,
}

impl Form {
    /// The forms in which a number may look as the mention does, the plainest first.
    pub fn like(mention: &Mention, number: Number, is_rescaled: bool) -> [Self; 3] {
        let typed = &mention.number;
        let percent = typed.percent || is_rescaled;
        let shift = if typed.percent && is_rescaled { 2 } else { typed.scale };
        let needs_decimals = typed.decimals > 0 || !percent && (shift > 0 || matches!(number, Number::Float(_)));
        let format = Format { decimals: needs_decimals.then_some(typed.decimals), percent, ..Format::default() };
        let form = Self { shift, rounding: None, format };
        let rounded = Self { shift: typed.scale, rounding: Some(typed.decimals), format: Format::default() };
        [form, Self { format: Format { group: false, ..format }, ..form }, rounded]
    }

    pub fn number(&self, number: Number) -> Number {
        let shifted = match self.shift {
            0 => number,
            shift => Number::Float(number.to_f64() / libm::exp10(shift.into())),
        };
        let Some(decimals) = self.rounding else { return shifted };
        let scale = libm::exp10(decimals.into());
        Number::Float((shifted.to_f64() * scale).round() / scale)
    }

    /// The right side of the value's line.
    pub fn definition(&self, expression: &str) -> String {
        let mut expression = expression.to_owned();
        if self.shift > 0 {
            expression += &format!(" / 1{}", "0".repeat(self.shift.into()));
        }
        if let Some(decimals) = self.rounding {
            expression = format!("round({expression}, {decimals})");
        }
        let value = toml_text(&format!("= {expression}"));
        let mut settings = Vec::new();
        settings.extend(self.format.percent.then(|| "percent = true".to_owned()));
        settings.extend(self.format.decimals.map(|decimals| format!("decimals = {decimals}")));
        settings.extend((!self.format.group).then(|| "group = false".to_owned()));
        if settings.is_empty() { value } else { format!("{{ value = {value}, {} }}", settings.join(", ")) }
    }

    /// What tells its value from another of the same number.
    fn adjective(&self) -> &'static str {
        match self {
            Self { format: Format { percent: true, .. }, .. } => "percent",
            Self { shift: 3, .. } => "thousands",
            Self { shift: 6, .. } => "millions",
            Self { format: Format { group: false, .. }, .. } => "ungrouped",
            Self { rounding: None, format: Format { decimals: None, .. }, .. } => "exact",
            _ => "rounded",
        }
    }
}

/// A string in double quotes. JSON's escapes are TOML's too.
pub fn toml_text(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

pub struct Values {
    names: Names,
    /// Each one's name, by its definition.
    defined: IndexMap<String, String>,
    /// The first name of each expression.
    first_names: IndexMap<String, String>,
}

impl Values {
    pub fn new(names: Names) -> Self {
        Self { names, defined: IndexMap::default(), first_names: IndexMap::default() }
    }

    /// Adds the value unless it is there, and gives its name.
    pub fn name(&mut self, expression: &str, form: Form, wishes: &[String]) -> String {
        let definition = form.definition(expression);
        if let Some(name) = self.defined.get(&definition) {
            return name.clone();
        }
        let name = match self.first_names.get(expression) {
            Some(first) => self.names.take(&[format!("{first} {}", form.adjective())]),
            None => self.names.take(wishes),
        };
        self.first_names.entry(expression.to_owned()).or_insert_with(|| name.clone());
        self.defined.insert(definition, name.clone());
        name
    }

    /// The name of a value that is just this expression, or else the expression.
    pub fn shortest(&self, expression: &str) -> String {
        let plain = self.defined.get(&Form::default().definition(expression));
        plain.cloned().unwrap_or_else(|| expression.to_owned())
    }

    /// A name for a value that is only proposed.
    pub fn reserve(&mut self, wish: String) -> String {
        self.names.take(&[wish])
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.defined.iter().map(|(definition, name)| format!("{} = {definition}", toml_key(name)))
    }
}
