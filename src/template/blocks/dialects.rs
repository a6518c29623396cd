//! Lines that mean something to MkDocs, Jekyll, Hugo, Quarto, Docusaurus or Obsidian, and that CommonMark takes for
//! prose. Each is overwritten with CommonMark that has the same shape, which does no harm if it is inside code.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use super::lines::{Line, lines, overwrite};
use super::{MARKDOWN, Place, covers, html, math};

/// Ends the paragraph above it, and holds no text.
const RULE: &str = "___";
/// A list item holds the lines that are indented by four below it, as an admonition does.
const ITEM: &str = "-   ___";
/// Liquid tags and Hugo shortcodes whose body is not prose.
const CODE_TAGS: [&str; 8] = ["highlight", "codeblock", "code", "comment", "mermaid", "katex", "math", "latex"];

pub struct Outline {
    pub text: String,
    /// What was overwritten, in order.
    pub markers: Vec<Marker>,
    /// Display math, once it is hidden.
    pub math: Vec<Range<usize>>,
}

pub struct Marker {
    pub range: Range<usize>,
    pub meaning: Meaning,
    /// A callout's kind, such as `tip`, or the code's language.
    pub kind: String,
    /// The words on its line, if it has any.
    pub title: Option<(Range<usize>, Place)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// A callout whose body is indented below it.
    Admonition,
    /// A callout that runs to the next `Closing`.
    Opening,
    Closing,
    /// A callout that is the rest of its quote.
    Alert,
    /// Several lines: code between two tags.
    Code,
    /// It tells its own tool how to show something.
    Setting,
    /// A tag or a definition, which only its own tool can read.
    Foreign,
}

impl Outline {
    pub(super) fn of(text: &str) -> Self {
        let mut outline = Self { text: text.to_owned(), markers: Vec::new(), math: Vec::new() };
        let (lines, mut index) = (lines(text), 0);
        while index < lines.len() {
            let (marker, length) = match code_length(&lines[index..]) {
                Some(length) => (Some(code(&lines[index..index + length])), length),
                None => (marker(&lines[index..]), 1),
            };
            if let Some(marker) = marker {
                let stand_in = if marker.meaning == Meaning::Admonition { ITEM } else { RULE };
                overwrite(&mut outline.text, marker.range.clone(), stand_in);
                outline.markers.push(marker);
            }
            index += length;
        }
        outline
    }

    /// With its math hidden, and with its code and HTML as they were.
    pub fn exact(text: &str) -> Self {
        let mut outline = Self::of(text);
        outline.hide_math();
        let is_verbatim = |event: &Event<'_>| matches!(event, Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock));
        let events = Parser::new_ext(&outline.text, MARKDOWN).into_offset_iter();
        let verbatim: Vec<_> = events.filter(|(event, _)| is_verbatim(event)).map(|(_, range)| range).collect();
        let hidden = outline.markers.iter().map(|marker| &marker.range).chain(&outline.math);
        for range in hidden.filter(|range| covers(&verbatim, range.start)) {
            outline.text.replace_range(range.clone(), &text[range.clone()]);
        }
        outline
    }

    /// Leaves an empty heading for each formula, since `$$` is too short for a rule.
    pub(super) fn hide_math(&mut self) {
        self.math = math::display_math(&lines(&self.text));
        for range in &self.math {
            overwrite(&mut self.text, range.clone(), "#");
        }
    }

    pub(super) fn ranges(&self, is_wanted: impl Fn(Meaning) -> bool) -> Vec<Range<usize>> {
        self.markers.iter().filter(|marker| is_wanted(marker.meaning)).map(|marker| marker.range.clone()).collect()
    }
}

/// What the first line marks.
fn marker(lines: &[Line<'_>]) -> Option<Marker> {
    let (line, mut place) = (lines[0], Place::Title);
    let text = line.text;
    let (meaning, title) = if let Some(title) = admonition_title(lines) {
        (Meaning::Admonition, title)
    } else if text.len() >= RULE.len() && (text.chars().all(|c| c == ':') || text.chars().all(|c| c == '/')) {
        (Meaning::Closing, "")
    } else if text.starts_with(":::") {
        let attribute = html::worded_attributes(text).into_iter().next();
        place = if attribute.is_some() { Place::Attribute } else { place };
        (Meaning::Opening, attribute.map_or_else(|| callout_title(text.trim_matches(':').trim()), |value| &text[value]))
    } else if let Some(title) = block_title(text) {
        (Meaning::Opening, title)
    } else if let Some(title) = alert_title(&line) {
        (Meaning::Alert, title)
    } else if foreign_tag(text).is_some() {
        // Which of its arguments are words is for the translator to see.
        (Meaning::Foreign, if text.contains(['"', '\'']) { text } else { "" })
    } else if text.starts_with("*[") && text.contains("]:") {
        // An abbreviation and what it stands for.
        (Meaning::Foreign, text)
    } else if text.starts_with("--8<--") {
        (Meaning::Foreign, "")
    } else if is_attribute_list(text) || ["[TOC]", "[[_TOC_]]"].contains(&text) {
        (Meaning::Setting, "")
    } else {
        return None;
    };
    let title = Some(title.trim()).filter(|title| title.contains(char::is_alphanumeric));
    let mut words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !["", "callout"].contains(word));
    let kind = if text.starts_with('=') { "tab" } else { words.next().unwrap_or_default() };
    let title = title.map(|title| (line.range_of(title), place));
    Some(Marker { range: line.text_range(), meaning, kind: kind.to_lowercase(), title })
}

/// From its opening tag through its closing one.
fn code(lines: &[Line<'_>]) -> Marker {
    let mut words =
        lines[0].text.split_whitespace().skip_while(|word| !CODE_TAGS.iter().any(|tag| word.ends_with(tag)));
    let (name, language) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let kind = if language.starts_with(char::is_alphabetic) { language } else { name };
    let range = lines[0].text_range().start..lines[lines.len() - 1].text_range().end;
    Marker { range, meaning: Meaning::Code, kind: kind.to_owned(), title: None }
}

/// Of `/// note | Title`.
fn block_title(text: &str) -> Option<&str> {
    let rest = text.strip_prefix("///")?.trim_start_matches('/');
    let (kind, title) = rest.split_once('|').unwrap_or((rest, ""));
    (kind.split_whitespace().count() == 1).then_some(title)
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
