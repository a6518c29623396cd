//! The panel that says what the last build found: false sentences first, then errors, then warnings.

use std::collections::HashSet;

use super::snapshot::Snapshot;
use crate::course::layout::{experiment_of, template_of};
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::lesson::Document;
use crate::lesson::document::{Evidence, GuardedText};
use crate::publish::site::html::{attribute, escape};
use crate::publish::site::links::Links;
use crate::publish::site::text::is_false;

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

/// Nothing, if the build had nothing to say.
pub fn panel(snapshot: &Snapshot, here: Option<Here<'_>>, links: &Links<'_>) -> String {
    let Some(diagnostics) = &snapshot.diagnostics else { return String::new() };
    let name = here.as_ref().map(|here| here.name);
    let document = here.and_then(|here| here.document);
    let shown = name.and_then(|name| snapshot.shown.get(name));
    let is_outdated = shown.is_some_and(|shown| shown.is_outdated);

    let false_here: Vec<&GuardedText> = document.filter(|_| !is_outdated).map(false_sentences).unwrap_or_default();
    let mut items: Vec<String> = false_here.iter().map(|guard| false_sentence(guard)).collect();
    let mut counts = Vec::new();
    if !false_here.is_empty() {
        counts.push(counted(false_here.len(), "sentence is false", "sentences are false"));
    }

    // A false sentence is listed in the lesson's own words, so its message would only repeat it.
    let mut told = HashSet::new();
    let mut elsewhere = Vec::new();
    for (other, shown) in snapshot.shown.iter().filter(|(_, shown)| !shown.built.is_sound && !shown.is_outdated) {
        let (Some(lesson), Some(original)) = (&shown.built.lesson, shown.built.original()) else { continue };
        let guards = false_sentences(original);
        told.extend(guards.iter().map(|guard| start_of(&guard.span)));
        if !guards.is_empty() && Some(other.as_str()) != name {
            let href = attribute("href", &links.page(lesson.locale.tag(), Some(other)));
            let title = escape(original.summary.title.as_deref().unwrap_or(other));
            let count = counted(guards.len(), "sentence is false", "sentences are false");
            elsewhere.push(format!("<li class=\"error\"><p>{count} in <a{href}><bdi>{title}</bdi></a></p></li>"));
        }
    }
    let is_told = |message: &Diagnostic| {
        message.severity() == Severity::Failure && message.span().is_some_and(|span| told.contains(&start_of(span)))
    };
    let mut messages: Vec<&Diagnostic> = diagnostics.iter().filter(|message| !is_told(message)).collect();
    messages.extend(here.iter().flat_map(|here| here.warnings));

    let own_files: Vec<String> = name.iter().flat_map(|name| [template_of(name), experiment_of(name)]).collect();
    let own_messages = shown.iter().flat_map(|shown| shown.built.diagnostics.iter());
    let own_places: HashSet<_> = own_messages.filter_map(|message| Some(start_of(message.span()?))).collect();
    let is_own =
        |span: &Span| own_files.iter().any(|file| file == span.source().name()) || own_places.contains(&start_of(span));
    messages.sort_by_key(|message| (message.severity() == Severity::Warning, !message.span().is_some_and(is_own)));
    let (errors, warnings) = messages.split_at(messages.partition_point(|m| m.severity() > Severity::Warning));

    if !errors.is_empty() {
        counts.push(counted(errors.len(), "error", "errors"));
    }
    if !elsewhere.is_empty() {
        counts.push(counted(
            elsewhere.len(),
            "other lesson has a false sentence",
            "other lessons have false sentences",
        ));
    }
    let class = if counts.is_empty() { "warned" } else { "failed" };
    if !warnings.is_empty() {
        counts.push(counted(warnings.len(), "warning", "warnings"));
    }
    if counts.is_empty() {
        return String::new();
    }

    let total = items.len() + messages.len() + elsewhere.len();
    let others = errors.iter().map(|error| message(error)).chain(elsewhere).chain(warnings.iter().map(|w| message(w)));
    items.extend(others.take(MOST_LISTED));
    if total > items.len() {
        items.push(format!("<li><p>… and {} more</p></li>", total - items.len()));
    }
    let state = match () {
        () if is_outdated => "<p>This is the last version of the lesson that could be built.</p>",
        () if !false_here.is_empty() => {
            "<p>This is the new lesson. It stays out of output/ while a sentence is false.</p>"
        }
        () => "",
    };
    let open = if errors.is_empty() && false_here.is_empty() { "" } else { " open" };
    format!(
        "<details id=\"messages\" class=\"messages {class}\" data-part=\"messages\"{open}>\
         <summary>{}</summary><div tabindex=\"0\">{state}<ol>{}</ol></div></details>",
        counts.join(" · "),
        items.concat()
    )
}

fn false_sentences(document: &Document) -> Vec<&GuardedText> {
    document.guards.iter().filter(|guard| is_false(guard)).collect()
}

fn start_of(span: &Span) -> (&str, usize) {
    (span.source().name(), span.range().start)
}

fn place(span: &Span) -> String {
    format!("<span class=\"place\">{}:{}</span>", escape(span.source().name()), span.line())
}

/// The script adds the sentence itself, from the page.
fn false_sentence(guard: &GuardedText) -> String {
    let facts: String = guard.evidence.iter().map(fact).collect();
    format!(
        "<li class=\"error\" data-sentence=\"{}\"><p>the claim <code>{}</code> is false {}</p>\
         <ul>{facts}</ul><p class=\"hint\">It needs <code>{}</code></p></li>",
        escape(&guard.id),
        escape(&guard.claim),
        place(&guard.span),
        escape(&guard.formula),
    )
}

fn fact(evidence: &Evidence) -> String {
    let row: Vec<String> = evidence.row.iter().map(|setting| format!("{} {}", setting.label, setting.text)).collect();
    let row = if row.is_empty() { String::new() } else { format!(" ({})", row.join(", ")) };
    format!("<li><bdi>{}{}</bdi>: <b>{}</b></li>", escape(&evidence.label), escape(&row), escape(&evidence.text))
}

fn message(diagnostic: &Diagnostic) -> String {
    let class = if diagnostic.severity() == Severity::Warning { "warning" } else { "error" };
    let at = diagnostic.span().map(place).unwrap_or_default();
    let mut html = format!("<li class=\"{class}\"><p>{} {at}</p>", escape(diagnostic.message()));
    html.extend(diagnostic.span().map(quote));
    for (span, label) in diagnostic.related_places() {
        html += &format!("<p class=\"hint\">{} {}</p>{}", escape(label), place(span), quote(span));
    }
    for line in diagnostic.notes().iter().map(String::as_str).chain(diagnostic.hint_text()) {
        html += &format!("<p class=\"hint\">{}</p>", escape(line));
    }
    html + "</li>"
}

/// The span's first line, with the span marked.
fn quote(span: &Span) -> String {
    let (text, line, range) = (span.source().text(), span.source().line_range(span.line()), span.range());
    let end = range.end.clamp(range.start, line.end.max(range.start));
    let from = text.ceil_char_boundary(line.start.max(range.start.saturating_sub(LONGEST_QUOTE)));
    let end = text.floor_char_boundary(end.min(range.start + LONGEST_QUOTE));
    let to = text.floor_char_boundary(line.end.min(end + LONGEST_QUOTE)).max(end);
    let [before, marked, after] = [from..range.start, range.start..end, end..to].map(|part| escape(&text[part]));
    format!("<pre>{before}<mark>{marked}</mark>{after}</pre>")
}
