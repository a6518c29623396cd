//! Errors and warnings, with the place in the user's file that they are about.

mod grouping;
mod render;
mod source;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use indexmap::map::Entry;

use crate::maps::{IndexMap, IndexSet};

pub use source::{Source, Span};

/// A path as this system writes it, for a message. In files and JSON, a path has `/` on every system.
pub(crate) fn native(path: impl AsRef<std::path::Path>) -> String {
    path.as_ref().to_string_lossy().replace('/', std::path::MAIN_SEPARATOR_STR)
}

/// What went wrong, without a place. Inner code returns this, and the caller attaches the span.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub(crate) message: String,
    pub(crate) hint: Option<String>,
    pub(crate) field: Option<String>,
    /// The cause is only that a row or cell isn't there, which leaves a derived column absent and is no error.
    pub(crate) is_absence: bool,
}

impl Problem {
    /// A problem described by one lower-case sentence.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), hint: None, field: None, is_absence: false }
    }

    pub(crate) fn absence(message: impl Into<String>) -> Self {
        Self { is_absence: true, ..Self::new(message) }
    }

    /// Says what to do about it.
    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Names the model or workload field at fault, so that the message points at its line.
    #[must_use]
    pub fn field(mut self, field: impl Into<String>) -> Self {
        self.field = Some(field.into());
        self
    }

    /// An unknown name, with the nearest of `known` as the hint, or else a list of them.
    pub(crate) fn unknown<S: AsRef<str>>(what: &str, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        const LISTED: usize = 24;
        let known: Vec<S> = known.into_iter().take(2000).collect();
        let known: IndexSet<&str> = known.iter().map(AsRef::as_ref).collect();
        let known = Vec::from_iter(known);
        let hint = match nearest(name, &known) {
            Some(near) => format!("did you mean `{near}`?"),
            None if known.is_empty() => "none is declared here".to_owned(),
            None if known.len() > LISTED => format!("use one of: {}, …", known[..LISTED].join(", ")),
            None => format!("use one of: {}", known.join(", ")),
        };
        Self::new(format!("unknown {what} `{name:.200}`")).hint(hint)
    }

    pub(crate) fn at(self, span: &Span) -> Diagnostic {
        Diagnostic { span: Some(span.clone()), ..self.into() }
    }

    /// For a message that is about no place in a file.
    pub(crate) fn with_severity(self, severity: Severity) -> Diagnostic {
        Diagnostic::from(self).with_severity(severity)
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Problem {}

fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name: String = name.to_lowercase().chars().take(100).collect();
    let allowed = (name.chars().count() / 3).max(1);
    known
        .iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= 4 * allowed)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), *candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// How much a diagnostic matters, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Worth knowing; nothing fails.
    Warning,
    /// The input is valid, but a check on it failed: a false claim, a stale or edited output.
    Failure,
    /// Bad input or usage.
    Error,
}

impl Severity {
    /// The exit status of a command whose worst diagnostic has this severity.
    pub fn exit_status(self) -> u8 {
        match self {
            Self::Warning => 0,
            Self::Failure => 1,
            Self::Error => 2,
        }
    }
}

/// One message for the user. `Display` shows it like a compiler's, with the line underlined.
#[derive(Debug, Clone)]
pub struct Diagnostic {
    severity: Severity,
    message: Box<str>,
    span: Option<Span>,
    related: Vec<(Span, String)>,
    notes: Vec<String>,
    hint: Option<Box<str>>,
}

impl From<Problem> for Diagnostic {
    fn from(problem: Problem) -> Self {
        Self {
            severity: Severity::Error,
            message: problem.message.into(),
            span: None,
            related: Vec::new(),
            notes: Vec::new(),
            hint: problem.hint.map(Into::into),
        }
    }
}

