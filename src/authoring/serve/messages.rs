//! The panel that says what the last build found: false and held sentences first, then errors, then warnings.

use serde_json::{Value, json};

use super::snapshot::Snapshot;
use super::words::Words;
use crate::course::layout::{experiment_of, template_of};
use crate::diagnostic::{Diagnostic, Diagnostics, Severity, Span};
use crate::lesson::Document;
use crate::lesson::document::{Evidence, GuardedText};
use crate::locale::Locale;
use crate::maps::HashSet;
use crate::publish::site::links::Links;
use crate::statements::{Held, Shift};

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

/// What `panel.hbs` reads, for a page in this language. Nothing, if the build had nothing to say.
pub fn panel(snapshot: &Snapshot, here: Option<Here<'_>>, links: &Links<'_>, locale: Option<&Locale>) -> Option<Value> {
    let words = Words::new(locale);
    let name = here.map(|here| here.name);
    let is_outdated = name.is_some_and(|name| snapshot.is_outdated(name, locale.map_or("", Locale::tag)));
    let mut elsewhere = stopped_lessons(snapshot);
    let messages = other_messages(snapshot, here, &elsewhere);
    let (errors, warnings) = messages.split_at(messages.partition_point(|m| m.severity() > Severity::Warning));
    let document = here.and_then(|here| here.document).filter(|_| !is_outdated);
    let false_here = document.map(false_sentences).unwrap_or_default();
    let held_here = elsewhere.iter().find(|lesson| Some(lesson.name) == name).map_or(&[][..], |lesson| lesson.held);
    elsewhere.retain(|lesson| Some(lesson.name) != name);

    let mut summary = count_sentences(&false_here, held_here, &words);
    let is_open = !(summary.is_empty() && errors.is_empty());
    for (kind, count) in [("errors", errors.len()), ("other_lessons", elsewhere.len()), ("warnings", warnings.len())] {
        summary.extend((count > 0).then(|| words.counted(kind, count)));
    }
    if summary.is_empty() {
        return None;
    }

    // This lesson's sentences are all listed, and the other lists share the room.
    let mut room = MOST_LISTED;
    let listed_errors = take_room(errors, &mut room);
    let listed_lessons = take_room(&elsewhere, &mut room);
    let listed_warnings = take_room(warnings, &mut room);
    let unlisted = (messages.len() + elsewhere.len()).saturating_sub(MOST_LISTED);
    Some(json!({
        "summary": summary.join(" · "),
        "has_only_warnings": !is_open && elsewhere.is_empty(),
        "is_open": is_open,
        "is_outdated": is_outdated,
        "faults": fault_ids(snapshot).join(" "),
        "false_sentences": false_here.iter().copied().map(false_sentence).collect::<Value>(),
        "held_sentences": held_here.iter().map(|held| held_sentence(held, locale)).collect::<Value>(),
        "errors": listed_errors.iter().copied().map(message).collect::<Value>(),
        "other_lessons": listed_lessons.iter().map(|lesson| lesson.item(links, &words)).collect::<Value>(),
        "warnings": listed_warnings.iter().copied().map(message).collect::<Value>(),
        "unlisted": (unlisted > 0).then(|| words.counted("unlisted", unlisted)),
    }))
}

/// Messages for a place on the page that isn't the panel.
pub fn as_text(diagnostics: &Diagnostics) -> String {
    let mut lines = Vec::new();
    for diagnostic in diagnostics.iter() {
        let place = diagnostic.span().map(|span| format!("{}: ", span.file_and_line())).unwrap_or_default();
        lines.push(place + diagnostic.message());
        lines.extend(diagnostic.hint_text().map(str::to_owned));
    }
    lines.join("\n")
}

/// An id for each fault, by which a closed panel knows to open for a new one. It has no line number in it, so an edit
/// elsewhere in the file doesn't change it.
fn fault_ids(snapshot: &Snapshot) -> Vec<String> {
    let id = |fault: &Diagnostic| {
        let place = fault.span().map(|span| (span.source().name(), span.text()));
        blake3::hash(format!("{place:?}{}", fault.message()).as_bytes()).to_hex()[..8].to_owned()
    };
    let messages = snapshot.diagnostics.iter().flat_map(Diagnostics::iter);
    messages.filter(|message| message.severity() > Severity::Warning).map(id).collect()
}

fn count_sentences(false_ones: &[&GuardedText], held: &[Held], words: &Words) -> Vec<String> {
    let held_sentences = held.iter().filter(|held| !held.is_whole_lesson()).count();
    let counts = [("false", false_ones.len()), ("held", held_sentences)].into_iter().filter(|(_, count)| *count > 0);
    let whole = (held_sentences < held.len()).then(|| words.get("lesson_held").to_owned());
    counts.map(|(kind, count)| words.counted(kind, count)).chain(whole).collect()
}

