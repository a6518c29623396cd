//! Markup that a browser or a site generator would run.
//!
//! Tools differ in what they take for code, math or a comment, and generators run their tags even in code. So the text
//! is searched as it was typed, wherever the tree puts it.

use std::ops::Range;

use super::html::{self, StartTag, Token, WORDED_ATTRIBUTES};
use super::ranges::{covers, merged};
use super::tree::{Kind, Tree};

/// These run or load something, restyle the page, or turn what follows them into their own text.
const ELEMENTS: &str = "script style link meta base iframe frame frameset object embed applet form template noscript \
    noembed noframes textarea xmp plaintext animate set use foreignobject";
/// Each opening with its end: Liquid and Jinja, Hugo and mdBook, ERB, PHP, MyST, Quarto and R Markdown, and includes.
const GENERATOR_TAGS: [(&str, &str); 10] = [
    ("{%", "%}"),
    ("{{", "}}"),
    ("<%", "%>"),
    ("<?", "?>"),
    (":::{", "\n"),
    ("`{r}", "`"),
    ("`{python}", "`"),
    ("`r ", "`"),
    ("{!", "!}"),
    ("--8<--", "\n"),
];
const SCRIPT_SCHEMES: [&str; 3] = ["javascript:", "vbscript:", "data:"];
/// A block with more than this is compared as a whole, so that it isn't searched anew for each.
const MOST_IN_BLOCK: usize = 200;

pub struct ActiveMarkup {
    /// How it starts, as it was typed.
    pub opening: String,
    /// What it would run, without the words and numbers that a translation changes.
    pub signature: String,
    /// It is in code or after a backslash, where CommonMark only shows it.
    pub is_quoted: bool,
}

pub struct ActiveMarkupFinder<'a> {
    source: &'a str,
    code: Vec<Range<usize>>,
    html: Vec<Range<usize>>,
}

impl<'a> ActiveMarkupFinder<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let (mut code, mut html) = (Vec::new(), Vec::new());
        for node in tree.nodes() {
            match node.kind {
                Kind::Code(_) | Kind::CodeBlock { .. } => code.push(node.range.clone()),
                Kind::HtmlBlock | Kind::InlineHtml => html.push(node.range.clone()),
                _ => {}
            }
        }
        Self { source: tree.source(), code: merged(code), html: merged(html) }
    }

    /// In one block of the tree's source.
    pub fn find(&self, block: Range<usize>) -> Vec<ActiveMarkup> {
        let text = &self.source[block.clone()];
        let mut found = script_addresses(text);
        // An event attribute needs a tag or an attribute list around it. A block after a quote is an attribute's value.
        let mut in_tag_until = if self.source[..block.start].ends_with(['"', '\'']) { text.len() } else { 0 };
        for (at, c) in text.char_indices().filter(|(_, c)| "<{:`-oO".contains(*c)) {
            let (before, rest) = text.split_at(at);
            let is_html = covers(&self.html, block.start + at);
            let is_quoted = (c != '`' && covers(&self.code, block.start + at)) || (before.ends_with('\\') && !is_html);
            let starts_word = || !before.ends_with(|c: char| c.is_alphanumeric() || "&?_".contains(c));
            let markup = match c {
                '<' if rest[1..].starts_with(|next: char| next.is_ascii_alphabetic()) => {
                    let tag = start_tag(rest);
                    in_tag_until = in_tag_until.max(tag.as_ref().map_or(text.len(), |(_, length)| at + length));
                    element(rest, tag, is_quoted, is_html)
                }
                'o' | 'O' if starts_word() && (at < in_tag_until || before.trim_end().ends_with('"')) => {
                    event_attribute(rest)
                }
                '{' => {
                    in_tag_until = text.len();
                    generator_tag(rest)
                }
                _ => generator_tag(rest),
            };
            if let Some(markup) = markup {
                let opening =
                    rest[..rest.floor_char_boundary(12)].split([' ', '\n', '>', '=']).next().unwrap_or_default();
                found.push(ActiveMarkup { opening: opening.to_owned(), signature: signature(&markup), is_quoted });
            }
            if found.len() > MOST_IN_BLOCK {
                found.push(ActiveMarkup { opening: c.to_string(), signature: signature(text), is_quoted: false });
                break;
            }
        }
        found
    }
}

/// Without numbers and white space, since a translation prints the first and wraps the second in its own way.
fn signature(markup: &str) -> String {
    markup.replace(|c: char| c.is_numeric() || c.is_whitespace() || ".,%".contains(c), "")
}

/// The one that `text` starts with, and its length, unless it is unfinished.
fn start_tag(text: &str) -> Option<(StartTag, usize)> {
    const LONGEST: usize = 10_000;
    match html::scan_xml(&text[..text.floor_char_boundary(LONGEST)]).next()? {
        (Token::Start(tag), range) => Some((tag, range.end)),
        _ => None,
    }
}

