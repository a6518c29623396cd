//! The `handlebars` crate parses a template, and its tree gives the tags and their places.
//!
//! The crate counts lines from the start of its input for every tag, which takes quadratic time. So a template with
//! many tags is given to it in stretches, each inside the blocks that are open there.

mod arguments;
mod elements;
mod faults;
mod typos;
mod view;

use std::ops::Range;

use handlebars::{Template, TemplateError, TemplateErrorReason};

use super::tag::{self, Kind, MAX_DEPTH, Tag};
use elements::Element;
use faults::Failure;
use view::View;

const FEWEST_TAGS_IN_A_STRETCH: usize = 2;
const MOST_TAGS_IN_A_STRETCH: usize = 128;

/// Every tag, in order. One that the crate can't read is [`Kind::Faulty`], and parsing goes on after it.
pub fn tags(text: &str) -> impl Iterator<Item = Tag> {
    let last_comment_end = ["--}}", "--~}}"].iter().filter_map(|end| text.rfind(end)).max().unwrap_or(0);
    let mut parser = Parser { text, from: 0, open: Vec::new(), last_comment_end, has_failed: false };
    std::iter::from_fn(move || parser.next_stretch()).flatten()
}

struct Parser<'a> {
    text: &'a str,
    from: usize,
    /// The opening tags of the blocks around `from`.
    open: Vec<Range<usize>>,
    last_comment_end: usize,
    has_failed: bool,
}

impl Parser<'_> {
    fn next_stretch(&mut self) -> Option<Vec<Tag>> {
        self.text[self.from..].find("{{")?;
        let (mut end, mut outcome) = self.parse_far_enough();
        let mut faulty = None;
        let elements = loop {
            match outcome {
                Ok(elements) => break elements,
                Err(failure) => {
                    let tag = failure.faulty_tag(self.text, self.from..end);
                    end = tag.range.start;
                    outcome = if end == self.from { Ok(Vec::new()) } else { self.parse(end) };
                    faulty = Some(tag);
                }
            }
        };
        let tags = elements::locate(self.text, self.from..end, elements);
        let mut tags: Vec<Tag> = tags.into_iter().map(|tag| typos::checked(tag, self.text)).collect();
        self.from = faulty.as_ref().map_or(end, |tag| tag.range.end);
        tags.extend(faulty);
        for index in 0..tags.len() {
            match tags[index].kind {
                Kind::Open(..) if self.open.len() == MAX_DEPTH => {
                    tags[index].kind = Kind::Faulty(tag::too_deep());
                    tags.truncate(index + 1);
                    self.from = self.text.len();
                    break;
                }
                Kind::Open(..) => self.open.push(tags[index].range.clone()),
                Kind::Close => self.open.truncate(self.open.len().saturating_sub(1)),
                // Its opening tag may be the one that was faulty, so it isn't blamed too.
                Kind::Faulty(_) if self.has_failed && faults::ends_a_branch(&self.text[tags[index].range.clone()]) => {
                    tags[index].kind = Kind::Comment;
                }
                Kind::Faulty(_) => self.has_failed = true,
                _ => {}
            }
        }
        Some(tags)
    }

    /// Parses the next stretch, and gives its end.
    ///
    /// If the stretch ends inside a raw block or a string, the crate fails only because of the cut. So after a failure
    /// we try a stretch twice as long. If that fails at the same place, the fault is really in the template.
    fn parse_far_enough(&self) -> (usize, Result<Vec<Element>, Failure>) {
        let (mut tags, mut last_failure) = (self.tags_in_stretch(), None);
        loop {
            let end = self.end_after(tags);
            match self.parse(end) {
                Err(failure) if end < self.text.len() && last_failure != Some(failure.offset) => {
                    (tags, last_failure) = (tags * 2, Some(failure.offset));
                }
                outcome => return (end, outcome),
            }
        }
    }

    /// How many tags to give the crate next. Short stretches are faster, so outside blocks one ends with its paragraph.
    /// Inside a block it is long, since each cut there takes several parses to find the missing closing tags.
    fn tags_in_stretch(&self) -> usize {
        if !self.open.is_empty() {
            return MOST_TAGS_IN_A_STRETCH;
        }
        let before_tags = self.text[self.from..].split("{{").take(MOST_TAGS_IN_A_STRETCH);
        let further = before_tags.skip(FEWEST_TAGS_IN_A_STRETCH).position(|text| text.contains("\n\n"));
        further.map_or(MOST_TAGS_IN_A_STRETCH, |further| FEWEST_TAGS_IN_A_STRETCH + further)
    }

    /// Where a stretch of this many tags ends. The end is moved out of a `{{!-- --}}` comment: the crate would take the
    /// first `}}` in the cut comment for its end, and report nothing.
    fn end_after(&self, tags: usize) -> usize {
        let rest = &self.text[self.from..];
        let mut starts = rest.match_indices("{{").map(|(at, _)| at).filter(|at| !rest[..*at].ends_with('{'));
        let Some(cut) = starts.nth(tags) else { return self.text.len() };
        let cut = rest[..cut].trim_end_matches('\\').len();
        let comment = rest[..cut].rfind("!--").filter(|at| self.from + at < self.last_comment_end);
        let comment_end = comment.and_then(|start| {
            let mut ends = rest[start..].match_indices("}}").map(|(at, _)| start + at);
            ends.find(|end| rest[..*end].trim_end_matches('~').ends_with("--"))
        });
        self.from + comment_end.map_or(cut, |end| cut.max(end + "}}".len()))
    }

    /// Parses up to `end`. The crate wants every block closed, so closing tags are added for those that go on past
    /// `end`. Its errors tell us that one more is needed, and then which name it must have.
    fn parse(&self, end: usize) -> Result<Vec<Element>, Failure> {
        let view = View::new(self.text, &self.open, self.from..end);
        let mut closers: Vec<String> = Vec::new();
        loop {
            let closing: String = closers.iter().map(|name| View::closing_tag(name)).collect();
            let error = match Template::compile(&format!("{}{closing}", view.text)) {
                Ok(template) => {
                    let mut elements = elements::flatten(&template, &view);
                    elements.truncate(elements.len().saturating_sub(closers.len()));
                    return Ok(elements.split_off(self.open.len().min(elements.len())));
                }
                Err(error) => error,
            };
            let past_end = error.pos().and_then(|(line, column)| view.past_end(line, column));
            match (error.reason(), past_end) {
                (TemplateErrorReason::MismatchingClosedHelper(name, _), Some(characters)) => {
                    let index = closing.chars().take(characters).filter(|c| *c == '{').count() / 2;
                    if closers.get(index).is_none_or(|known| known == name) {
                        return Err(Failure::new(&error, &view));
                    }
                    closers[index].clone_from(name);
                }
                (_, Some(_)) if lacks_closing_tag(&error) && closers.len() < MAX_DEPTH + MOST_TAGS_IN_A_STRETCH => {
                    closers.push(String::new());
                }
                _ => return Err(Failure::new(&error, &view)),
            }
        }
    }
}

fn lacks_closing_tag(error: &TemplateError) -> bool {
    let TemplateErrorReason::InvalidSyntax(expected) = error.reason() else { return false };
    ["helper_block_end", "partial_block_end", "decorator_block_end"].iter().any(|rule| expected.contains(rule))
}
