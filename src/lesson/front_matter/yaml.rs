//! Reads front matter as a list of values, each with its bytes.

use std::ops::Range;

use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::diagnostic::Problem;
use crate::maps::{HashMap, HashSet};
use crate::template::slips;

pub(super) const LANGUAGE: &str = "language";
/// Each tag is one character from here on while YAML is parsed, so that `title: {{n}} ways` needs no quotes.
const FIRST_TAG_MARK: u32 = 0x10_0000;
/// In search of a fault's cause, since the text is parsed again for each.
const MOST_LINES_TRIED: usize = 100;

/// A value that is not a list or a mapping.
#[derive(Debug, Clone)]
pub(super) struct Scalar {
    /// The top-level key that it is under.
    pub key: String,
    /// It is that key's value, and not an item in it.
    pub is_whole_value: bool,
    pub is_in_brackets: bool,
    pub value: String,
    pub has_tags: bool,
    pub style: ScalarStyle,
    /// With its quotes.
    pub range: Range<usize>,
}

pub(super) struct Fault {
    pub problem: Problem,
    pub range: Range<usize>,
}

impl Scalar {
    pub fn is_null(&self) -> bool {
        self.style == ScalarStyle::Plain && ["", "~", "null", "Null", "NULL"].contains(&&*self.value)
    }

    pub fn number(&self) -> Option<f64> {
        let is_number = |number: &f64| self.style == ScalarStyle::Plain && self.is_whole_value && number.is_finite();
        self.value.parse().ok().filter(is_number)
    }

    pub fn is_string(&self) -> bool {
        let is_boolean = self.style == ScalarStyle::Plain && ["true", "false"].contains(&&*self.value.to_lowercase());
        !self.is_null() && !is_boolean && self.number().is_none()
    }
}

/// The values of a mapping, in order.
pub(super) fn read(yaml: &str, tags: &[Range<usize>]) -> Result<Vec<Scalar>, Fault> {
    if let Some(range) = slips::conflict_markers(yaml).into_iter().next() {
        return Err(Fault { problem: slips::conflict(), range });
    }
    let masked = Masked::new(yaml, tags, &[]);
    match masked.scalars(&masked.text) {
        Ok(scalars) => Ok(scalars),
        Err(Stop::Repeated(fault)) => Err(fault),
        Err(Stop::Syntax { reason, line }) => {
            let fault = masked.explain(&reason, line);
            let may_run_on = yaml[fault.range.clone()].contains(['"', '\'', '[', '{']);
            may_run_on.then(|| read_unindented(yaml, tags)).flatten().ok_or(fault)
        }
    }
}

/// Most readers let a quoted text or a `[list]` go on at the margin, which YAML 1.2 forbids. So each line that the
/// parser wants indented is indented for it.
fn read_unindented(yaml: &str, tags: &[Range<usize>]) -> Option<Vec<Scalar>> {
    let mut indented = Vec::new();
    while indented.len() < MOST_LINES_TRIED {
        let masked = Masked::new(yaml, tags, &indented);
        match masked.scalars(&masked.text) {
            Ok(scalars) => return Some(scalars),
            Err(Stop::Syntax { reason, line }) if reason.contains("indentation") => {
                // For a quoted text, the parser names the line that it starts on.
                let first = line + usize::from(reason.contains("quoted"));
                indented.push((first..).find(|line| !indented.contains(line))?);
            }
            Err(_) => break,
        }
    }
    None
}

enum Stop {
    Syntax { reason: String, line: usize },
    Repeated(Fault),
}

struct Masked<'a> {
    yaml: &'a str,
    tags: &'a [Range<usize>],
    text: String,
    /// For each character of `text` and for its end, the byte of `yaml`.
    offsets: Vec<usize>,
}

/// A list or a mapping that is being read.
struct Collection {
    /// None for a list.
    keys: Option<HashSet<String>>,
    wants_key: bool,
    is_in_brackets: bool,
}

impl<'a> Masked<'a> {
    /// The `indented` lines, counted from 1, get spaces in front.
    fn new(yaml: &'a str, tags: &'a [Range<usize>], indented: &[usize]) -> Self {
        const INDENT: usize = 16;
        let (mut text, mut offsets, mut next_tag, mut line) = (String::new(), Vec::new(), 0, 1);
        for (at, c) in yaml.char_indices() {
            if next_tag > 0 && at < tags[next_tag - 1].end {
                continue;
            }
            if text.ends_with('\n') {
                line += 1;
                if indented.contains(&line) {
                    text += &" ".repeat(INDENT);
                    offsets.extend([at; INDENT]);
                }
            }
            if tags.get(next_tag).is_some_and(|tag| tag.start == at) {
                text.push(char::from_u32(FIRST_TAG_MARK + next_tag as u32).unwrap_or(c));
                next_tag += 1;
            } else {
                text.push(c);
            }
            offsets.push(at);
        }
        offsets.push(yaml.len());
        Self { yaml, tags, text, offsets }
    }

    fn offset(&self, characters: usize) -> usize {
        self.offsets.get(characters).copied().unwrap_or(self.yaml.len())
    }

    fn tag(&self, mark: char) -> Option<&str> {
        let index = u32::from(mark).checked_sub(FIRST_TAG_MARK)?;
        Some(&self.yaml[self.tags.get(index as usize)?.clone()])
    }

    /// Inside YAML's own quotes, a tag's quotes were escaped.
    fn unmask(&self, value: &str) -> String {
        let unescaped = |tag: &str| tag.replace("\\\"", "\"").replace("''", "'");
        value.chars().map(|c| self.tag(c).map_or_else(|| c.to_string(), unescaped)).collect()
    }