/// The tag that `text` starts with, and a script's or a style sheet's text, if it is one that runs.
fn element(text: &str, tag: Option<(StartTag, usize)>, is_quoted: bool, is_html: bool) -> Option<String> {
    let name = text[1..].split(|c: char| !c.is_ascii_alphanumeric() && c != '-').next()?.to_ascii_lowercase();
    let is_listed = ELEMENTS.split(' ').any(|listed| listed == name);
    if !is_listed && !is_html {
        return None;
    }
    let Some((tag, length)) = tag else {
        // An unfinished tag takes its attributes from whatever follows the block.
        return Some(if is_quoted { name } else { text.to_owned() });
    };
    // Vue, Alpine and htmx run these.
    let is_directive = |name: &str| ["v-", "x-", "hx-", "@", ":"].iter().any(|prefix| name.starts_with(prefix));
    let attributes = tag.attributes.iter().filter(|own| !WORDED_ATTRIBUTES.contains(&own.name.as_str()));
    if !is_listed && !attributes.clone().any(|attribute| is_directive(&attribute.name)) {
        return None;
    }
    let mut markup = format!("<{name}");
    for attribute in attributes {
        markup += &format!(" {}={}", attribute.name, attribute.value);
    }
    if !is_quoted && ["script", "style"].contains(&name.as_str()) {
        let inside = &text[length..];
        markup += &inside[..inside.to_ascii_lowercase().find(&format!("</{name}")).unwrap_or(inside.len())];
    }
    Some(markup)
}

/// Such as `onclick="…"`, if `text` starts with one.
fn event_attribute(text: &str) -> Option<String> {
    let after_name = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let name = text[..text.len() - after_name.len()].to_ascii_lowercase();
    let value = after_name.trim_start().strip_prefix('=')?.trim_start();
    let code = match value.chars().next() {
        Some(quote @ ('"' | '\'')) => value[1..].split(quote).next(),
        _ => value.split([' ', '>']).next(),
    };
    (name.starts_with("on") && name.len() > "once".len()).then(|| format!("{name}={}", code.unwrap_or_default()))
}

/// The one that `text` starts with, without its quoted words.
fn generator_tag(text: &str) -> Option<String> {
    let (opening, closing) = GENERATOR_TAGS.into_iter().find(|(opening, _)| text.starts_with(opening))?;
    let rest = &text[opening.len()..];
    let inside = match rest.find(closing) {
        None if closing == "\n" => rest,
        // Otherwise the opening is only being shown, as in "`{%` starts a tag".
        Some(end) if !rest.starts_with('`') => &rest[..end],
        _ => "",
    };
    let quote = inside.chars().find(|c| ['"', '\''].contains(c)).unwrap_or('"');
    let is_file = |quoted: &str| !quoted.contains(' ') && quoted.trim_end_matches('.').contains(['.', '/']);
    let kept = inside.split(quote).enumerate().filter(|(index, part)| index % 2 == 0 || is_file(part));
    Some(kept.fold(opening.to_owned(), |markup, (_, part)| markup + part))
}

/// Addresses that are code, in a link or an attribute. A browser ignores white space in a scheme.
fn script_addresses(text: &str) -> Vec<ActiveMarkup> {
    const OPENINGS: [&str; 6] = ["](", "]:", "<", "=", "=\"", "='"];
    if !text.contains(['[', '<', '=']) {
        return Vec::new();
    }
    let plain = html::decode(text).to_lowercase().replace(|c: char| c <= ' ' || c == '\\', "");
    let mut found = Vec::new();
    for scheme in SCRIPT_SCHEMES {
        for (at, _) in plain.match_indices(scheme).take(MOST_IN_BLOCK) {
            let (before, address) = plain.split_at(at);
            let is_photo = address.starts_with("data:image/") && !address.starts_with("data:image/svg");
            if OPENINGS.iter().any(|opening| before.ends_with(opening)) && !is_photo {
                let signature = signature(address_at(before, address));
                found.push(ActiveMarkup { opening: scheme.to_owned(), signature, is_quoted: false });
            }
        }
    }
    found
}

/// Up to what closes the quote, angle bracket or parenthesis that `before` ends with.
fn address_at<'a>(before: &str, text: &'a str) -> &'a str {
    let mut depth = 0;
    let is_end = |c: char| match before.chars().next_back() {
        Some(quote @ ('"' | '\'')) => c == quote,
        Some('(') => {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth < 0
        }
        _ => c == '>',
    };
    &text[..text.find(is_end).unwrap_or(text.len())]
}
