//! Diagnostics as text, like a compiler's.

use std::fmt;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use super::grouping::{self, Like};
use super::{Diagnostic, Diagnostics, Severity, Span, native};

/// Of the messages that are only counted.
const MOST_PLACES: usize = 50;

fn snippet<'a>(span: &'a Span, kind: AnnotationKind, label: Option<&'a str>) -> Snippet<'a, Annotation<'a>> {
    let source = span.source();
    let range = span.range();
    // Only the lines concerned are handed over, so that a message costs the same in a file of any size.
    let first_line = span.line();
    let start = source.line_range(first_line).start;
    let end = source.line_range(source.line_of(range.end.saturating_sub(1).max(range.start))).end;
    let marked = range.start - start..range.end.min(end) - start;
    Snippet::source(&source.text()[start..end])
        .line_start(first_line)
        .path(native(source.name()))
        .annotation(kind.span(marked).label(label))
}

impl Diagnostic {
    fn render(&self, renderer: &Renderer) -> String {
        let level = if self.severity == Severity::Warning { Level::WARNING } else { Level::ERROR };
        let group = Group::with_title(level.primary_title(&*self.message))
            .elements(self.span.iter().map(|span| snippet(span, AnnotationKind::Primary, None)))
            .elements(self.related.iter().map(|(span, label)| snippet(span, AnnotationKind::Context, Some(label))))
            .elements(self.notes.iter().map(|note| Level::NOTE.message(without_controls(note))))
            .elements(self.hint.iter().map(|hint| Level::HELP.message(without_controls(hint))));
        renderer.render(&[group])
    }
}

/// Notes quote users' text and programs' output, which must not steer the terminal.
fn without_controls(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

/// Such as `, at de.po:12, 40; fr.po:7`.
fn places(diagnostics: &[&Diagnostic]) -> String {
    let spans: Vec<&Span> = diagnostics.iter().filter_map(|diagnostic| diagnostic.span.as_ref()).collect();
    let mut text = String::new();
    for in_file in spans[..spans.len().min(MOST_PLACES)].chunk_by(|a, b| a.source().name() == b.source().name()) {
        let lines: Vec<String> = in_file.iter().map(|span| span.line().to_string()).collect();
        let joint = if text.is_empty() { ", at" } else { ";" };
        text += &format!("{joint} {}:{}", without_controls(&native(in_file[0].source().name())), lines.join(", "));
    }
    if spans.len() > MOST_PLACES { text + ", …" } else { text }
}

impl Diagnostics {
    fn render(&self, renderer: &Renderer) -> String {
        let mut text = String::new();
        let mut left = self.list.len();
        for Like { shown, others } in grouping::to_show(self) {
            text.extend(shown.iter().map(|diagnostic| diagnostic.render(renderer) + "\n\n"));
            if !others.is_empty() {
                text += &format!("… and {} more like it{}\n\n", others.len(), places(&others));
            }
            left -= shown.len() + others.len();
        }
        if left > 0 {
            text += &format!("… and {left} more\n");
        }
        text
    }

    /// The text with terminal colours.
    pub(crate) fn styled(&self) -> String {
        self.render(&Renderer::styled())
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}