impl Diagnostic {
    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// Its first line, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn span(&self) -> Option<&Span> {
        self.span.as_ref()
    }

    /// For a fault in one file that is reported at another: its own place goes into the message.
    pub(crate) fn as_problem(&self) -> Problem {
        let place = self.span().map(|span| format!("{}: ", span.file_and_line()));
        let problem = Problem::new(place.unwrap_or_default() + self.message());
        Problem { hint: self.hint_text().map(str::to_owned), ..problem }
    }

    pub(crate) fn related_places(&self) -> &[(Span, String)] {
        &self.related
    }

    pub(crate) fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(crate) fn hint_text(&self) -> Option<&str> {
        self.hint.as_deref()
    }

    pub(crate) fn with_severity(mut self, severity: Severity) -> Self {
        self.severity = severity;
        self
    }

    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub(crate) fn related(mut self, span: &Span, label: impl Into<String>) -> Self {
        self.related.push((span.clone(), label.into()));
        self
    }
}

/// A hash of a message's words and of where its place starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Identity(blake3::Hash);

impl Identity {
    fn of(diagnostic: &Diagnostic) -> Self {
        let place = diagnostic.span.as_ref().map(Span::file_and_offset);
        let (file, start) = place.unwrap_or_default();
        Self(blake3::hash(format!("{file}\0{start}\0{}", diagnostic.message).as_bytes()))
    }
}

/// The messages of one piece of work, in the order found. A repeat of one is dropped.
#[derive(Debug, Clone, Default)]
pub struct Diagnostics {
    /// Shared, since the preview gathers every lesson's again at each save.
    list: IndexMap<Identity, Arc<Diagnostic>>,
    faults: usize,
}

impl Diagnostics {
    /// Every message.
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.list.values().map(Arc::as_ref)
    }

    /// The highest severity among them, if there are any.
    pub fn worst(&self) -> Option<Severity> {
        self.iter().map(Diagnostic::severity).max()
    }

    pub(crate) fn push(&mut self, diagnostic: impl Into<Diagnostic>) {
        let diagnostic = diagnostic.into();
        self.insert(Identity::of(&diagnostic), Arc::new(diagnostic));
    }

    fn insert(&mut self, identity: Identity, diagnostic: Arc<Diagnostic>) {
        if let Entry::Vacant(place) = self.list.entry(identity) {
            self.faults += usize::from(diagnostic.severity > Severity::Warning);
            place.insert(diagnostic);
        }
    }

    /// Feeds `hasher` enough to tell these messages from others.
    pub(crate) fn hash_into(&self, hasher: &mut impl Hasher) {
        for (identity, diagnostic) in &self.list {
            (identity, diagnostic.span.as_ref().map(Span::range), &diagnostic.notes).hash(hasher);
        }
    }

    pub(crate) fn extend(&mut self, other: impl Into<Self>) {
        let other = other.into();
        if self.is_empty() {
            *self = other;
        } else {
            other.list.into_iter().for_each(|(identity, diagnostic)| self.insert(identity, diagnostic));
        }
    }

    /// Records the error of `result`, so that work can go on and find more.
    pub(crate) fn keep<T>(&mut self, result: Result<T, impl Into<Self>>) -> Option<T> {
        result.map_err(|error| self.extend(error)).ok()
    }

    /// Whether there is anything worse than a warning.
    pub(crate) fn fails(&self) -> bool {
        self.faults > 0
    }

    /// Whether there are so many faults that looking for more would only take time.
    pub(crate) fn is_full(&self) -> bool {
        self.faults >= 200
    }

    pub(crate) fn len(&self) -> usize {
        self.list.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// `value` if there are no messages.
    pub(crate) fn or<T>(self, value: T) -> Result<T, Self> {
        if self.is_empty() { Ok(value) } else { Err(self) }
    }

    pub(crate) fn map(self, change: impl Fn(Diagnostic) -> Diagnostic) -> Self {
        let mut changed = Self::default();
        self.list.into_values().for_each(|diagnostic| changed.push(change(Arc::unwrap_or_clone(diagnostic))));
        changed
    }
}

impl<D: Into<Diagnostic>> From<D> for Diagnostics {
    fn from(diagnostic: D) -> Self {
        let mut diagnostics = Self::default();
        diagnostics.push(diagnostic);
        diagnostics
    }
}

impl std::error::Error for Diagnostics {}
