//! Weaves Handlebars' blocks and Markdown's into one tree. Each must lie within the other, or apart from it.

use std::ops::Range;

use super::Locate;
use super::blocks::{Layout, Passage};
use super::call::Call;
use super::node::{Block, Node, Prose, walk};
use super::spacing::SpacedTag;
use super::tag::{self, BlockKind, Kind, MAX_DEPTH, Tag};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem};
use crate::markdown::covers;

const ONE_BLOCK: &str =
    "keep a block within one paragraph, list item or cell, or put each of its tags at the start or end of a line";

enum Open<'a> {
    Block(OpenBlock),
    Prose(&'a Passage),
}

struct OpenBlock {
    tag: Range<usize>,
    block: Box<Block>,
    has_else: bool,
    /// An `{{else if}}` opened it, so it ends with the block before it.
    is_chained: bool,
}

struct Builder<'a> {
    text: &'a str,
    layout: &'a Layout,
    locate: Locate<'a>,
    /// What is open, each with the nodes that came before it.
    open: Vec<(Open<'a>, Vec<Node>)>,
    nodes: Vec<Node>,
    /// For the next block that has words.
    notes: Vec<String>,
    /// How much of the text has been taken.
    taken: usize,
    /// How many starts and ends of Markdown blocks have been passed.
    edges_passed: usize,
}

pub fn build(text: &str, tags: Vec<SpacedTag>, layout: &Layout, locate: Locate<'_>) -> Result<Vec<Node>, Diagnostics> {
    let mut builder = Builder {
        text,
        layout,
        locate,
        open: Vec::new(),
        nodes: Vec::new(),
        notes: Vec::new(),
        taken: 0,
        edges_passed: 0,
    };
    for tag in tags {
        builder.advance(tag.tag.range.start, tag.extent.start)?;
        builder.taken = builder.taken.max(tag.extent.end);
        builder.add(tag)?;
    }
    builder.advance(text.len(), text.len())?;
    for (open, _) in builder.open.iter().rev() {
        if let Open::Block(open @ OpenBlock { is_chained: false, .. }) = open {
            let name = open.closing_name();
            let problem =
                Problem::new(format!("this `{name}` is never closed")).hint(format!("end it with {{{{/{name}}}}}"));
            return Err(problem.at(&locate(open.tag.clone())).into());
        }
    }
    Ok(builder.nodes)
}

impl OpenBlock {
    fn closing_name(&self) -> &str {
        if self.block.kind == BlockKind::Definition { "inline" } else { self.block.call.name() }
    }
}

impl<'a> Builder<'a> {
    /// Takes the text before `text_end`, and opens and closes the Markdown blocks up to `position`.
    fn advance(&mut self, position: usize, text_end: usize) -> Result<(), Diagnostic> {
        while let Some(passage) = self.layout.prose.get(self.edges_passed / 2) {
            let is_start = self.edges_passed.is_multiple_of(2);
            let edge = if is_start { passage.range.start } else { passage.range.end };
            if edge > position {
                break;
            }
            self.take_text(edge.min(text_end));
            self.edges_passed += 1;
            if is_start { self.push(Open::Prose(passage)) } else { self.close_prose()? }
        }
        self.take_text(text_end);
        Ok(())
    }

    /// Splits it where code starts and ends.
    fn take_text(&mut self, end: usize) {
        let code = &self.layout.code;
        while self.taken < end {
            let next_code = code.get(code.partition_point(|code| code.end <= self.taken));
            let in_code = next_code.is_some_and(|code| code.start <= self.taken);
            let stop = next_code.map_or(end, |code| if in_code { code.end } else { code.start }).min(end);
            self.nodes.push(Node::Text { text: self.text[self.taken..stop].to_owned(), in_code });
            self.taken = stop;
        }
    }

    fn push(&mut self, open: Open<'a>) {
        self.open.push((open, std::mem::take(&mut self.nodes)));
    }

    fn pop(&mut self) -> Option<(Open<'a>, Vec<Node>)> {
        let (open, before) = self.open.pop()?;
        Some((open, std::mem::replace(&mut self.nodes, before)))
    }

    fn close_prose(&mut self) -> Result<(), Diagnostic> {
        match self.pop() {
            Some((Open::Prose(Passage { range, id, container }), nodes)) => {
                let has_words = has_words(&nodes);
                self.nodes.push(Node::Prose(Box::new(Prose {
                    id: id.clone(),
                    span: (self.locate)(range.clone()),
                    place: container.place,
                    container: container.clone(),
                    has_words,
                    notes: if has_words { std::mem::take(&mut self.notes) } else { Vec::new() },
                    nodes,
                })));
            }
            Some((Open::Block(open), _)) => {
                let name = open.closing_name();
                let problem = Problem::new(format!("this `{name}` is not closed in the paragraph that it starts in"));
                return Err(problem.hint(ONE_BLOCK).at(&(self.locate)(open.tag)));
            }
            None => {}
        }
        Ok(())
    }

