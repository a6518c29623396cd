//! Gives each construct that was masked from the parser its node.

use std::ops::Range;

use super::{Builder, DEEPEST, Open, read};
use crate::markdown::dialects::{Marker, Meaning};
use crate::markdown::ranges::without;
use crate::markdown::stand_ins::{Construct, StandIn};
use crate::markdown::tree::{Kind, LinkForm, Node, Target};
use crate::markdown::{escape, lines};

/// Put before a title, it keeps that from being read as a list or a heading.
const LEAD: &str = "x ";

impl Builder<'_> {
    /// Text as it was typed, with each stand-in in it turned into what it stands for.
    pub(super) fn add_text(&mut self, range: Range<usize>) {
        let mut start = range.start;
        for stand_in in overlapping(self.stand_ins, &range) {
            self.add_plain_text(start..stand_in.range.start);
            self.add_stand_in(stand_in);
            start = stand_in.range.end;
        }
        self.add_plain_text(start..range.end);
    }

    /// The parser gives text in pieces, which are joined.
    fn add_plain_text(&mut self, range: Range<usize>) {
        match self.innermost().children.last_mut() {
            _ if range.is_empty() => {}
            Some(last) if last.kind == Kind::Text && last.range.end == range.start => last.range.end = range.end,
            _ => self.add(Node::new(Kind::Text, range)),
        }
    }

    fn add_stand_in(&mut self, StandIn { range, construct }: &StandIn) {
        let typed = &self.source[range.clone()];
        match construct {
            Construct::Comment | Construct::Bracket => {}
            Construct::Formula => {
                let tex = self.text_of(&self.lines(range.start + 2..range.end - 2));
                self.add(Node::new(Kind::Math { tex, is_display: typed.starts_with("\\[") }, range.clone()));
            }
            Construct::Attributes(attributes) => {
                if let Some(Node { kind: Kind::Picture(target), .. }) = self.innermost().children.last_mut() {
                    target.attributes = attributes.clone();
                }
            }
            Construct::Address(scheme) => {
                let address = escape::undo(typed);
                let target =
                    Target { destination: format!("{scheme}{address}"), form: LinkForm::Bare, ..Target::default() };
                let words =
                    Node::new(if address == typed { Kind::Text } else { Kind::Decoded(address) }, range.clone());
                self.add(Node { kind: Kind::Link(Box::new(target)), range: range.clone(), children: vec![words] });
            }
            Construct::FootnoteReference => {
                let label = typed[2..typed.len() - 1].to_lowercase();
                self.add(Node::new(Kind::FootnoteReference(label), range.clone()));
            }
        }
    }

    pub(super) fn add_marker(&mut self, marker: &Marker) {
        let range = marker.range.clone();
        let has_room = self.open.len() <= DEEPEST;
        let around = self.innermost();
        let opens =
            |kind: Kind| has_room && around.kind == kind && around.children.is_empty() && !around.range.is_empty();
        match &marker.meaning {
            Meaning::Admonition(callout) if opens(Kind::Item) => around.kind = Kind::Callout(*callout),
            Meaning::Alert(callout) if opens(Kind::Quote) => around.kind = Kind::Callout(*callout),
            Meaning::Opening(callout) if has_room => {
                self.open.push(Open { node: Node::new(Kind::Callout(*callout), range), is_fenced: true });
            }
            Meaning::Closing if self.open.last().is_some_and(|open| open.is_fenced) => {
                self.innermost().range.end = range.end;
                return self.close();
            }
            Meaning::Closing | Meaning::Setting => return,
            Meaning::Comment => return self.shared.comments.push(range),
            Meaning::Code(language) => {
                let lines = lines::without_margin(self.source, range.clone());
                let lines = lines[1..lines.len() - 1].to_vec();
                return match language.as_str() {
                    "math" => self.add(Node::new(Kind::Formula(self.text_of(&lines)), range)),
                    _ => {
                        self.add_with_lines(Kind::CodeBlock { info: language.clone(), has_fences: false }, range, lines)
                    }
                };
            }
            _ => return self.add_with_lines(Kind::Paragraph, range.clone(), vec![range]),
        }
        if let Some(title) = marker.title.clone() {
            self.add_sentence(Kind::Title, title);
        }
    }

    /// A block that starts with `$$` or `\[`. A label such as `{#eq-hits}` after it is left out.
    pub(super) fn add_formula(&mut self, range: Range<usize>) {
        let typed = &self.source[range.clone()];
        let closing = if typed.starts_with('$') { "$$" } else { "\\]" };
        let end = typed[2..].find(closing).map_or(range.end, |length| range.start + 2 + length);
        let tex = self.text_of(&self.lines(range.start + 2..end));
        // A comment that opened in the formula may run on past it.
        let closed = overlapping(self.stand_ins, &(end..end + 1)).first().map_or(end + 2, |comment| comment.range.end);
        let after = lines::trimmed(self.source, closed.min(range.end)..range.end);
        self.add(Node::new(Kind::Formula(tex), range.start..after.start));
        if !after.is_empty() && !self.source[after.clone()].starts_with("{#") {
            self.add_sentence(Kind::Paragraph, after);
        }
    }

    /// Words on a line that was masked, which the parser therefore hasn't read yet.
    fn add_sentence(&mut self, kind: Kind, range: Range<usize>) {
        let part = format!("{LEAD}{}", self.source[range.clone()].replace('\n', " "));
        let paragraph = read(self.source, &part, range.start - LEAD.len(), self.shared).into_iter().next();
        let mut children = paragraph.map(|paragraph| paragraph.children).unwrap_or_default();
        if let Some(with_lead) = children.first_mut() {
            with_lead.range = range.start..with_lead.range.end.max(range.start);
        }
        children.retain(|child| !child.range.is_empty());
        self.add(Node { kind, range, children });
    }

    pub(super) fn add_with_lines(&mut self, kind: Kind, range: Range<usize>, lines: Vec<Range<usize>>) {
        self.add(Node { kind, range, children: lines.into_iter().map(|line| Node::new(Kind::Text, line)).collect() });
    }

    /// Those of a range, without their margins and without comments.
    pub(super) fn lines(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let within = overlapping(self.stand_ins, &range).iter();
        let comments: Vec<_> =
            within.filter(|own| matches!(own.construct, Construct::Comment)).map(|own| own.range.clone()).collect();
        lines::without_margin(self.source, range).iter().flat_map(|line| without(line, &comments)).collect()
    }

    pub(super) fn text_of(&self, lines: &[Range<usize>]) -> String {
        lines.iter().map(|line| &self.source[line.clone()]).collect()
    }
}

fn overlapping<'a>(stand_ins: &'a [StandIn], range: &Range<usize>) -> &'a [StandIn] {
    let rest = &stand_ins[stand_ins.partition_point(|own| own.range.end <= range.start)..];
    &rest[..rest.partition_point(|own| own.range.start < range.end)]
}
