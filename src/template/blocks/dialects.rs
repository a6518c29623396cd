//! Lines that mean something to MkDocs, Jekyll, Hugo, Quarto, Docusaurus or Obsidian, and that CommonMark takes for
//! prose. Each is overwritten with CommonMark that has the same shape, which does no harm if it is inside code.

use std::ops::Range;

use super::lines::{Line, lines, overwrite};
use super::{Place, html, math};

/// Ends the paragraph above it, and holds no text.
const RULE: &str = "___";
/// A list item holds the lines that are indented by four below it, as an admonition does.
const ITEM: &str = "-   ___";
/// Liquid tags and Hugo shortcodes whose body is not prose.
const CODE_TAGS: [&str; 8] = ["highlight", "codeblock", "code", "comment", "mermaid", "katex", "math", "latex"];

pub(super) struct Outline {
    pub text: String,
    /// The lines that were overwritten.
    pub markers: Vec<Range<usize>>,
    /// The words on those lines.
    pub titles: Vec<(Range<usize>, Place)>,
    pub code: Vec<Range<usize>>,
    pub math: Vec<Range<usize>>,
}

struct Marker<'a> {
    stand_in: &'static str,
    /// A part of its line; empty if it has none.
    title: &'a str,
    place: Place,
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let mut outline =
            Self { text: text.to_owned(), markers: Vec::new(), titles: Vec::new(), code: Vec::new(), math: Vec::new() };
        let (lines, mut index) = (lines(text), 0);
        while let Some(line) = lines.get(index) {
            if let Some(length) = code_length(&lines[index..]) {
                let range = line.text_range().start..lines[index + length - 1].text_range().end;
                overwrite(&mut outline.text, range.clone(), RULE);
                outline.code.push(range);
                index += length;
                continue;
            }
            if let Some(marker) = marker(&lines[index..]) {
                overwrite(&mut outline.text, line.text_range(), marker.stand_in);
                outline.markers.push(line.text_range());
                if marker.title.contains(char::is_alphabetic) {
                    let start = marker.title.as_ptr().addr() - text.as_ptr().addr();
                    outline.titles.push((start..start + marker.title.len(), marker.place));
                }
            }
            index += 1;
        }
        outline
    }

    /// Leaves an empty heading for each formula, since `$$` is too short for a rule.
    pub fn hide_math(&mut self) {
        self.math = math::display_math(&lines(&self.text));
        for range in &self.math {
            overwrite(&mut self.text, range.clone(), "#");
        }
    }
}

/// What the first line marks.
fn marker<'a>(lines: &[Line<'a>]) -> Option<Marker<'a>> {
    let text = lines[0].text;
    let titled = |title: &'a str| Some(Marker { stand_in: RULE, title: title.trim(), place: Place::Title });
    if let Some(title) = admonition_title(lines) {
        Some(Marker { stand_in: ITEM, title, place: Place::Title })
    } else if text.starts_with(":::") {
        match html::worded_attributes(text).first() {
            Some(value) => Some(Marker { stand_in: RULE, title: &text[value.clone()], place: Place::Attribute }),
            None => titled(callout_title(text.trim_matches(':').trim())),
        }
    } else if text.starts_with("///") {
        titled(text.split_once('|').map_or("", |(_, title)| title))
    } else if let Some(title) = alert_title(&lines[0]) {
        titled(title)
    } else if foreign_tag(text).is_some() {
        // Which of its arguments are words is for the translator to see.
        titled(if text.contains(['"', '\'']) { text } else { "" })
    } else if text.starts_with("*[") && text.contains("]:") {
        // An abbreviation and its meaning.
        titled(text)
    } else if is_attribute_list(text) || text.starts_with("--8<--") || ["[TOC]", "[[_TOC_]]"].contains(&text) {
        titled("")
    } else {
        None
    }
}

