//! Reads one column as numbers, booleans or text. A column is never text just because one of its cells is odd.

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::Options;
use super::sheet::{Cell, Content};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity, Source};
use crate::expr::{Notation, Thousands, Value};
use crate::maps::{HashMap, HashSet};

pub(super) struct ColumnReader<'a> {
    pub name: &'a str,
    pub is_key: bool,
    pub options: &'a Options,
    pub source: &'a Arc<Source>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Numbers,
    Booleans,
    Text,
}

impl ColumnReader<'_> {
    pub fn values(&self, cells: &[Cell<'_>], warnings: &mut Diagnostics) -> Result<Vec<Option<Value>>, Diagnostic> {
        let filled: Vec<&Cell<'_>> = cells.iter().filter(|cell| !self.is_missing(cell)).collect();
        let kind = self.kind_of(&filled);
        let mut values = Vec::with_capacity(cells.len());
        for cell in cells {
            values.push(if self.is_missing(cell) { None } else { Some(self.value(cell, kind)?) });
        }
        if let Some(gap) = cells.iter().find(|cell| self.is_missing(cell)).filter(|_| self.is_key) {
            let problem = Problem::new(format!("this row has no `{}`, which is one of `keys`", self.name));
            return Err(self.at(problem.hint("fill it in, also under a merged cell, or remove the row"), gap));
        }
        if kind == Kind::Numbers {
            self.check_points(&filled)?;
            self.warn_of_empty_cells(cells, warnings);
        }
        match kind {
            Kind::Numbers if self.is_key => self.refuse_merged_keys(cells, &values)?,
            Kind::Text if self.is_key && !self.is_declared_text() => self.refuse_split_keys(cells, &values)?,
            _ => {}
        }
        Ok(values)
    }

    fn at(&self, problem: Problem, cell: &Cell<'_>) -> Diagnostic {
        self.options.at(problem, &self.source.span(cell.place.clone()))
    }

    fn is_missing(&self, cell: &Cell<'_>) -> bool {
        let text = cell.text();
        text.is_empty() || self.options.missing.iter().any(|word| word.text == text)
    }

    fn is_declared_text(&self) -> bool {
        self.options.text.iter().any(|name| name.text == self.name)
    }

    fn kind_of(&self, filled: &[&Cell<'_>]) -> Kind {
        let is_number = |cell: &&Cell<'_>| match &cell.content {
            Content::Typed(value) => value.number().is_ok(),
            Content::Written(text) => is_number_in_any_notation(text),
        };
        let has_unit = |cell: &&Cell<'_>| matches!(&cell.content, Content::Written(text) if is_number_with_unit(text));
        if filled.is_empty() || self.is_declared_text() {
            Kind::Text
        } else if filled.iter().any(is_number) || filled.iter().all(has_unit) {
            Kind::Numbers
        } else if filled.iter().all(|cell| boolean(&cell.text()).is_some()) {
            Kind::Booleans
        } else {
            Kind::Text
        }
    }

    fn value(&self, cell: &Cell<'_>, kind: Kind) -> Result<Value, Diagnostic> {
        let text = cell.text();
        let value = match (kind, &cell.content) {
            (Kind::Numbers, Content::Typed(value)) => value.number().ok().map(Value::Number),
            (Kind::Numbers, Content::Written(_)) => self.options.notation.parse(&text).map(Value::Number),
            (Kind::Booleans, _) => boolean(&text).map(Value::Bool),
            (Kind::Text, Content::Typed(list @ Value::List(_))) => Some(list.clone()),
            (Kind::Text, _) => Some(Value::text(&text.nfc().collect::<String>())),
        };
        value.ok_or_else(|| self.at(self.not_a_number(&text), cell))
    }

    fn not_a_number(&self, text: &str) -> Problem {
        let as_text = format!("if the column is text, add `text = [{:?}]`", self.name);
        let mut ways = Vec::new();
        for notation in Notation::that_read(text) {
            let number = notation.parse(text).map(|number| Value::Number(number).to_string()).unwrap_or_default();
            ways.push(format!("if it is {number}, set {}", settings_of(notation)));
        }
        let hint = if !ways.is_empty() {
            ways.join("; ")
        } else if is_number_with_unit(text) {
            format!("save it as a plain number, with no unit or percent sign; {as_text}")
        } else {
            format!("if it means that nothing was measured, add `missing = [\"{text:.60}\"]`; {as_text}")
        };
        Problem::new(format!("cannot read `{text:.60}` as a number, in the column `{}`", self.name)).hint(hint)
    }

    /// `1.234` reads as a fraction, but much of the world means thousands by it.
    fn check_points(&self, filled: &[&Cell<'_>]) -> Result<(), Diagnostic> {
        let grouped = Notation { decimal: ',', thousands: Thousands::Mark('.') };
        let could_be_grouped = |cell: &&Cell<'_>| match &cell.content {
            Content::Written(text) if text.contains('.') => grouped.parse(text).is_some(),
            Content::Written(text) => text.trim_start_matches('-').len() <= 3,
            Content::Typed(_) => false,
        };
        let pointed: Vec<&Cell<'_>> = filled.iter().copied().filter(|cell| cell.text().contains('.')).collect();
        if self.options.states_decimal || pointed.is_empty() || !filled.iter().all(could_be_grouped) {
            return Ok(());
        }
        let text = pointed[0].text();
        let problem = Problem::new(format!("`{text}` could be a fraction or thousands, in the column `{}`", self.name))
            .hint(format!(
                "if it is a fraction, set `decimal = \".\"`; if it is {}, set {}",
                text.replace('.', ""),
                settings_of(grouped)
            ));
        // Three fixed decimals would be on every number.
        if self.options.delimiter == Some(';') || pointed.len() < filled.len() {
            return Err(self.at(problem, pointed[0]));
        }
        Ok(())
    }

    fn warn_of_empty_cells(&self, cells: &[Cell<'_>], warnings: &mut Diagnostics) {
        let is_expected = self.options.missing.iter().any(|word| word.text.is_empty());
        if let Some(empty) = cells.iter().find(|cell| cell.text().is_empty()).filter(|_| !is_expected) {
            let problem =
                Problem::new(format!("`{}` is empty in this row, so the row is left out of its mean", self.name));
            let problem = problem.hint("fill it in, or add `missing = [\"\"]` if nothing was measured");
            warnings.push(self.at(problem, empty).with_severity(Severity::Warning));
        }
    }

    /// Versions `1.1` and `1.10` are one number, and their rows would be averaged.
    fn refuse_merged_keys(&self, cells: &[Cell<'_>], values: &[Option<Value>]) -> Result<(), Diagnostic> {
        let mut spellings = HashMap::default();
        for (cell, value) in cells.iter().zip(values.iter().flatten()) {
            let (text, first) = (cell.text(), spellings.entry(value.key()).or_insert_with(|| cell.text()));
            // A spreadsheet can save one count as both `4` and `4.0`.
            if first.trim_end_matches(".0") != text.trim_end_matches(".0") {
                let problem = Problem::new(format!("`{first}` and `{text}` are the same number, and so the same key"));
                let problem =
                    problem.hint(format!("spell them the same way, or if they differ, add `text = [{:?}]`", self.name));
                return Err(self.at(problem, cell));
            }
        }
        Ok(())
    }

    /// `LRU` beside `lru` is more likely a slip than another setting, and splits one row's replicates in two.
    fn refuse_split_keys(&self, cells: &[Cell<'_>], values: &[Option<Value>]) -> Result<(), Diagnostic> {
        let (mut seen, mut by_look) = (HashSet::default(), HashMap::default());
        for (cell, value) in cells.iter().zip(values.iter().flatten()).filter(|(_, value)| seen.insert(value.key())) {
            if let Some(first) = by_look.insert(look_of(&value.to_string()), value) {
                let problem = Problem::new(format!("`{first}` and `{value}` look alike, but are different keys"));
                let problem =
                    problem.hint(format!("spell them the same way, or if they differ, add `text = [{:?}]`", self.name));
                return Err(self.at(problem, cell));
            }
        }
        Ok(())
    }
}

/// Without case, blanks, a final point or typographic forms.
fn look_of(text: &str) -> String {
    let letters = text.trim_end_matches('.').nfkc().filter(|letter| !letter.is_whitespace() && !letter.is_control());
    letters.flat_map(char::to_lowercase).collect()
}

fn boolean(text: &str) -> Option<bool> {
    text.to_ascii_lowercase().parse().ok()
}

fn is_number_in_any_notation(text: &str) -> bool {
    let is_part = |mark: char| !mark.is_alphabetic() || mark.eq_ignore_ascii_case(&'e');
    text.chars().all(is_part) && !Notation::that_read(text).is_empty()
}

/// Such as `12 ms`, `45%`, `$5` or `(7)`, but not `p99` or a date.
fn is_number_with_unit(text: &str) -> bool {
    let number = text.trim_start_matches(|mark: char| !mark.is_alphanumeric());
    is_number_in_any_notation(number.trim_end_matches(|mark: char| !mark.is_ascii_digit()))
}

fn settings_of(notation: Notation) -> String {
    let mut settings = notation.settings();
    if notation.decimal == '.' {
        settings.insert(0, ("decimal", ".".to_owned()));
    }
    settings.iter().map(|(key, mark)| format!("`{key} = {mark:?}`")).collect::<Vec<_>>().join(" and ")
}
