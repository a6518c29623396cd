//! Lines that mean something to MkDocs, Jekyll, Hugo, Pandoc, Quarto, Docusaurus or Obsidian, and that CommonMark
//! takes for prose. Translation, the site and the exports all get them from [`DIALECTS`].

use std::ops::Range;

use super::attributes::Attributes;
use super::callouts::{Callout, Fold};
use super::lines::{Line, lines};

/// Reads the first of the lines that it is given, and may look at the rest.
type Dialect = fn(&[Line<'_>]) -> Option<Marker>;

/// The first that knows a line wins.
const DIALECTS: [Dialect; 8] = [between_tags, admonition, closing, colon_fence, slash_fence, alert, foreign, setting];

/// Liquid tags and Hugo shortcodes whose body is not prose.
const CODE_TAGS: [&str; 8] = ["highlight", "codeblock", "code", "comment", "mermaid", "katex", "math", "latex"];

/// A line of another tool's syntax, or several.
pub(super) struct Marker {
    pub range: Range<usize>,
    pub meaning: Meaning,
    /// The words on its line, if it has any.
    pub title: Option<Range<usize>>,
    /// Its title is an attribute's value, between quotes.
    pub has_quoted_title: bool,
}

pub(super) enum Meaning {
    /// A callout whose body is indented below it.
    Admonition(Callout),
    /// A callout that runs to the next `Closing`.
    Opening(Callout),
    Closing,
    /// A callout that is the rest of its quote.
    Alert(Callout),
    /// Code between two tags, with its language.
    Code(String),
    /// Text between two tags that no reader is to see.
    Comment,
    /// It tells its own tool how to show something.
    Setting,
    /// A tag or a definition, which only its own tool can read.
    Foreign,
}

pub(super) fn markers(text: &str) -> Vec<Marker> {
    let lines = lines(text);
    let mut markers: Vec<Marker> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let is_taken = markers.last().is_some_and(|last| line.start < last.range.end);
        if !is_taken && !line.text.is_empty() {
            markers.extend(DIALECTS.iter().find_map(|read| read(&lines[index..])));
        }
    }
    markers
}

impl Marker {
    /// `title` is a slice of the line's text, or empty.
    fn new(line: &Line<'_>, meaning: Meaning, title: &str) -> Self {
        let title = title.contains(char::is_alphanumeric).then(|| line.range_of(title.trim()));
        Self { range: line.text_range(), meaning, title, has_quoted_title: false }
    }
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric()).find(|word| !["", "callout"].contains(word)).unwrap_or_default()
}

