//! `templates/NAME.lock`: the numbers that each sentence of a lesson was written for.
//!
//! It is TOML with one record to a line and a blank line between records, so that git can merge two of them.

use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use crate::diagnostic::{Diagnostic, Problem, Source};
use crate::expr::{Number, Value};
use crate::maps::IndexMap;
use crate::template::conflict_markers;

const FORMAT: i64 = 1;
const HEADER: &str =
    "# The numbers that each sentence was written for. `deney build` keeps this file; commit it with the lesson.";

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lock {
    format: i64,
    pub(super) settings: Vec<SectionRecord>,
    pub(super) tables: Vec<TableRecord>,
    pub(super) sentences: Vec<SentenceRecord>,
}

/// The words and switches of one section of the experiment, or of one program.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SectionRecord {
    pub section: String,
    pub words: IndexMap<String, String>,
}

/// A table as it was when some sentences about it were written.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TableRecord {
    /// A hash of the rest.
    pub id: String,
    pub name: String,
    pub rows: Vec<String>,
    /// A cell with no number is `nan`.
    pub columns: IndexMap<String, Vec<Rounded>>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SentenceRecord {
    /// A hash of its words, and then one of its tags.
    pub id: String,
    /// As it read then.
    pub text: String,
    /// What its placeholders printed, by their tags.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub numbers: IndexMap<String, Rounded>,
    /// What `bare` hid of them.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub units: IndexMap<String, String>,
    /// For each number that is typed in it, the expressions that gave that number, each with the chance that it was meant.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub typed: IndexMap<String, IndexMap<String, f64>>,
    /// For each of its numbers that a program printed more than once, the expressions of those cells.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub twins: IndexMap<String, Vec<String>>,
    /// If it compares or has a typed number: what the other placeholders of its paragraph printed, and the ids of the
    /// tables that it may be about. The last of those holds the settings.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub paragraph: IndexMap<String, Rounded>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<String>,
    #[serde(default, skip_serializing_if = "Claims::are_none")]
    pub claims: Claims,
}

/// Where a lesson has claims, as seen from one of its sentences. The nearer they are, the less that is doubted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Claims {
    #[default]
    None,
    Elsewhere,
    Near,
}

impl Claims {
    pub fn are_none(&self) -> bool {
        *self == Self::None
    }
}

/// A number cut to six significant digits, or to a whole one. Today's numbers are cut too before they are compared with
/// recorded ones, so the cut never looks like a change.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
pub struct Rounded(pub f64);

impl Rounded {
    pub fn new(number: f64) -> Self {
        Self(if number.abs() >= 1e6 { number.round() } else { format!("{number:.5e}").parse().unwrap_or(number) })
    }
}

impl Serialize for Rounded {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match Number::Float(self.0).whole() {
            Some(whole) => serializer.serialize_i64(whole),
            None => serializer.serialize_f64(self.0),
        }
    }
}

impl TableRecord {
    pub fn new(name: &str, rows: Vec<String>, columns: IndexMap<String, Vec<Rounded>>) -> Self {
        let id = short_hash(&serde_json::json!([name, rows, columns]).to_string());
        Self { id, name: name.to_owned(), rows, columns }
    }
}

/// Eight characters that stand for a text.
pub fn short_hash(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..8].to_owned()
}

impl Lock {
    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Version {
            format: toml::Spanned<i64>,
        }
        if let Some(marker) = conflict_markers(source.text()).into_iter().next() {
            let problem = Problem::new("this lock still has a merge conflict").hint(
                "delete the lines that start with <<<<<<<, |||||||, ======= or >>>>>>>, and keep those of both sides",
            );
            return Err(problem.at(&source.span(marker)));
        }
        let damaged = |error: toml::de::Error| {
            let problem = Problem::new(format!("this lock is damaged: {}", error.message().trim_end())).hint(
                "restore it from version control; or delete it, and `deney build` takes every sentence as true today",
            );
            problem.at(&source.span(error.span().filter(|span| span.len() < source.text().len()).unwrap_or(0..0)))
        };
        let read = toml::from_str::<Self>(source.text());
        if read.as_ref().is_ok_and(|lock| lock.format == FORMAT) {
            return read.map_err(damaged);
        }
        // A later format may have other keys, and isn't damaged for that.
        let Version { format } = toml::from_str(source.text()).map_err(damaged)?;
        if *format.get_ref() != FORMAT {
            let problem =
                Problem::new(format!("this lock has format {format}, and this `deney` reads format {FORMAT}"));
            return Err(problem.hint("install a newer `deney`").at(&source.span(format.span())));
        }
        read.map_err(damaged)
    }

    /// Whether a file that can't be parsed was written as a lock, and isn't another tool's of the same extension.
    pub fn is_own(source: &Source) -> bool {
        source.text().contains(HEADER)
    }

    pub fn is_empty(&self) -> bool {
        self.settings.is_empty() && self.sentences.is_empty()
    }

    /// Without this record, so that the next build takes its sentence for a new one.
    pub fn without(&self, id: &str) -> Self {
        let mut lock = self.clone();
        lock.sentences.retain(|record| record.id != id);
        lock.settings.retain(|record| short_hash(&record.section) != id);
        lock
    }

    pub fn text(&self) -> String {
        let lists = [lines(&self.settings), lines(&self.tables), lines(&self.sentences)];
        let [settings, tables, sentences] = lists.map(|lines| lines.join("\n"));
        format!(
            "{HEADER}\nformat = {FORMAT}\n\nsettings = [\n{settings}]\n\ntables = [\n{tables}]\n\nsentences = [\n{sentences}]\n"
        )
    }
}

fn lines(records: &[impl Serialize]) -> Vec<String> {
    let line = |record| toml::Value::try_from(record).map(|record| format!("  {record},\n")).unwrap_or_default();
    records.iter().map(line).collect()
}

/// A word or a switch, as a record has it. A line end would break the rule of one line for each record.
pub fn word_of(value: &Value) -> Option<String> {
    matches!(value, Value::Bool(_) | Value::Text(_)).then(|| value.to_string().replace(char::is_control, " "))
}
