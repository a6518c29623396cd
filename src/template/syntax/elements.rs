//! The crate's tree as a row of tags, ready to be woven together with the Markdown's blocks.

use std::ops::Range;

use handlebars::Template;
use handlebars::template::{HelperTemplate, TemplateElement};

use super::arguments;
use super::view::View;
use crate::diagnostic::Problem;
use crate::template::tag::{BlockKind, Kind, Tag};

/// A tag of which only the end is known yet.
pub struct Element {
    kind: Kind,
    end: usize,
}

pub fn flatten(template: &Template, view: &View) -> Vec<Element> {
    let mut flattener = Flattener { view, elements: Vec::new(), unended: None };
    flattener.template(Some(template));
    flattener.elements
}

struct Flattener<'a> {
    view: &'a View,
    elements: Vec<Element>,
    /// The last tag, which ends where the next text starts.
    unended: Option<Kind>,
}

impl Flattener<'_> {
    fn tag(&mut self, kind: Result<Kind, Problem>) {
        self.unended = Some(kind.unwrap_or_else(Kind::Faulty));
    }

    fn template(&mut self, template: Option<&Template>) {
        let Some(template) = template else { return };
        for (element, place) in template.elements.iter().zip(&template.mapping) {
            match element {
                TemplateElement::RawString(_) => {
                    let end = self.view.offset(place.0, place.1);
                    self.elements.extend(self.unended.take().map(|kind| Element { kind, end }));
                }
                TemplateElement::Comment(_) => self.tag(Ok(Kind::Comment)),
                TemplateElement::Expression(helper) => self.tag(arguments::call(helper).map(Kind::Inline)),
                TemplateElement::HtmlExpression(helper) => {
                    self.tag(arguments::call(helper).map(|call| Kind::Inline(call.with_three_braces())));
                }
                TemplateElement::HelperBlock(helper) => {
                    self.tag(arguments::call(helper).map(|call| Kind::Open(call, BlockKind::Helper)));
                    self.branches(helper);
                    self.tag(Ok(Kind::Close));
                }
                TemplateElement::PartialExpression(partial) => self.tag(arguments::partial(partial).map(Kind::Partial)),
                TemplateElement::PartialBlock(partial) => {
                    self.tag(arguments::partial(partial).map(|call| Kind::Open(call, BlockKind::Partial)));
                    self.template(partial.template.as_ref());
                    self.tag(Ok(Kind::Close));
                }
                TemplateElement::DecoratorBlock(decorator) => {
                    self.tag(arguments::definition(decorator).map(|call| Kind::Open(call, BlockKind::Definition)));
                    self.template(decorator.template.as_ref());
                    self.tag(Ok(Kind::Close));
                }
                _ => self.tag(Err(arguments::unknown_decorator())),
            }
        }
    }

    fn branches(&mut self, mut helper: &HelperTemplate) {
        loop {
            self.template(helper.template.as_ref());
            let Some(inverse) = &helper.inverse else { return };
            // Only `{{else if …}}` gives a branch with no text in it.
            let [TemplateElement::HelperBlock(chained)] = &inverse.elements[..] else {
                self.tag(Ok(Kind::Else(None)));
                return self.template(Some(inverse));
            };
            self.tag(arguments::call(chained).map(|call| Kind::Else(Some(call))));
            helper = chained;
        }
    }
}

/// Finds where each tag starts. Only plain text lies between the end of one tag and the start of the next, so that
/// start is the first `{{` that isn't escaped.
pub fn locate(text: &str, stretch: Range<usize>, elements: Vec<Element>) -> Vec<Tag> {
    let (mut tags, mut from) = (Vec::new(), stretch.start);
    let mut elements = elements.into_iter();
    while let Some(Element { kind, end }) = elements.next() {
        let start = escapes_until_tag(text, from..end, &mut tags);
        let raw_end = text[start..].starts_with("{{{{").then(|| elements.next()).flatten().map(|closing| closing.end);
        tags.push(match raw_end {
            Some(raw_end) => Tag { range: start..raw_end, kind: raw_block(text, &kind, start..end, raw_end) },
            None => Tag { range: start..end, kind },
        });
        from = raw_end.unwrap_or(end);
    }
    escapes_until_tag(text, from..stretch.end, &mut tags);
    tags
}

pub fn is_escaped(text: &str, braces: usize) -> bool {
    text[..braces].ends_with('\\') && !text[..braces].ends_with("\\\\")
}

fn escapes_until_tag(text: &str, range: Range<usize>, tags: &mut Vec<Tag>) -> usize {
    for at in text[range.clone()].match_indices("{{").map(|(at, _)| range.start + at) {
        if !is_escaped(text, at) {
            return at;
        }
        tags.push(Tag { range: at - 1..at + 2, kind: Kind::Verbatim("{{".to_owned()) });
    }
    range.end
}

fn raw_block(text: &str, kind: &Kind, opening: Range<usize>, end: usize) -> Kind {
    if !matches!(kind, Kind::Open(call, _) if call.name() == "raw") {
        return Kind::Faulty(Problem::new("the only raw block is `raw`").hint("write {{{{raw}}}}…{{{{/raw}}}}"));
    }
    let content = &text[opening.end..end];
    let content = &content[..content.rfind("{{{{").unwrap_or(content.len())];
    // Tags on lines of their own leave no empty lines, and their own indentation stands for the content's.
    let (before, after) = (&text[..opening.start], &text[end..]);
    let indentation = &before[before.trim_end_matches([' ', '\t']).len()..];
    let opens_line = before.len() == indentation.len() || before[..before.len() - indentation.len()].ends_with('\n');
    let lines = content.strip_prefix('\n').and_then(|lines| lines.trim_end_matches([' ', '\t']).strip_suffix('\n'));
    match lines.filter(|_| opens_line && (after.is_empty() || after.starts_with('\n'))) {
        Some(lines) => Kind::Verbatim(lines.strip_prefix(indentation).unwrap_or(lines).to_owned()),
        None => Kind::Verbatim(content.to_owned()),
    }
}