    fn add(&mut self, spaced: SpacedTag) -> Result<(), Diagnostic> {
        let SpacedTag { tag: Tag { range, kind }, stands_alone, between, .. } = spaced;
        let (span, typed) = ((self.locate)(range.clone()), &self.text[range.clone()]);
        let in_code = covers(&self.layout.code, range.start);
        let opened = |call: Call, kind: BlockKind, is_chained: bool| {
            let (span, body, otherwise) = (span.clone(), Vec::new(), None);
            let block = Block { span, kind, call, body, otherwise, stands_alone, in_code, between };
            OpenBlock { tag: range.clone(), block: Box::new(block), has_else: false, is_chained }
        };
        let outcome = match kind {
            Kind::Open(call, kind) => self.open_block(opened(call, kind, false)),
            Kind::Else(None) => self.divide_block(typed),
            Kind::Else(Some(call)) => {
                self.divide_block(typed).and_then(|()| self.open_block(opened(call, BlockKind::Helper, true)))
            }
            Kind::Close => self.close_block(typed, range.end),
            Kind::Faulty(problem) => Err(problem),
            Kind::Comment => {
                self.notes.extend(note(typed));
                return Ok(());
            }
            Kind::Verbatim(text) => {
                self.nodes.push(Node::Text { text, in_code });
                return Ok(());
            }
            Kind::Inline(call) => {
                // A listing inside `<pre>` needs no fence either.
                let in_code = in_code || (call.makes_block() && covers(&self.layout.raw_html, range.start));
                self.nodes.push(Node::Inline { span, call, in_code });
                return Ok(());
            }
            Kind::Partial(call) => {
                self.nodes.push(Node::Partial { span, call, in_code, takes_line: stands_alone });
                return Ok(());
            }
        };
        outcome.map_err(|problem| problem.at(&span))
    }

    fn open_block(&mut self, open: OpenBlock) -> Result<(), Problem> {
        if self.open.len() >= MAX_DEPTH {
            return Err(tag::too_deep());
        }
        self.push(Open::Block(open));
        Ok(())
    }

    fn divide_block(&mut self, typed: &str) -> Result<(), Problem> {
        let Some((Open::Block(open @ OpenBlock { has_else: false, .. }), _)) = self.open.last_mut() else {
            return Err(self.stray(typed));
        };
        open.block.body = std::mem::take(&mut self.nodes);
        open.has_else = true;
        Ok(())
    }

    /// Closes a block, with those that its `{{else if}}` tags opened.
    fn close_block(&mut self, typed: &str, end: usize) -> Result<(), Problem> {
        loop {
            let stray = self.stray(typed);
            let Some((Open::Block(OpenBlock { tag, mut block, has_else, is_chained }), last)) = self.pop() else {
                return Err(stray);
            };
            if has_else {
                block.otherwise = Some(last);
            } else {
                block.body = last;
            }
            if !is_chained && tag::inside(&self.text[tag.clone()]).starts_with('^') {
                let inverse = std::mem::replace(&mut block.body, block.otherwise.take().unwrap_or_default());
                block.otherwise = Some(inverse);
            }
            block.span = (self.locate)(tag.start..end);
            self.nodes.push(Node::Block(block));
            if !is_chained {
                return Ok(());
            }
        }
    }

    fn stray(&self, typed: &str) -> Problem {
        if matches!(self.open[..], [.., (Open::Block(_), _), (Open::Prose(_), _)]) {
            return Problem::new(format!("this {typed} is in another paragraph than its opening tag")).hint(ONE_BLOCK);
        }
        tag::stray(typed)
    }
}

/// What a `{{! translators: … }}` comment says, on one line.
fn note(comment: &str) -> Option<String> {
    let inside = tag::inside(comment).trim_start_matches('!');
    let (audience, note) =
        inside.strip_prefix("--").map_or(inside, |long| long.trim_end_matches('-')).split_once(':')?;
    let words: Vec<&str> = note.split_whitespace().collect();
    (audience.trim().eq_ignore_ascii_case("translators") && !words.is_empty()).then(|| words.join(" "))
}

fn has_words(nodes: &[Node]) -> bool {
    let mut found = false;
    walk(nodes, &mut |node| match node {
        Node::Text { text, in_code: false } => found |= text.contains(char::is_alphanumeric),
        Node::Inline { call, .. } => found |= call.has_forms(),
        _ => {}
    });
    found
}
