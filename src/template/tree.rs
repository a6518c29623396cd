//! Nests tags and Markdown blocks into one tree.

use std::ops::Range;

use super::blocks::{Layout, Passage};
use super::scan::{Kind, Tag};
use super::{Block, Call, Locate, Node, Prose, walk};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem};

const MAX_DEPTH: usize = 32;

enum Open {
    Block { tag: Range<usize>, call: Call, stands_alone: bool, body: Option<Vec<Node>>, is_chained: bool },
    Prose(Box<Passage>),
}

struct Builder<'a> {
    text: &'a str,
    layout: &'a Layout,
    locate: Locate<'a>,
    /// What is open, each with the nodes that came before it.
    open: Vec<(Open, Vec<Node>)>,
    nodes: Vec<Node>,
    /// How much of the text has been taken.
    taken: usize,
    /// How many starts and ends of Markdown blocks have been passed.
    edges_passed: usize,
}

pub(super) fn build(text: &str, tags: Vec<Tag>, layout: &Layout, locate: Locate<'_>) -> Result<Vec<Node>, Diagnostics> {
    let mut builder = Builder { text, layout, locate, open: Vec::new(), nodes: Vec::new(), taken: 0, edges_passed: 0 };
    for tag in tags {
        builder.advance(tag.range.start, tag.extent.start)?;
        builder.taken = builder.taken.max(tag.extent.end);
        builder.add(tag)?;
    }
    builder.advance(text.len(), text.len())?;
    match builder.open.last() {
        Some((Open::Block { tag, call, .. }, _)) => {
            let problem = Problem::new(format!("this `{}` is never closed", call.name()))
                .hint(format!("end it with {{{{/{}}}}}", call.name()));
            Err(problem.at(&locate(tag.clone())).into())
        }
        _ => Ok(builder.nodes),
    }
}

impl Builder<'_> {
    /// Takes the text before `text_end`, and opens and closes the Markdown blocks up to `position`.
    fn advance(&mut self, position: usize, text_end: usize) -> Result<(), Diagnostic> {
        while let Some(passage @ Passage { range, .. }) = self.layout.prose.get(self.edges_passed / 2) {
            let is_start = self.edges_passed.is_multiple_of(2);
            let edge = if is_start { range.start } else { range.end };
            if edge > position {
                break;
            }
            self.take_text(edge.min(text_end));
            self.edges_passed += 1;
            if is_start { self.push(Open::Prose(Box::new(passage.clone()))) } else { self.close_prose()? }
        }
        self.take_text(text_end);
        Ok(())
    }

    /// Splits it where code starts and ends.
    fn take_text(&mut self, end: usize) {
        while self.taken < end {
            let next_code = self.next_code(self.taken);
            let in_code = next_code.is_some_and(|code| code.start <= self.taken);
            let stop = next_code.map_or(end, |code| if in_code { code.end } else { code.start }).min(end);
            self.nodes.push(Node::Text { text: self.text[self.taken..stop].to_owned(), in_code });
            self.taken = stop;
        }
    }

    fn next_code(&self, position: usize) -> Option<&Range<usize>> {
        self.layout.code.get(self.layout.code.partition_point(|code| code.end <= position))
    }

    fn push(&mut self, open: Open) {
        self.open.push((open, std::mem::take(&mut self.nodes)));
    }

    fn pop(&mut self) -> Option<(Open, Vec<Node>)> {
        let (open, before) = self.open.pop()?;
        Some((open, std::mem::replace(&mut self.nodes, before)))
    }

    fn close_prose(&mut self) -> Result<(), Diagnostic> {
        match self.pop() {
            Some((Open::Prose(passage), nodes)) => {
                let Passage { range, id, container } = *passage;
                let prose = Prose {
                    id,
                    span: (self.locate)(range),
                    place: container.place,
                    container,
                    has_words: has_words(&nodes),
                    nodes,
                };
                self.nodes.push(Node::Prose(Box::new(prose)));
            }
            Some((Open::Block { tag, call, .. }, _)) => {
                let problem =
                    Problem::new(format!("this `{}` is not closed in the paragraph that it starts in", call.name()));
                return Err(problem.hint(ONE_BLOCK).at(&(self.locate)(tag)));
            }
            None => {}
        }
        Ok(())
    }

    fn add(&mut self, Tag { range, stands_alone, kind, .. }: Tag) -> Result<(), Diagnostic> {
        let span = (self.locate)(range.clone());
        let in_code = self.next_code(range.start).is_some_and(|code| code.start <= range.start);
        let mut opening = None;
        match kind {
            Kind::Comment => {}
            Kind::Verbatim(text) => self.nodes.push(Node::Text { text, in_code }),
            Kind::Inline(call) => self.nodes.push(Node::Inline { span: span.clone(), call, in_code }),
            Kind::Partial(call) => self.nodes.push(Node::Partial { span: span.clone(), call, in_code }),
            Kind::Open(call) => opening = Some((call, false)),
            Kind::Else(chained) => {
                let Some((Open::Block { body: body @ None, .. }, _)) = self.open.last_mut() else {
                    return Err(self.stray("else").at(&span));
                };
                *body = Some(std::mem::take(&mut self.nodes));
                opening = chained.map(|call| (call, true));
            }
            Kind::Close(name) => self.close_block(&name, range.end).map_err(|problem| problem.at(&span))?,
        }
        if let Some((call, is_chained)) = opening {
            if self.open.len() >= MAX_DEPTH {
                return Err(Problem::new(format!("blocks are nested past the limit of {MAX_DEPTH}"))
                    .hint("close some first")
                    .at(&span));
            }
            self.push(Open::Block { tag: range, call, stands_alone, body: None, is_chained });
        }
        Ok(())
    }

    /// Closes a block, with those that its `{{else if}}` tags opened.
    fn close_block(&mut self, name: &str, end: usize) -> Result<(), Problem> {
        loop {
            let stray = self.stray(&format!("/{name}"));
            let Some((Open::Block { tag, call, stands_alone, body, is_chained }, last)) = self.pop() else {
                return Err(stray);
            };
            if !is_chained && call.name() != name {
                return Err(Problem::new(format!("`{}` is open here, not `{name}`", call.name()))
                    .hint(format!("close it with {{{{/{}}}}}", call.name())));
            }
            let (body, otherwise) = match body {
                Some(body) => (body, Some(last)),
                None => (last, None),
            };
            self.nodes.push(Node::Block(Box::new(Block {
                span: (self.locate)(tag.start..end),
                call,
                body,
                otherwise,
                stands_alone,
            })));
            if !is_chained {
                return Ok(());
            }
        }
    }

    fn stray(&self, tag: &str) -> Problem {
        if matches!(self.open[..], [.., (Open::Block { .. }, _), (Open::Prose(..), _)]) {
            return Problem::new(format!("this {{{{{tag}}}}} is in another paragraph than its opening tag"))
                .hint(ONE_BLOCK);
        }
        Problem::new(format!("this {{{{{tag}}}}} belongs to no open block"))
            .hint("add the opening tag, or remove this one")
    }
}

const ONE_BLOCK: &str =
    "keep a block within one paragraph, list item or cell, or put each of its tags on a line of its own";

fn has_words(nodes: &[Node]) -> bool {
    let mut found = false;
    walk(nodes, &mut |node| match node {
        Node::Text { text, in_code: false } => found |= text.contains(char::is_alphanumeric),
        Node::Inline { call, .. } => found |= call.is_plural(),
        _ => {}
    });
    found
}
