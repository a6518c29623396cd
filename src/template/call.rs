//! What is inside one tag.

use std::fmt;

use crate::expr::Value;

/// A name with its arguments. A placeholder is a call with none.
#[derive(Debug, Clone)]
pub struct Call {
    pub path: Path,
    pub arguments: Vec<Argument>,
    /// Sorted by name.
    pub options: Vec<(String, Argument)>,
    /// The names after `as`.
    pub aliases: Vec<String>,
    /// It is written `{{{name}}}`.
    pub is_triple: bool,
}

#[derive(Debug, Clone)]
pub enum Argument {
    Literal(Value),
    Call(Call),
}

#[derive(Debug, Clone)]
pub struct Path {
    pub typed: String,
    /// Without `this`, `../` and `@root`. A loop's `@index` keeps its `@`.
    pub names: Vec<String>,
    /// How many enclosing blocks to step out of.
    pub up: usize,
    /// It starts with `this`, `./`, `../` or `@`. Such a path names a field, and never a name that `as |…|` gave.
    pub is_anchored: bool,
}

impl Path {
    pub(super) fn of_name(name: String) -> Self {
        Self { typed: name.clone(), names: vec![name], up: 0, is_anchored: false }
    }
}

impl Call {
    pub(super) fn of_path(path: Path) -> Self {
        Self { path, arguments: Vec::new(), options: Vec::new(), aliases: Vec::new(), is_triple: false }
    }

    pub(super) fn with_three_braces(self) -> Self {
        Self { is_triple: true, ..self }
    }

    pub fn name(&self) -> &str {
        &self.path.typed
    }

    pub fn option(&self, name: &str) -> Option<&Argument> {
        self.options.iter().find(|(known, _)| known == name).map(|(_, value)| value)
    }

    /// Whether it is a name alone. Then it is one of the author's values, even if a helper has that name too.
    pub fn is_placeholder(&self) -> bool {
        self.arguments.is_empty() && self.options.is_empty()
    }

    fn is_helper(&self, names: &[&str]) -> bool {
        !self.is_placeholder() && names.contains(&self.name())
    }

    /// Whether it writes a whole Markdown block, and so is no part of a sentence.
    pub fn makes_block(&self) -> bool {
        self.is_helper(&["table", "chart", "listing", "output"])
    }

    /// Whether its options are words, of which a number picks one.
    pub fn has_forms(&self) -> bool {
        self.is_helper(&["plural", "ordinal", "count"])
    }

    /// Whether it prints a number without its percent sign or unit.
    pub fn hides_unit(&self) -> bool {
        match self.arguments.first() {
            Some(Argument::Call(inner)) if self.is_helper(&["words", "count"]) => inner.hides_unit(),
            _ => self.is_helper(&["bare"]),
        }
    }

    /// What it prints, in one spelling: `x` for `x`, `words x`, `bare x` and `count x`. None if that is only a word.
    pub fn printed(&self) -> Option<String> {
        match self.arguments.first() {
            _ if self.is_helper(&["plural", "ordinal"]) => None,
            Some(Argument::Call(inner)) if self.is_helper(&["words", "bare", "count"]) => inner.printed(),
            Some(literal) if self.is_helper(&["words", "bare", "count"]) => Some(literal.to_string()),
            _ => Some(self.to_string()),
        }
    }
}

impl Argument {
    pub fn is_this(&self) -> bool {
        matches!(self, Self::Call(call) if call.path.names.is_empty() && call.path.up == 0)
    }
}

/// One spelling for all the ways of typing it, so that a translation's tags can be compared with the source's.
impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        self.arguments.iter().try_for_each(|argument| write!(f, " {argument}"))?;
        self.options.iter().try_for_each(|(name, value)| write!(f, " {name}={value}"))?;
        if self.aliases.is_empty() { Ok(()) } else { write!(f, " as |{}|", self.aliases.join(" ")) }
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(value) => value.to_json().fmt(f),
            Self::Call(call) if call.is_placeholder() => call.fmt(f),
            Self::Call(call) => write!(f, "({call})"),
        }
    }
}
