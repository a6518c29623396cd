//! The panel that says what the last build found: false sentences first, then errors, then warnings.

use serde_json::{Value, json};

use super::snapshot::Snapshot;
use crate::course::layout::{experiment_of, template_of};
use crate::diagnostic::{Diagnostic, Diagnostics, Severity, Span};
use crate::lesson::Document;
use crate::lesson::document::{Evidence, GuardedText};
use crate::maps::HashSet;
use crate::publish::site::links::Links;

const MOST_LISTED: usize = 50;
const LONGEST_QUOTE: usize = 200;

/// The lesson whose page the panel is on.
#[derive(Clone, Copy)]
pub struct Here<'a> {
    pub name: &'a str,
    pub document: Option<&'a Document>,
    /// Those found in making its page.
    pub warnings: &'a [Diagnostic],
}

pub fn counted(count: usize, one: &str, several: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}

/// What `panel.hbs` reads. Nothing, if the build had nothing to say.
pub fn panel(snapshot: &Snapshot, here: Option<Here<'_>>, links: &Links<'_>) -> Option<Value> {
    let name = here.map(|here| here.name);
    let is_outdated = name.and_then(|name| snapshot.shown.get(name)).is_some_and(|shown| shown.is_outdated);
    let document = here.and_then(|here| here.document).filter(|_| !is_outdated);
    let false_here = document.map(false_sentences).unwrap_or_default();
    let mut elsewhere = false_lessons(snapshot);
    let messages = other_messages(snapshot, here, &elsewhere);
    elsewhere.retain(|lesson| Some(lesson.name) != name);
    let (errors, warnings) = messages.split_at(messages.partition_point(|m| m.severity() > Severity::Warning));

    let counts = [
        (false_here.len(), "sentence is false", "sentences are false"),
        (errors.len(), "error", "errors"),
        (elsewhere.len(), "other lesson has a false sentence", "other lessons have false sentences"),
        (warnings.len(), "warning", "warnings"),
    ];
    let total: usize = counts.iter().map(|(count, ..)| count).sum();
    if total == 0 {
        return None;
    }
    let counts = counts.into_iter().filter(|(count, ..)| *count > 0);
    let summary: Vec<String> = counts.map(|(count, one, several)| counted(count, one, several)).collect();

    // This lesson's false sentences are all listed, and the other lists share the room.
    let mut room = MOST_LISTED;
    let listed_errors = take_room(errors, &mut room);
    let listed_lessons = take_room(&elsewhere, &mut room);
    let listed_warnings = take_room(warnings, &mut room);
    Some(json!({
        "summary": summary.join(" · "),
        "has_only_warnings": total == warnings.len(),
        "is_open": !errors.is_empty() || !false_here.is_empty(),
        "is_outdated": is_outdated,
        "false_sentences": false_here.iter().copied().map(false_sentence).collect::<Value>(),
        "errors": listed_errors.iter().copied().map(message).collect::<Value>(),
        "false_lessons": listed_lessons.iter().map(|lesson| lesson.item(links)).collect::<Value>(),
        "warnings": listed_warnings.iter().copied().map(message).collect::<Value>(),
        "unlisted": (total - false_here.len()).saturating_sub(MOST_LISTED),
    }))
}

/// As many of the first items as there is room for.
fn take_room<'a, T>(items: &'a [T], room: &mut usize) -> &'a [T] {
    let count = items.len().min(*room);
    *room -= count;
    &items[..count]
}

/// A lesson with false sentences, in the language that it is written in.
struct FalseLesson<'a> {
    name: &'a str,
    language: &'a str,
    title: &'a str,
    sentences: Vec<&'a GuardedText>,
}

impl FalseLesson<'_> {
    fn item(&self, links: &Links<'_>) -> Value {
        json!({
            "count": counted(self.sentences.len(), "sentence is false", "sentences are false"),
            "title": self.title,
            "href": links.page(self.language, Some(self.name)),
        })
    }
}

