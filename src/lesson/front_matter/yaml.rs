//! Front matter as it was typed: YAML that may hold Handlebars tags, and the bytes of each of its values.

use std::ops::Range;

use serde_yaml::Value;

use super::nodes::{self, NodeId, Scalar, Unreadable};
use crate::diagnostic::Problem;
use crate::template::slips;

/// Each tag is one character from here on while YAML is parsed, so that `title: {{n}} ways` needs no quotes.
const FIRST_TAG_MARK: u32 = 0x10_0000;
/// In search of a fault's cause, since the text is parsed again for each.
const MOST_LINES_TRIED: usize = 100;
const FRONT_MATTER: &str = "the front matter";
/// What YAML takes for a blank or a line end.
const BLANKS: [char; 7] = [' ', '\t', '\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

pub(super) struct Yaml<'a> {
    typed: &'a str,
    tags: &'a [Range<usize>],
    /// `typed`, with a mark in place of each tag.
    masked: String,
    /// For each byte of `masked` and for its end, the byte of `typed`.
    offsets: Vec<usize>,
    /// What messages call it.
    name: &'static str,
}

pub(super) struct Fault {
    pub problem: Problem,
    pub range: Range<usize>,
}

impl<'a> Yaml<'a> {
    pub fn new(typed: &'a str, tags: &'a [Range<usize>]) -> Self {
        let (mut masked, mut offsets, mut from) = (String::new(), Vec::new(), 0);
        for (tag, mark) in tags.iter().zip((FIRST_TAG_MARK..).filter_map(char::from_u32)) {
            masked += &typed[from..tag.start];
            masked.push(mark);
            offsets.extend(from..tag.start);
            offsets.resize(masked.len(), tag.start);
            from = tag.end;
        }
        masked += &typed[from..];
        offsets.extend(from..=typed.len());
        Self { typed, tags, masked, offsets, name: FRONT_MATTER }
    }

