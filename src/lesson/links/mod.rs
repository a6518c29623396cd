//! A document's headings, and the links and pictures in it.

mod html;

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::maps::HashMap;
use crate::template::{self, MARKDOWN};

/// Ranges are in bytes of the document's body.
#[derive(Debug, Clone, Default)]
pub struct Outline {
    /// In order. A translation has the same ones as its source.
    pub headings: Vec<Heading>,
    /// The ids and names that its own HTML gives.
    pub anchors: Vec<String>,
    pub links: Vec<Link>,
}

#[derive(Debug, Clone)]
pub struct Heading {
    pub range: Range<usize>,
    pub level: u8,
    /// The one in `{#…}` after it, or else the one that GitHub gives it.
    pub id: String,
    /// Without markup.
    pub text: String,
}

/// A link, a picture, or an HTML attribute that names a file.
#[derive(Debug, Clone)]
pub struct Link {
    /// Of its destination alone.
    pub range: Range<usize>,
    /// Without Markdown's or HTML's escapes, but still percent-encoded.
    pub destination: String,
    pub is_picture: bool,
}

/// A link or picture whose end hasn't come yet.
struct OpenLink {
    kind: LinkType,
    destination: String,
    label: String,
    /// Where its text ends, as far as is known.
    text_end: usize,
}

impl Outline {
    pub fn of(body: &str) -> Self {
        let mut outline = Self::default();
        outline.read(&template::outline(body));
        outline.links.sort_by_key(|link| link.range.start);
        outline.links.dedup_by_key(|link| link.range.start);
        outline.name_headings();
        outline
    }

    fn read(&mut self, text: &str) {
        let mut events = Parser::new_ext(text, MARKDOWN | Options::ENABLE_HEADING_ATTRIBUTES).into_offset_iter();
        let mut open = Vec::new();
        let mut heading: Option<Heading> = None;
        while let Some((event, range)) = events.next() {
            let reached = if matches!(event, Event::Start(_)) { range.start } else { range.end };
            match event {
                Event::Start(Tag::Heading { level, id, .. }) => {
                    let id = id.as_deref().unwrap_or_default().to_owned();
                    heading = Some(Heading { range, level: level as u8, id, text: String::new() });
                }
                Event::End(TagEnd::Heading(_)) => self.headings.extend(heading.take()),
                Event::Text(words) | Event::Code(words) => {
                    if let Some(heading) = heading.as_mut().filter(|_| !open.iter().any(|(_, is_picture)| *is_picture))
                    {
                        heading.text += &words;
                    }
                }
                Event::Start(Tag::Link { link_type, dest_url, id, .. }) => {
                    open.push((OpenLink::new(link_type, &dest_url, &id), false));
                }
                Event::Start(Tag::Image { link_type, dest_url, id, .. }) => {
                    open.push((OpenLink::new(link_type, &dest_url, &id), true));
                }
                Event::End(TagEnd::Link | TagEnd::Image) => {
                    let Some((link, is_picture)) = open.pop() else { continue };
                    let definition = events.reference_definitions().get(&link.label).map(|own| own.span.clone());
                    let place = match link.kind {
                        LinkType::Inline => destination_after(text, link.text_end..range.end, "]("),
                        LinkType::Autolink | LinkType::Email => None,
                        _ => definition.and_then(|definition| destination_after(text, definition, "]:")),
                    };
                    self.links.extend(place.map(|place| Link {
                        range: place,
                        destination: link.destination,
                        is_picture,
                    }));
                }
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                    self.read_html(&text[range.clone()], range.start);
                }
                _ => {}
            }
            if let Some((link, _)) = open.last_mut() {
                link.text_end = link.text_end.max(reached);
            }
        }
    }

    fn read_html(&mut self, text: &str, start: usize) {
        let (anchors, references) = html::read(text);
        self.anchors.extend(anchors);
        for html::Reference { offset, typed, destination, is_picture } in references {
            self.links.push(Link { range: start + offset..start + offset + typed.len(), destination, is_picture });
        }
    }

    /// As on GitHub, a repeated id gets a number.
    fn name_headings(&mut self) {
        let mut uses = HashMap::<String, usize>::default();
        for heading in self.headings.iter_mut().filter(|heading| heading.id.is_empty()) {
            let slug = slug(&heading.text);
            heading.id = slug.clone();
            while uses.contains_key(&heading.id) {
                let count = uses.entry(slug.clone()).or_default();
                *count += 1;
                heading.id = format!("{slug}-{count}");
            }
            uses.insert(heading.id.clone(), 0);
        }
    }

    pub(super) fn ranges(&mut self) -> impl Iterator<Item = &mut Range<usize>> {
        let of_headings = self.headings.iter_mut().map(|heading| &mut heading.range);
        of_headings.chain(self.links.iter_mut().map(|link| &mut link.range))
    }
}

impl OpenLink {
    fn new(kind: LinkType, destination: &str, label: &str) -> Self {
        Self { kind, destination: destination.to_owned(), label: label.to_owned(), text_end: 0 }
    }
}

/// The id that GitHub gives a heading with this text.
pub fn slug(text: &str) -> String {
    let is_kept =
        |c: char| c.is_alphanumeric() || "-_".contains(c) || unicode_normalization::char::is_combining_mark(c);
    text.trim().to_lowercase().replace(' ', "-").replace(|c| !is_kept(c), "")
}

/// The destination that follows the first `opening` within a range, without its angle brackets if it has them.
fn destination_after(text: &str, within: Range<usize>, opening: &str) -> Option<Range<usize>> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_writing_a_destination_is_found_where_it_stands() {
        let body = "[a](one.md) [![b `](x)`](two(2).png \"t\")](<th ree.md>) [c][ref] <https://x.org> []( empty.md )\n\n\
                    <p><img alt='src=no' SRC = five.png><source srcset=\"six.png 1x, seven.png 2x\"></p>\n\n\
                    <!-- <img src=\"no.png\"> -->\n\n    [code](no.md)\n\n[REF]: four.md#x 'title'\n";
        let outline = Outline::of(body);
        let typed: Vec<&str> = outline.links.iter().map(|link| &body[link.range.clone()]).collect();
        let expected =
            ["one.md", "two(2).png", "th ree.md", "empty.md", "five.png", "six.png", "seven.png", "four.md#x"];
        assert_eq!(typed, expected);
        assert!(outline.links.iter().map(|link| &link.destination).eq(expected));
    }

    #[test]
    fn headings_get_githubs_ids_unless_they_have_their_own() {
        let outline = Outline::of("# Ne *zaman*?\n## `a_b` & c\n## Özet\n## Özet\n## Özet-1\n## Karar {#choice}\n");
        let ids: Vec<&str> = outline.headings.iter().map(|heading| heading.id.as_str()).collect();
        assert_eq!(ids, ["ne-zaman", "a_b--c", "özet", "özet-1", "özet-1-1", "choice"]);
    }
}