    /// Reads `text`, which is the masked text or its first lines.
    fn scalars(&self, text: &str) -> Result<Vec<Scalar>, Stop> {
        let (mut scalars, mut anchors, mut key) = (Vec::new(), HashMap::<usize, String>::default(), String::new());
        let mut open: Vec<Collection> = Vec::new();
        for event in Parser::new_from_str(text) {
            let (event, span) =
                event.map_err(|error| Stop::Syntax { reason: error.info().to_owned(), line: error.marker().line() })?;
            let (start, end) = (self.offset(span.start.index()), self.offset(span.end.index()));
            let not_a_mapping = || Stop::Syntax { reason: "it has no keys".to_owned(), line: span.start.line() };
            let is_in_brackets = open.last().is_some_and(|collection| collection.is_in_brackets);
            let (value, style, range) = match event {
                Event::Scalar(value, style, anchor, _) => {
                    anchors.insert(anchor, value.to_string());
                    (value.into_owned(), style, self.typed_range(start..end, style))
                }
                Event::Alias(anchor) => {
                    (anchors.get(&anchor).cloned().unwrap_or_default(), ScalarStyle::Plain, start..end)
                }
                Event::SequenceStart(..) if open.is_empty() => return Err(not_a_mapping()),
                Event::SequenceStart(..) | Event::MappingStart(..) => {
                    open.last_mut().map(Collection::next_is_key);
                    let keys = matches!(event, Event::MappingStart(..)).then(HashSet::default);
                    let is_in_brackets = is_in_brackets || self.yaml[start..].starts_with(['[', '{']);
                    open.push(Collection { keys, wants_key: true, is_in_brackets });
                    continue;
                }
                Event::SequenceEnd | Event::MappingEnd => {
                    open.pop();
                    continue;
                }
                _ => continue,
            };
            let is_whole_value = open.len() == 1;
            let collection = open.last_mut().ok_or_else(not_a_mapping)?;
            let has_tags = value.contains(|c| self.tag(c).is_some());
            let value = self.unmask(&value);
            if !collection.next_is_key() {
                scalars.push(Scalar {
                    key: key.clone(),
                    is_whole_value,
                    is_in_brackets,
                    value,
                    has_tags,
                    style,
                    range,
                });
            } else if collection.keys.as_mut().is_some_and(|keys| !keys.insert(value.clone())) {
                let problem = Problem::new(format!("the front matter has `{value}` twice")).hint("keep one of them");
                return Err(Stop::Repeated(Fault { problem, range }));
            } else if is_whole_value {
                key = value;
            }
        }
        Ok(scalars)
    }

    /// The parser's range runs on over the white space after a scalar, and after a quoted one over a comment too.
    fn typed_range(&self, range: Range<usize>, style: ScalarStyle) -> Range<usize> {
        let quote = match style {
            ScalarStyle::SingleQuoted => b'\'',
            ScalarStyle::DoubleQuoted => b'"',
            _ => return range.start..range.start + self.yaml[range].trim_end_matches([' ', '\t', '\n']).len(),
        };
        let mut at = range.start + 1;
        while at < range.end {
            let tag = self.tags.binary_search_by_key(&at, |tag| tag.start).map(|index| &self.tags[index]);
            at = match (tag, &self.yaml.as_bytes()[at..]) {
                (Ok(tag), _) => tag.end,
                (_, [b'\\', b'\\' | b'"', ..]) if quote == b'"' => at + 2,
                (_, [b'\'', b'\'', ..]) if quote == b'\'' => at + 2,
                (_, [byte, ..]) if *byte == quote => return range.start..at + 1,
                _ => at + 1,
            };
        }
        range
    }

    /// The parser notices a fault some lines after it. The faulty line is the one after the most lines that are sound.
    fn explain(&self, reason: &str, noticed: usize) -> Fault {
        let starts: Vec<usize> = [0].into_iter().chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let noticed = noticed.clamp(1, starts.len().max(2) - 1);
        let mut candidates = starts[..noticed].iter().rev().take(MOST_LINES_TRIED);
        let start =
            candidates.find(|start| self.scalars(&self.text[..**start]).is_ok()).unwrap_or(&starts[noticed - 1]);
        let start = self.offset(self.text[..*start].chars().count());
        let line = self.yaml[start..].lines().next().unwrap_or_default();

        let value = line.split_once(": ").map(|(_, value)| value.trim());
        let is_open = |opening: char, closing: char| {
            value.and_then(|value| value.strip_prefix(opening)).is_some_and(|rest| !rest.contains(closing))
        };
        let (reason, hint) = if is_open('"', '"') || is_open('\'', '\'') {
            ("this quote is not closed", "end the text with the same straight quote")
        } else if is_open('[', ']') {
            ("this list is not closed", "end it with `]`, and put a comma between its items")
        } else if line.starts_with('\t') {
            ("this line is indented with a tab", "indent with spaces")
        } else if value.is_none() && starts_with_word(line) && !line.trim_end().ends_with(':') {
            (
                "this line is not `key: value`",
                "put a colon and a space after the key; is the closing `---` above missing?",
            )
        } else {
            (reason, "each line is `key: value`; put a text that holds `: ` in \"quotes\", and indent with spaces")
        };
        let problem = Problem::new(format!("the front matter is not valid YAML: {reason}")).hint(hint);
        Fault { problem, range: start..start + line.len() }
    }
}

impl Collection {
    /// Moves on by one item.
    fn next_is_key(&mut self) -> bool {
        self.wants_key = !self.wants_key;
        self.keys.is_some() && !self.wants_key
    }
}

fn starts_with_word(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
}