/// As many of the first items as there is room for.
fn take_room<'a, T>(items: &'a [T], room: &mut usize) -> &'a [T] {
    let count = items.len().min(*room);
    *room -= count;
    &items[..count]
}

/// A lesson with false or held sentences, in the language that it is written in.
struct StoppedLesson<'a> {
    name: &'a str,
    language: &'a str,
    title: &'a str,
    false_ones: Vec<&'a GuardedText>,
    held: &'a [Held],
}

impl StoppedLesson<'_> {
    fn item(&self, links: &Links<'_>, words: &Words) -> Value {
        json!({
            "counts": count_sentences(&self.false_ones, self.held, words).join(" · "),
            "title": self.title,
            "href": links.page(self.language, Some(self.name)),
        })
    }

    fn spans(&self) -> impl Iterator<Item = &Span> {
        self.false_ones.iter().map(|guard| &guard.span).chain(self.held.iter().map(|held| &held.span))
    }
}

fn stopped_lessons(snapshot: &Snapshot) -> Vec<StoppedLesson<'_>> {
    let mut lessons = Vec::new();
    for (name, shown) in snapshot.shown.iter().filter(|(_, shown)| !shown.built.is_publishable && !shown.is_outdated) {
        let (Some(lesson), Some(original)) = (&shown.built.lesson, shown.built.original()) else { continue };
        let (false_ones, held) = (false_sentences(original), &shown.built.verdict.held);
        if !(false_ones.is_empty() && held.is_empty()) {
            let title = original.summary.title.as_deref().unwrap_or(name);
            lessons.push(StoppedLesson { name, language: lesson.locale.tag(), title, false_ones, held });
        }
    }
    lessons
}

/// Errors before warnings, and this lesson's first. Those about false and held sentences would only repeat their list.
fn other_messages<'a>(
    snapshot: &'a Snapshot,
    here: Option<Here<'a>>,
    listed: &[StoppedLesson<'_>],
) -> Vec<&'a Diagnostic> {
    let listed: HashSet<_> = listed.iter().flat_map(StoppedLesson::spans).map(Span::file_and_offset).collect();
    let mut messages: Vec<&Diagnostic> = snapshot.diagnostics.iter().flat_map(Diagnostics::iter).collect();
    messages.retain(|message| {
        message.severity() != Severity::Failure
            || message.span().is_none_or(|span| !listed.contains(&span.file_and_offset()))
    });

    // A lesson's own messages are those in its two files, and those that it gave in partials and catalogs.
    let (mut own_files, mut own_places) = (Vec::new(), HashSet::default());
    if let Some(Here { name, warnings, .. }) = here {
        messages.extend(warnings);
        own_files = vec![template_of(name), experiment_of(name)];
        let own = snapshot.own_diagnostics(name).chain(warnings);
        own_places = own.filter_map(Diagnostic::span).map(Span::file_and_offset).collect();
    }
    let is_own = |span: &Span| {
        own_files.iter().any(|file| file == span.source().name()) || own_places.contains(&span.file_and_offset())
    };
    messages
        .sort_by_cached_key(|message| (message.severity() == Severity::Warning, !message.span().is_some_and(is_own)));
    messages
}

fn false_sentences(document: &Document) -> Vec<&GuardedText> {
    document.guards.iter().filter(|guard| guard.is_false()).collect()
}

fn false_sentence(guard: &GuardedText) -> Value {
    json!({
        "id": guard.id,
        "claim": guard.claim,
        "place": guard.span.file_and_line(),
        "evidence": guard.evidence.iter().map(fact).collect::<Value>(),
        "formula": guard.formula,
    })
}

fn held_sentence(held: &Held, locale: Option<&Locale>) -> Value {
    let shift = |Shift { label, then, now }: &Shift| json!({ "label": label, "then": then, "now": now });
    let reasons = held.reasons.iter().map(|reason| {
        json!({ "summary": with_code(&reason.summary(locale)), "shifts": reason.shifts.iter().map(shift).collect::<Value>() })
    });
    json!({
        "id": held.id,
        "place": held.span.file_and_line(),
        "text": held.text,
        "before": Some(&held.before).filter(|before| **before != held.text),
        "is_whole_lesson": held.is_whole_lesson(),
        "reasons": reasons.collect::<Value>(),
    })
}

fn fact(evidence: &Evidence) -> Value {
    let row: Vec<String> = evidence.row.iter().map(ToString::to_string).collect();
    json!({ "label": evidence.label, "row": row.join(", "), "text": evidence.text, "spelling": evidence.spelling })
}

/// Messages put names in backticks.
pub fn with_code(text: &str) -> Value {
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
    json!({ "place": span.file_and_line(), "before": before, "marked": marked, "after": after })
}