/// From `{% highlight js %}` through `{% endhighlight %}`.
fn between_tags(lines: &[Line<'_>]) -> Option<Marker> {
    let last = &lines[code_length(lines)? - 1];
    let name = foreign_tag(lines[0].text)?;
    let argument = lines[0].text.split_whitespace().skip_while(|word| !word.ends_with(name)).nth(1);
    let language = argument.map(|word| word.trim_matches('"')).filter(|word| word.starts_with(char::is_alphabetic));
    let meaning = match name {
        "comment" => Meaning::Comment,
        "katex" | "math" => Meaning::Code("math".to_owned()),
        _ => Meaning::Code(language.unwrap_or(name).to_owned()),
    };
    let range = lines[0].text_range().start..last.text_range().end;
    Some(Marker { range, ..Marker::new(&lines[0], meaning, "") })
}

/// MkDocs' `!!! tip "Title"`, `!!! note Title`, `???+ note` and `=== "Tab"`.
fn admonition(lines: &[Line<'_>]) -> Option<Marker> {
    let line = &lines[0];
    let rest = ["!!!", "???", "==="].iter().find_map(|opening| line.text.strip_prefix(opening))?;
    let rest = rest.trim_start_matches(['+', '!']).trim_start();
    let marker = |kind: &str, title: &str| {
        let fold = match line.text.strip_prefix("???") {
            Some(after) if after.starts_with('+') => Fold::Open,
            Some(_) => Fold::Closed,
            None => Fold::Never,
        };
        Marker::new(line, Meaning::Admonition(Callout { fold, ..Callout::named(first_word(kind)) }), title)
    };
    let is_kind = |kind: &str| kind.chars().all(|c| c.is_alphanumeric() || "-_ ".contains(c));
    if let Some((kind, title)) = rest.strip_suffix('"').and_then(|rest| rest.split_once('"'))
        && is_kind(kind)
    {
        return Some(marker(kind, title));
    }
    let (kind, title) = rest.split_once(' ').unwrap_or((rest, ""));
    if line.text.starts_with('=') || kind.is_empty() || !is_kind(kind) || line.text.len() < "!!! tip".len() {
        return None;
    }
    let has_body = lines[1..].iter().find(|next| !next.text.is_empty())?.indent() >= line.indent() + 4;
    // These are CSS classes of MkDocs' Material theme.
    let is_classes = title.split(' ').all(|word| ["inline", "end"].contains(&word));
    has_body.then(|| marker(kind, if is_classes { "" } else { title }))
}

/// `:::` or `///`.
fn closing(lines: &[Line<'_>]) -> Option<Marker> {
    let text = lines[0].text;
    let is_closing = text.len() >= 3 && (text.chars().all(|c| c == ':') || text.chars().all(|c| c == '/'));
    is_closing.then(|| Marker::new(&lines[0], Meaning::Closing, ""))
}

/// `::: tip Title`, `:::tip[Title]`, `:::{tip} Title` and `::: {.callout-tip title="Title" collapse="true"}`.
fn colon_fence(lines: &[Line<'_>]) -> Option<Marker> {
    let rest = lines[0].text.strip_prefix(":::")?.trim_matches(':').trim();
    let braces = &rest[rest.find('{').unwrap_or(rest.len())..];
    let attributes = Attributes::read(braces).map(|(attributes, _)| attributes).unwrap_or_default();
    let class = attributes.classes.first().filter(|_| rest.starts_with('{'));
    let mut callout = Callout::named(first_word(class.map_or(rest, String::as_str)));
    match attributes.get("collapse") {
        Some("true") => callout.fold = Fold::Closed,
        Some("false") => callout.fold = Fold::Open,
        _ => {}
    }
    let quoted = quoted_title(rest);
    let marker = Marker::new(&lines[0], Meaning::Opening(callout), quoted.unwrap_or_else(|| callout_title(rest)));
    Some(Marker { has_quoted_title: quoted.is_some(), ..marker })
}

/// Of `title="Title"`, or of another attribute that holds words.
fn quoted_title(text: &str) -> Option<&str> {
    let attributes = &text[text.find('{').map_or(0, |brace| brace + 1)..];
    let value = super::html::worded_attributes(&format!("<a {attributes}")).into_iter().next()?;
    Some(&attributes[value.start - "<a ".len()..value.end - "<a ".len()])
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

/// PyMdown's `/// note | Title`.
fn slash_fence(lines: &[Line<'_>]) -> Option<Marker> {
    let rest = lines[0].text.strip_prefix("///")?.trim_start_matches('/');
    let (kind, title) = rest.split_once('|').unwrap_or((rest, ""));
    let is_one_word = kind.split_whitespace().count() == 1;
    is_one_word.then(|| Marker::new(&lines[0], Meaning::Opening(Callout::named(first_word(kind))), title))
}

/// GitHub's `> [!TIP]`, and Obsidian's `> [!tip]- Title`.
fn alert(lines: &[Line<'_>]) -> Option<Marker> {
    let line = &lines[0];
    let (kind, rest) = line.text.strip_prefix("[!")?.split_once(']')?;
    let mut callout = Callout::named(first_word(kind));
    match rest.chars().next() {
        Some('+') => callout.fold = Fold::Open,
        Some('-') => callout.fold = Fold::Closed,
        _ => {}
    }
    let title = rest.strip_prefix(['+', '-']).unwrap_or(rest);
    let is_alert = line.prefix.trim_end().ends_with('>') && !kind.contains('[');
    (is_alert && (title.is_empty() || title.starts_with(' ')))
        .then(|| Marker::new(line, Meaning::Alert(callout), title))
}

/// A Liquid tag, a Hugo shortcode, an abbreviation's `*[LRU]: …` or a snippet's `--8<--`.
fn foreign(lines: &[Line<'_>]) -> Option<Marker> {
    let text = lines[0].text;
    let has_words = if foreign_tag(text).is_some() {
        // Only the translator can tell which of its quoted arguments are words.
        text.contains(['"', '\''])
    } else if text.starts_with("*[") && text.contains("]:") {
        true
    } else if text.starts_with("--8<--") {
        false
    } else {
        return None;
    };
    Some(Marker::new(&lines[0], Meaning::Foreign, if has_words { text } else { "" }))
}

/// A line of attributes for the block beside it, or the place for a table of contents.
fn setting(lines: &[Line<'_>]) -> Option<Marker> {
    let text = lines[0].text;
    (is_attribute_list(text) || ["[TOC]", "[[_TOC_]]"].contains(&text))
        .then(|| Marker::new(&lines[0], Meaning::Setting, ""))
}

/// kramdown's `{: .note }`, or Python-Markdown's `{ .note }`.
fn is_attribute_list(text: &str) -> bool {
    let inside = text.strip_prefix('{').and_then(|text| text.strip_suffix('}'));
    inside.is_some_and(|inside| inside.trim_start().starts_with([':', '.', '#']) && !inside.contains('}'))
}

/// The name in a line that is one Liquid tag or Hugo shortcode. A template writes a shortcode's braces as
/// `\{{`, which is masked like any Handlebars tag, so there the line starts with `x`s.
pub(super) fn foreign_tag(text: &str) -> Option<&str> {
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