/// Of `!!! tip "Title"`, `???+ note` or `=== "Tab"`.
fn admonition_title<'a>(lines: &[Line<'a>]) -> Option<&'a str> {
    let line = lines[0];
    let rest = ["!!!", "???", "==="].iter().find_map(|opening| line.text.strip_prefix(opening))?;
    let rest = rest.trim_start_matches(['+', '!']).trim_start();
    let is_kind = |kind: &str| kind.chars().all(|c| c.is_alphanumeric() || "-_ ".contains(c));
    if let Some((kind, title)) = rest.strip_suffix('"').and_then(|rest| rest.split_once('"'))
        && is_kind(kind)
    {
        return Some(title);
    }
    let (kind, title) = rest.split_once(' ').unwrap_or((rest, ""));
    if line.text.starts_with('=') || kind.is_empty() || !is_kind(kind) || line.text.len() < ITEM.len() {
        return None;
    }
    let has_body = lines[1..].iter().find(|next| !next.text.is_empty())?.indent() >= line.indent() + 4;
    // Words such as `inline end` are CSS classes.
    has_body.then(|| if title.chars().all(|c| c.is_ascii_lowercase() || "- ".contains(c)) { "" } else { title })
}

/// Of `tip Title`, `tip[Title]` or `{tip} Title`.
fn callout_title(text: &str) -> &str {
    let rest = match text.strip_prefix('{') {
        Some(rest) => rest.split_once('}').map_or("", |(_, rest)| rest),
        None => text.trim_start_matches(|c: char| !c.is_whitespace() && !"[{".contains(c)),
    };
    if let Some((title, _)) = rest.strip_prefix('[').and_then(|rest| rest.rsplit_once(']')) {
        return title;
    }
    let title = rest.rsplit_once('{').filter(|_| rest.ends_with('}')).map_or(rest, |(title, _)| title).trim();
    let is_file = !title.contains(' ') && title.trim_end_matches('.').contains(['.', '/']);
    if is_file { "" } else { title.strip_prefix('"').and_then(|title| title.strip_suffix('"')).unwrap_or(title) }
}

/// Of `> [!tip] Title`.
fn alert_title<'a>(line: &Line<'a>) -> Option<&'a str> {
    let (kind, rest) = line.text.strip_prefix("[!")?.split_once(']')?;
    let title = rest.strip_prefix(['+', '-']).unwrap_or(rest);
    let is_alert = line.prefix.trim_end().ends_with('>') && !kind.contains('[');
    (is_alert && (title.is_empty() || title.starts_with(' '))).then_some(title)
}

/// kramdown's `{: .note }`, or Python-Markdown's `{ .note }`.
fn is_attribute_list(text: &str) -> bool {
    let inside = text.strip_prefix('{').and_then(|text| text.strip_suffix('}'));
    inside.is_some_and(|inside| inside.trim_start().starts_with([':', '.', '#']) && !inside.contains('}'))
}

/// The name in a line that is one Liquid tag or Hugo shortcode. In a template, a shortcode's `\{{` is masked.
fn foreign_tag(text: &str) -> Option<&str> {
    let inside = match text.strip_suffix("}}") {
        Some(shortcode) => {
            let inside = shortcode.strip_prefix(['x', '{'])?.trim_start_matches(['x', '{']);
            inside.strip_prefix(['<', '%'])?.strip_suffix(['>', '%'])?
        }
        None => text.strip_prefix("{%")?.strip_suffix("%}")?,
    };
    inside.trim_matches('-').split_whitespace().next().filter(|_| !inside.contains("%}") && !inside.contains(">}}"))
}

/// How many lines there are from `{% highlight js %}` through `{% endhighlight %}`.
fn code_length(lines: &[Line<'_>]) -> Option<usize> {
    let name = foreign_tag(lines[0].text).filter(|name| CODE_TAGS.contains(name))?;
    let closes = |other: &str| other.strip_prefix("end").or_else(|| other.strip_prefix('/')) == Some(name);
    let mut fences = 0;
    for (index, line) in lines.iter().enumerate().skip(1) {
        match foreign_tag(line.text) {
            // After an odd number of fences, one of the two tags is only shown in a code block.
            Some(other) if closes(other) => return (fences % 2 == 0).then_some(index + 1),
            Some(other) if other == name => return None,
            _ => fences += usize::from(line.is_fence()),
        }
    }
    None
}
