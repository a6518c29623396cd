//! Diagnostics as text, like a compiler's.

use std::fmt;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Diagnostic, Diagnostics, Severity, Span};

/// Past this many, messages are mostly echoes of the first ones.
const MOST_SHOWN: usize = 50;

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
        .path(source.name())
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

impl Diagnostics {
    fn render(&self, renderer: &Renderer) -> String {
        let mut shown: Vec<&Diagnostic> = self.list.iter().collect();
        if shown.len() > MOST_SHOWN {
            shown.sort_by_key(|diagnostic| std::cmp::Reverse(diagnostic.severity));
            shown.truncate(MOST_SHOWN);
        }
        let mut text: String = shown.iter().map(|diagnostic| diagnostic.render(renderer) + "\n\n").collect();
        if self.list.len() > MOST_SHOWN {
            text += &format!("… and {} more\n", self.list.len() - MOST_SHOWN);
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
