//! A generated lesson's Markdown as HTML, block by block.

use std::collections::HashMap;

use pulldown_cmark::{CowStr, Event, HeadingLevel, LinkType, Parser, Tag, TagEnd};

use crate::lesson::front_matter::{self, Summary};
use crate::lesson::markdown::link_destination;
use crate::template::MARKDOWN;

/// Parts the blocks while they are written as one text, which keeps footnotes' numbers right.
const BLOCK_END: &str = "\0";
/// Shown as text: the tags that GitHub's Markdown filters out, and those that would redirect or preload.
const REFUSED_TAGS: [&str; 12] = [
    "title",
    "textarea",
    "style",
    "xmp",
    "iframe",
    "noembed",
    "noframes",
    "script",
    "plaintext",
    "meta",
    "link",
    "base",
];

pub(super) struct Document {
    /// Its front matter's, or else its first heading.
    pub title: Option<String>,
    pub blocks: Vec<String>,
    /// Where its links lead, in order.
    pub links: Vec<String>,
}

pub(super) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// The address of a file, given by its path under `output/`.
pub(super) fn address(file: &str) -> String {
    format!("/{}", link_destination(file))
}

impl Document {
    /// Relative links are made to start from `file`, so that the blocks can stand on any page.
    pub fn new(file: &str, markdown: &str) -> Self {
        let body = markdown[front_matter::split(markdown).map_or(0, |(_, end)| end)..].replace(BLOCK_END, "\u{fffd}");
        let folder = address(file.rsplit_once('/').map_or("", |(folder, _)| folder));
        let mut events: Vec<Event<'_>> = Parser::new_ext(&body, MARKDOWN).collect();
        let first_heading = name_headings(&mut events);
        let (mut written, mut links, mut depth) = (Vec::new(), Vec::new(), 0);
        for mut event in events {
            match &mut event {
                Event::Start(Tag::Link { link_type: LinkType::Email, .. }) => {}
                Event::Start(Tag::Link { dest_url, .. }) => {
                    anchor(dest_url, &folder);
                    links.push(dest_url.to_string());
                }
                Event::Start(Tag::Image { dest_url, .. }) => anchor(dest_url, &folder),
                Event::Html(html) | Event::InlineHtml(html) => *html = filter_tags(html).into(),
                _ => {}
            }
            depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
            written.push(event);
            written.extend((depth == 0).then(|| Event::Html(BLOCK_END.into())));
        }
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, written.into_iter());
        let mut blocks: Vec<String> =
            html.split(BLOCK_END).map(str::trim).filter(|block| is_visible(block)).map(str::to_owned).collect();
        let title = Summary::of(markdown).title;
        if let Some(title) = title.as_ref().filter(|_| first_heading.is_none()) {
            blocks.insert(0, format!("<h1>{}</h1>", escape(title)));
        }
        Self { title: title.or(first_heading), blocks, links }
    }
}

fn is_visible(block: &str) -> bool {
    let after_comment = block.strip_prefix("<!--").and_then(|rest| rest.split_once("-->"));
    !after_comment.map_or(block, |(_, after)| after).is_empty()
}

fn anchor(url: &mut CowStr<'_>, folder: &str) {
    let has_scheme = url.split(['/', '?', '#']).next().is_some_and(|start| start.contains(':'));
    if !has_scheme && !url.starts_with(['/', '#']) {
        *url = format!("{folder}/{url}").into();
    }
}

/// Gives each heading the id that GitHub would, so that links to it work here too. Returns the first top heading.
fn name_headings(events: &mut [Event<'_>]) -> Option<String> {
    let (mut first, mut uses) = (None, HashMap::<String, usize>::new());
    for index in 0..events.len() {
        let (Event::Start(Tag::Heading { id, level, .. }), rest) = events[index..].split_first_mut()? else { continue };
        let inside = rest.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
        let text: String = inside
            .filter_map(|event| if let Event::Text(text) | Event::Code(text) = event { Some(&**text) } else { None })
            .collect();
        let is_kept =
            |c: char| c.is_alphanumeric() || "-_".contains(c) || unicode_normalization::char::is_combining_mark(c);
        let slug = text.to_lowercase().replace(' ', "-").replace(|c| !is_kept(c), "");
        let count = uses.entry(slug.clone()).or_default();
        *id = Some(if *count == 0 { slug } else { format!("{slug}-{count}") }.into());
        *count += 1;
        if *level == HeadingLevel::H1 {
            first.get_or_insert(text);
        }
    }
    first
}

fn filter_tags(html: &str) -> String {
    let mut parts = html.split('<');
    let mut filtered = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let name = part.trim_start_matches('/').split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
        filtered += if REFUSED_TAGS.iter().any(|tag| tag.eq_ignore_ascii_case(name)) { "&lt;" } else { "<" };
        filtered += part;
    }
    filtered
}
