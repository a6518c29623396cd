//! Makes the tree from the parser's events.

mod unmask;

use std::ops::Range;

use pulldown_cmark::{BrokenLink, CodeBlockKind, CowStr, Event, LinkType, Tag};

use super::links::destination_after;
use super::{Kind, LinkForm, Node, Target, Tree, blocks, each_mut};
use crate::maps::{HashMap, HashSet};
use crate::markdown::masked::Masked;
use crate::markdown::ranges::{around, merged};
use crate::markdown::stand_ins::{self, Construct, StandIn};
use crate::markdown::{math, parser};

/// Below this many levels, what a quote, a list or emphasis holds goes to the node around it. So a reader of the tree
/// may recurse.
const DEEPEST: usize = 64;

/// What a lesson's titles share with the rest of it.
#[derive(Default)]
struct Shared {
    /// By their labels, in lower case.
    definitions: HashMap<String, Target>,
    definition_ranges: Vec<Range<usize>>,
    comments: Vec<Range<usize>>,
}

struct Builder<'a> {
    source: &'a str,
    shared: &'a mut Shared,
    masked: &'a Masked,
    stand_ins: &'a [StandIn],
    /// A node for the whole text, and then what is open in it.
    open: Vec<Open>,
    /// For each of the parser's open elements, whether it lies below [`DEEPEST`] and so has no node.
    too_deep: Vec<bool>,
}

struct Open {
    node: Node,
    /// A marker's line opened it, so the parser will give no end for it.
    is_fenced: bool,
}

pub(super) fn tree(source: &str) -> Tree {
    let mut shared = Shared::default();
    let mut blocks = read(source, source, 0, &mut shared);
    let mut notes = HashSet::default();
    each_mut(&mut blocks, &mut |node| {
        if let Kind::Footnote(label) = &node.kind {
            notes.insert(label.clone());
        }
    });
    let mut undefined_footnotes = Vec::new();
    each_mut(&mut blocks, &mut |node| {
        if matches!(&node.kind, Kind::FootnoteReference(label) if !notes.contains(label)) {
            node.kind = Kind::Text;
            undefined_footnotes.push(node.range.clone());
        }
    });
    let (comments, link_definitions) = (merged(shared.comments), merged(shared.definition_ranges));
    Tree { source: source.to_owned(), blocks, comments, link_definitions, undefined_footnotes }
}

/// The blocks of `part`, which stands at `offset` in `source`.
fn read(source: &str, part: &str, offset: usize, shared: &mut Shared) -> Vec<Node> {
    let shifted = |range: &Range<usize>| range.start + offset..range.end + offset;
    let masked = Masked::outside_code(part);
    let mut text = math::without_prices(&masked.text).into_owned();
    let mut stand_ins = stand_ins::find(part, &masked, &mut text);
    stand_ins.iter_mut().for_each(|stand_in| stand_in.range = shifted(&stand_in.range));

    // A title's links use the definitions of the lesson around it.
    let labels: HashSet<String> = match part.len() < source.len() && part.contains('[') {
        true => crate::markdown::references(part).into_iter().map(|own| own.label.to_lowercase()).collect(),
        false => HashSet::default(),
    };
    let defined: HashSet<String> = labels.into_iter().filter(|label| shared.definitions.contains_key(label)).collect();
    let define = |link: BrokenLink<'_>| {
        defined.contains(&link.reference.to_lowercase()).then_some((CowStr::Borrowed(""), CowStr::Borrowed("")))
    };
    let events = parser::events_with_labels(&text, define);
    for (label, definition) in events.reference_definitions().iter() {
        let target = Target {
            destination: definition.dest.to_string(),
            title: definition.title.as_deref().unwrap_or_default().to_owned(),
            typed_at: destination_after(source, definition.span.clone(), "]:"),
            ..Target::default()
        };
        shared.definitions.insert(label.to_lowercase(), target);
        shared.definition_ranges.push(definition.span.clone());
    }

    let open = vec![Open { node: Node::new(Kind::Quote, 0..0), is_fenced: false }];
    let mut builder = Builder { source, shared, masked: &masked, stand_ins: &stand_ins, open, too_deep: Vec::new() };
    for (event, range) in events {
        let is_as_typed = matches!(&event, Event::Text(own) | Event::Html(own) if text[range.clone()] == **own);
        builder.take(event, shifted(&range), is_as_typed);
    }
    builder.close_fenced(source.len());
    let blocks = builder.open.swap_remove(0).node.children;
    let comments = stand_ins.iter().filter(|stand_in| matches!(stand_in.construct, Construct::Comment));
    shared.comments.extend(comments.map(|comment| comment.range.clone()));
    blocks
}