fn false_lessons(snapshot: &Snapshot) -> Vec<FalseLesson<'_>> {
    let mut lessons = Vec::new();
    for (name, shown) in snapshot.shown.iter().filter(|(_, shown)| !shown.built.is_sound && !shown.is_outdated) {
        let (Some(lesson), Some(original)) = (&shown.built.lesson, shown.built.original()) else { continue };
        let (title, sentences) = (original.summary.title.as_deref().unwrap_or(name), false_sentences(original));
        if !sentences.is_empty() {
            lessons.push(FalseLesson { name, language: lesson.locale.tag(), title, sentences });
        }
    }
    lessons
}

/// Errors before warnings, and this lesson's first. Those about false sentences would only repeat the list of them.
fn other_messages<'a>(
    snapshot: &'a Snapshot,
    here: Option<Here<'a>>,
    listed: &[FalseLesson<'_>],
) -> Vec<&'a Diagnostic> {
    let listed: HashSet<_> =
        listed.iter().flat_map(|lesson| &lesson.sentences).map(|guard| start_of(&guard.span)).collect();
    let mut messages: Vec<&Diagnostic> = snapshot.diagnostics.iter().flat_map(Diagnostics::iter).collect();
    messages.retain(|message| {
        message.severity() != Severity::Failure || message.span().is_none_or(|span| !listed.contains(&start_of(span)))
    });

    // A lesson's own messages are those in its two files, and those that it gave in partials and catalogs.
    let (mut own_files, mut own_places) = (Vec::new(), HashSet::default());
    if let Some(Here { name, warnings, .. }) = here {
        messages.extend(warnings);
        own_files = vec![template_of(name), experiment_of(name)];
        let own = snapshot.own_diagnostics(name).chain(warnings);
        own_places = own.filter_map(Diagnostic::span).map(start_of).collect();
    }
    let is_own =
        |span: &Span| own_files.iter().any(|file| file == span.source().name()) || own_places.contains(&start_of(span));
    messages
        .sort_by_cached_key(|message| (message.severity() == Severity::Warning, !message.span().is_some_and(is_own)));
    messages
}

fn false_sentences(document: &Document) -> Vec<&GuardedText> {
    document.guards.iter().filter(|guard| guard.is_false()).collect()
}

fn start_of(span: &Span) -> (&str, usize) {
    (span.source().name(), span.range().start)
}

fn place(span: &Span) -> String {
    format!("{}:{}", span.source().name(), span.line())
}

fn false_sentence(guard: &GuardedText) -> Value {
    json!({
        "id": guard.id,
        "claim": guard.claim,
        "place": place(&guard.span),
        "evidence": guard.evidence.iter().map(fact).collect::<Value>(),
        "formula": guard.formula,
    })
}

fn fact(evidence: &Evidence) -> Value {
    let row: Vec<String> = evidence.row.iter().map(|setting| format!("{} {}", setting.label, setting.text)).collect();
    json!({ "label": evidence.label, "row": row.join(", "), "text": evidence.text, "spelling": evidence.spelling })
}

/// Messages put names in backticks.
fn with_code(text: &str) -> Value {
    text.split('`').enumerate().map(|(index, part)| json!({ "text": part, "is_code": index % 2 == 1 })).collect()
}

fn message(diagnostic: &Diagnostic) -> Value {
    let related =
        diagnostic.related_places().iter().map(|(span, label)| json!({ "label": label, "quote": quote(span) }));
    let hints = diagnostic.notes().iter().map(String::as_str).chain(diagnostic.hint_text());
    json!({
        "is_warning": diagnostic.severity() == Severity::Warning,
        "text": with_code(diagnostic.message()),
        "quote": diagnostic.span().map(quote),
        "related": related.collect::<Value>(),
        "hints": hints.map(with_code).collect::<Value>(),
    })
}

/// The span's place and its first line, with the span marked.
fn quote(span: &Span) -> Value {
    let (text, line, range) = (span.source().text(), span.source().line_range(span.line()), span.range());
    let end = range.end.clamp(range.start, line.end.max(range.start));
    let from = text.ceil_char_boundary(line.start.max(range.start.saturating_sub(LONGEST_QUOTE)));
    let end = text.floor_char_boundary(end.min(range.start + LONGEST_QUOTE));
    let to = text.floor_char_boundary(line.end.min(end + LONGEST_QUOTE)).max(end);
    let [before, marked, after] = [from..range.start, range.start..end, end..to].map(|part| &text[part]);
    json!({ "place": place(span), "before": before, "marked": marked, "after": after })
}