    pub fn called(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    pub fn scalars(&self) -> Result<Vec<Scalar>, Fault> {
        if let Some(range) = slips::conflict_markers(self.typed).into_iter().next() {
            return Err(Fault { problem: slips::conflict(), range });
        }
        nodes::scalars(&self.masked).map_err(|unreadable| match unreadable {
            Unreadable::Syntax { reason, noticed } => self.explain(&reason, noticed),
            Unreadable::TooLarge => {
                let message = format!("the aliases in {} expand past the limit of {}", self.name, nodes::limits());
                let alias = self.typed.find('*').unwrap_or(0);
                Fault { problem: Problem::new(message).hint("use fewer aliases"), range: alias..alias + 1 }
            }
            Unreadable::RepeatedKey { key, node } => {
                let problem = Problem::new(format!("{} has `{}` twice", self.name, self.unmask(&key)));
                Fault { problem: problem.hint("keep one of them"), range: self.node_range(node, Some(&key)) }
            }
        })
    }

    /// Whether all of it is in `{braces}`, as JSON is.
    pub fn is_in_brackets(&self) -> bool {
        let mut lines = self.masked.lines().map(str::trim_start);
        lines.find(|line| !line.is_empty() && !line.starts_with('#')).is_some_and(|line| line.starts_with('{'))
    }

    pub fn has_tags(&self, scalar: &Scalar) -> bool {
        scalar.value.as_str().is_some_and(|text| text.contains(|c| self.tag(c).is_some()))
    }

    /// A string with its tags and without its quotes. A number or a switch as it was typed, so `1.10` keeps its zero.
    pub fn text(&self, scalar: &Scalar) -> String {
        match &scalar.value {
            Value::String(text) => self.unmask(text),
            _ => self.typed[self.node_range(scalar.node, None)].to_owned(),
        }
    }

    pub fn key_range(&self, scalar: &Scalar) -> Range<usize> {
        self.node_range(scalar.key_node, Some(&scalar.key))
    }

    /// With its quotes, and without its `&anchor`. For a key whose value is an `*alias`, the alias.
    pub fn range(&self, scalar: &Scalar) -> Range<usize> {
        let range = self.node_range(scalar.node, scalar.value.as_str());
        if scalar.is_whole_value && self.masked.contains('*') {
            let key = self.key_range(scalar);
            if let Some(star) = self.typed[key.end..].find('*').filter(|_| range.start < key.start) {
                let start = key.end + star;
                return start..start + word_length(&self.typed[start..]);
            }
        }
        range
    }

    /// `text` is the node's value, if that is a string.
    fn node_range(&self, node: NodeId, text: Option<&str>) -> Range<usize> {
        let from_node = self.masked.get(nodes::start(&self.masked, node)..).unwrap_or_default();
        let rest = skip_properties(from_node);
        let length = match (rest.chars().next(), text) {
            (Some(quote @ ('"' | '\'')), _) => quoted_length(rest, quote),
            (Some('|' | '>'), Some(text)) => {
                let header = rest.find('\n').unwrap_or(rest.len());
                header + unquoted_length(&rest[header..], text)
            }
            (_, Some(text)) => unquoted_length(rest, text),
            (_, None) => word_length(rest),
        };
        let start = self.masked.len() - rest.len();
        self.offsets[start]..self.offsets[start + length]
    }

    fn tag(&self, mark: char) -> Option<&str> {
        let index = u32::from(mark).checked_sub(FIRST_TAG_MARK)?;
        Some(&self.typed[self.tags.get(index as usize)?.clone()])
    }

    /// Inside YAML's own quotes, a tag's quotes were escaped.
    fn unmask(&self, value: &str) -> String {
        let unescaped = |tag: &str| tag.replace("\\\"", "\"").replace("''", "'");
        value.chars().map(|c| self.tag(c).map_or_else(|| c.to_string(), unescaped)).collect()
    }

    /// The parser notices a fault some lines after it. The faulty line is the one after the most lines that parse.
    fn explain(&self, reason: &str, noticed: usize) -> Fault {
        let line_starts = [0].into_iter().chain(self.masked.match_indices('\n').map(|(at, _)| at + 1));
        let earlier: Vec<usize> = line_starts.filter(|start| *start <= noticed && *start < self.masked.len()).collect();
        let mut candidates = earlier.iter().rev().take(MOST_LINES_TRIED);
        let start = candidates.find(|start| nodes::scalars(&self.masked[..**start]).is_ok()).or(earlier.last());
        let start = self.offsets[start.copied().unwrap_or(0)];
        let line = self.typed[start..].lines().next().unwrap_or_default();
        let (reason, hint) = usual_cause(line, self.name == FRONT_MATTER).unwrap_or((
            reason,
            "each line is `key: value`; put a text that holds `: ` in \"quotes\", and indent with spaces",
        ));
        let problem = Problem::new(format!("{} is not valid YAML: {reason}", self.name)).hint(hint);
        Fault { problem, range: start..start + line.len() }
    }
}

/// What is wrong with a faulty line, and a hint.
fn usual_cause(line: &str, is_front_matter: bool) -> Option<(&'static str, &'static str)> {
    let (key, value) = line.split_once(": ").map_or((line, None), |(key, value)| (key, Some(value.trim())));
    let text = value.unwrap_or_default();
    let is_open = |opening: char, closing: char| text.strip_prefix(opening).is_some_and(|rest| !rest.contains(closing));
    let looks_like_blank = |c: char| (c.is_whitespace() && !c.is_ascii()) || ['\u{200b}', '\u{feff}'].contains(&c);
    let starts_with_markdown = [("*", "*"), ("[", "](")]
        .iter()
        .any(|(opening, later)| text.strip_prefix(opening).is_some_and(|rest| rest.contains(later)));
    let up_to_value = key.find(':').map_or(key, |colon| &key[..key.ceil_char_boundary(colon + 2)]);
    if line.contains(|c: char| c.is_control() && c != '\t') {
        Some((
            "control characters are not allowed",
            "remove the one in this line, or save the file again with the encoding UTF-8",
        ))
    } else if up_to_value.contains(looks_like_blank) {
        Some(("this line has a no-break or invisible space", "type its start again, with plain spaces"))
    } else if is_open('"', '"') || is_open('\'', '\'') {
        Some(("this quote is not closed", "end the text with the same straight quote"))
    } else if is_open('[', ']') {
        Some(("this list is not closed", "end it with `]`, and put a comma between its items"))
    } else if text.starts_with(['“', '”', '„', '‘', '’', '«']) {
        Some(("curly quotes don't quote a text", "put it in straight \"quotes\""))
    } else if text.starts_with('"') && text.contains('\\') {
        Some(("in \"quotes\", a backslash starts an escape", "write it twice, or write a path with `/`"))
    } else if text.starts_with(['@', '`', '%']) || starts_with_markdown {
        Some(("this text starts with a mark that YAML reserves", "put it in \"quotes\""))
    } else if line.starts_with("```") {
        Some(("this is the fence of a Markdown code block", "remove it, and the one that closes it"))
    } else if line.starts_with('\t') {
        Some(("this line is indented with a tab", "indent with spaces"))
    } else if value.is_none() && line.starts_with(char::is_alphanumeric) && !line.trim_end().ends_with(':') {
        let hint = match is_front_matter {
            true => "put a colon and a space after the key; is the closing `---` above missing?",
            false => "put a colon and a space after the key; or indent the line, if it goes on from the one above",
        };
        Some(("this line is not `key: value`", hint))
    } else {
        None
    }
}

/// Moves past a node's `&anchor` and `!tag`, and any comment after them.
fn skip_properties(mut node: &str) -> &str {
    while node.starts_with(['&', '!', '#']) {
        let end = if node.starts_with('#') { node.find('\n') } else { node.find(BLANKS) };
        node = node[end.unwrap_or(node.len())..].trim_start_matches(BLANKS);
    }
    node
}

fn word_length(typed: &str) -> usize {
    typed.find(|c| BLANKS.contains(&c) || ",]}".contains(c)).unwrap_or(typed.len())
}

/// Through the closing quote.
fn quoted_length(typed: &str, quote: char) -> usize {
    let mut characters = typed.char_indices().skip(1);
    while let Some((at, c)) = characters.next() {
        let is_escape = if quote == '"' { c == '\\' } else { typed[at..].starts_with("''") };
        if is_escape {
            characters.next();
        } else if c == quote {
            return at + 1;
        }
    }
    typed.len()
}

/// Text without quotes has no escapes, so it differs from its `value` only in blanks.
fn unquoted_length(typed: &str, value: &str) -> usize {
    let visible = value.chars().filter(|c| !BLANKS.contains(c)).count();
    let last = typed.char_indices().filter(|(_, c)| !BLANKS.contains(c)).take(visible).last();
    last.map_or(0, |(at, c)| at + c.len_utf8())
}