impl Builder<'_> {
    fn take(&mut self, event: Event<'_>, range: Range<usize>, is_as_typed: bool) {
        let kind = match event {
            Event::Start(tag) => return self.start(tag, range),
            Event::End(_) => return self.end(range.end),
            Event::Text(_) | Event::Html(_) if is_as_typed => return self.add_text(range),
            Event::Text(text) | Event::Html(text) => Kind::Decoded(text.into_string()),
            Event::InlineHtml(_) => return self.add_with_lines(Kind::InlineHtml, range.clone(), self.lines(range)),
            Event::Code(code) => Kind::Code(code.into_string()),
            Event::InlineMath(tex) => Kind::Math { tex: tex.into_string(), is_display: false },
            Event::DisplayMath(tex) => Kind::Math { tex: tex.into_string(), is_display: true },
            Event::FootnoteReference(label) => Kind::FootnoteReference(label.to_lowercase()),
            Event::SoftBreak => Kind::SoftBreak,
            Event::HardBreak => Kind::HardBreak,
            Event::TaskListMarker(is_ticked) => Kind::Checkbox(is_ticked),
            Event::Rule => match self.masked.marker_at(range.start) {
                Some(marker) => return self.add_marker(marker),
                None => Kind::Rule,
            },
        };
        self.add(Node::new(kind, range));
    }

    fn innermost(&mut self) -> &mut Node {
        let last = self.open.len() - 1;
        &mut self.open[last].node
    }

    fn add(&mut self, node: Node) {
        self.innermost().children.push(node);
    }

    fn start(&mut self, tag: Tag<'_>, range: Range<usize>) {
        let kind = match tag {
            Tag::Paragraph => Kind::Paragraph,
            Tag::Heading { level, id, .. } => {
                Kind::Heading { level: level as u8, id: id.as_deref().unwrap_or_default().to_owned() }
            }
            Tag::BlockQuote(_) => Kind::Quote,
            Tag::CodeBlock(CodeBlockKind::Indented) => Kind::CodeBlock { info: String::new(), has_fences: false },
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                Kind::CodeBlock { info: info.into_string(), has_fences: true }
            }
            Tag::HtmlBlock => Kind::HtmlBlock,
            Tag::List(start) => Kind::List { start, is_tight: true },
            Tag::Item => Kind::Item,
            Tag::FootnoteDefinition(label) => Kind::Footnote(label.to_lowercase()),
            Tag::DefinitionList => Kind::Definitions,
            Tag::DefinitionListTitle => Kind::Term,
            Tag::DefinitionListDefinition => Kind::Definition,
            Tag::Table(alignments) => Kind::Table(alignments),
            Tag::TableHead | Tag::TableRow => Kind::Row,
            Tag::TableCell => Kind::Cell,
            Tag::Emphasis => Kind::Emphasis,
            Tag::Strong => Kind::Strong,
            Tag::Strikethrough => Kind::Strikethrough,
            Tag::Link { link_type, dest_url, title, id } => Kind::Link(self.target(link_type, &dest_url, &title, &id)),
            Tag::Image { link_type, dest_url, title, id } => {
                Kind::Picture(self.target(link_type, &dest_url, &title, &id))
            }
            // These belong to options that are off.
            Tag::Superscript | Tag::Subscript | Tag::MetadataBlock(_) => Kind::Emphasis,
        };
        let is_too_deep = self.open.len() > DEEPEST && can_nest(&kind);
        self.too_deep.push(is_too_deep);
        if !is_too_deep {
            self.open.push(Open { node: Node::new(kind, range), is_fenced: false });
        }
    }

    fn target(&self, link_type: LinkType, destination: &str, title: &str, label: &str) -> Box<Target> {
        let own = Target { destination: destination.to_owned(), title: title.to_owned(), ..Target::default() };
        Box::new(match link_type {
            LinkType::Inline => own,
            LinkType::Autolink => Target { form: LinkForm::AngleBrackets, ..own },
            LinkType::Email => {
                Target { destination: format!("mailto:{destination}"), form: LinkForm::AngleBrackets, ..own }
            }
            _ => self.shared.definitions.get(&label.to_lowercase()).cloned().unwrap_or(own),
        })
    }

    fn end(&mut self, position: usize) {
        if self.too_deep.pop() == Some(false) {
            self.close_fenced(position);
            self.close();
        }
    }

    /// Those whose `:::` never came.
    fn close_fenced(&mut self, position: usize) {
        while self.open.last().is_some_and(|open| open.is_fenced) {
            self.innermost().range.end = position;
            self.close();
        }
    }

    fn close(&mut self) {
        let Some(Open { mut node, .. }) = self.open.pop() else { return };
        match &mut node.kind {
            Kind::Heading { .. } => {
                if let Some(formula) = around(&self.masked.formulas, node.range.start) {
                    return self.add_formula(formula.clone());
                }
            }
            Kind::CodeBlock { info, .. } if info.split_whitespace().next() == Some("math") => {
                let lines: Vec<_> = node.children.iter().map(|line| line.range.clone()).collect();
                node = Node::new(Kind::Formula(self.text_of(&lines)), node.range);
            }
            Kind::Link(target) | Kind::Picture(target)
                if target.form == LinkForm::Words && target.typed_at.is_none() =>
            {
                let words_end = node.children.last().map_or(node.range.start, |last| last.range.end);
                target.typed_at = destination_after(self.source, words_end..node.range.end, "](");
            }
            _ => {}
        }
        let nodes = blocks::tidy(node, self.source);
        self.innermost().children.extend(nodes);
    }
}

fn can_nest(kind: &Kind) -> bool {
    use Kind::*;
    matches!(kind, Quote | List { .. } | Item | Definitions | Definition | Footnote(_))
        || matches!(kind, Emphasis | Strong | Strikethrough | Link(_) | Picture(_))
}
