//! The files and places that a lesson names, in its Markdown and in its own HTML.

use std::ops::Range;

use super::{Kind, Node, Tree};
use crate::markdown::html::{self, Attribute};

/// A link, a picture, or an HTML attribute that names a file.
#[derive(Debug, Clone)]
pub struct Link {
    /// Of its destination alone.
    pub range: Range<usize>,
    /// Without Markdown's or HTML's escapes, but still percent-encoded.
    pub destination: String,
    pub is_picture: bool,
    pub is_html: bool,
}

impl Tree {
    /// In order. A label's definition comes once, however many links use it.
    pub fn links(&self) -> Vec<Link> {
        let mut links = Vec::new();
        for node in self.nodes() {
            if let Kind::Link(target) | Kind::Picture(target) = &node.kind
                && let Some(range) = target.typed_at.clone()
            {
                let is_picture = matches!(node.kind, Kind::Picture(_));
                links.push(Link { range, destination: target.destination.clone(), is_picture, is_html: false });
            }
            for Attribute { name, value, range } in self.html_attributes(node) {
                let is_picture = name != "href";
                match name.as_str() {
                    "href" | "src" | "poster" | "data" => {
                        links.push(Link { range, destination: value, is_picture, is_html: true });
                    }
                    "srcset" if !value.contains("data:") => links.extend(self.candidates(range)),
                    _ => {}
                }
            }
        }
        links.sort_by_key(|link| link.range.start);
        links.dedup_by_key(|link| link.range.start);
        links
    }

    /// The ids that its own HTML and its pictures' attributes give.
    pub fn anchors(&self) -> Vec<String> {
        let mut anchors = Vec::new();
        for node in self.nodes() {
            if let Kind::Picture(target) = &node.kind {
                anchors.extend(target.attributes.get("id").map(str::to_owned));
            }
            let names = self.html_attributes(node).into_iter().filter(|own| own.name == "id" || own.name == "name");
            anchors.extend(names.map(|attribute| attribute.value));
        }
        anchors
    }

    fn html_attributes(&self, node: &Node) -> Vec<Attribute> {
        if !matches!(node.kind, Kind::HtmlBlock | Kind::InlineHtml) {
            return Vec::new();
        }
        // With spaces for its margins and comments, the HTML has the source's ranges.
        let (mut html, start) = (String::new(), node.range.start);
        for line in node.children.iter().filter(|line| line.kind == Kind::Text) {
            html += &" ".repeat(line.range.start.saturating_sub(start + html.len()));
            html += &self.source[line.range.clone()];
        }
        let in_source = |own: Attribute| Attribute { range: start + own.range.start..start + own.range.end, ..own };
        html::start_tags(&html).flat_map(|tag| tag.attributes).map(in_source).collect()
    }

    /// The files in a list such as `small.png 1x, large.png 2x`.
    fn candidates(&self, list: Range<usize>) -> Vec<Link> {
        let (mut links, mut offset) = (Vec::new(), list.start);
        for candidate in self.source[list].split(',') {
            if let Some(file) = candidate.split_whitespace().next() {
                let start = offset + candidate.len() - candidate.trim_start().len();
                let (range, destination) = (start..start + file.len(), file.to_owned());
                links.push(Link { range, destination, is_picture: true, is_html: true });
            }
            offset += candidate.len() + 1;
        }
        links
    }
}

/// The destination that follows the first `opening` within a range, without its angle brackets if it has them.
pub(super) fn destination_after(text: &str, within: Range<usize>, opening: &str) -> Option<Range<usize>> {
    let (_, rest) = text.get(within.clone())?.split_once(opening)?;
    let rest = rest.trim_start_matches([' ', '\t', '\n', '>']);
    let start = within.end - rest.len();
    if let Some(inside) = rest.strip_prefix('<') {
        return Some(start + 1..start + 1 + inside.find('>')?);
    }
    let (mut depth, mut is_escaped) = (0, false);
    for (at, c) in rest.char_indices() {
        match c {
            _ if is_escaped => {}
            '(' => depth += 1,
            ')' if depth > 0 => depth -= 1,
            ')' | ' ' | '\t' | '\n' => return Some(start..start + at),
            _ => {}
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    Some(start..within.end)
}
