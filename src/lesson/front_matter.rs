//! A lesson's YAML front matter. This is the only module that touches `serde_yaml`.

use std::ops::Range;
use std::sync::Arc;

use serde_yaml::{Mapping, Value as Yaml};

use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Source, Span};
use crate::template::{self, Node, Place, Prose};

pub const LANGUAGE: &str = "language";
const TRANSLATED: [&str; 3] = ["title", "description", "course"];
const EXAMPLE: &str = "start the template with these lines:\n---\ntitle: A title\nlanguage: en\n---";
/// The YAML parser's time is quadratic in the depth of brackets.
const MAX_BYTES: usize = 16 << 10;
/// Stands for a tag while YAML is parsed, so that `title: {{n}} ways` needs no quotes.
const TAG_MARK: char = '\u{f8ff}';

#[derive(Debug)]
pub struct FrontMatter {
    pub entries: Vec<Entry>,
}

#[derive(Debug)]
pub struct Entry {
    pub key: String,
    pub span: Span,
    value: Yaml,
    /// Its strings, in order, as templates. None when its lines can be carried over as typed.
    pub texts: Option<Vec<Vec<Node>>>,
}

/// The YAML between the `---` lines at the start of a text, and where the rest begins.
pub fn split(text: &str) -> Option<(Range<usize>, usize)> {
    let mut lines = text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((line.trim_end(), *end - line.len(), *end))
    });
    let (_, _, start) = lines.find(|(line, ..)| !line.is_empty()).filter(|(line, ..)| *line == "---")?;
    lines.find(|(line, ..)| *line == "---" || *line == "...").map(|(_, closing, end)| (start..closing, end))
}

impl FrontMatter {
    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostics> {
        let first_line = source.span(source.line_range(1));
        let (range, _) = split(source.text()).ok_or_else(|| {
            Problem::new("this template has no front matter between two `---` lines").hint(EXAMPLE).at(&first_line)
        })?;
        if range.len() > MAX_BYTES {
            return Err(Problem::new("the front matter is past the limit of 16 KiB")
                .hint("is its closing `---` missing?")
                .at(&first_line)
                .into());
        }
        let yaml = &source.text()[range.clone()];
        let (masked, tags) = mask_tags(yaml);
        let mapping: Option<Mapping> =
            serde_yaml::from_str(&masked).map_err(|error| syntax_error(&error, source, range.start))?;
        let mapping = mapping.unwrap_or_default();

        // Each top-level key starts a line. Where that doesn't hold, or entries refer to each other, all are written anew.
        let is_key = |at: &usize| yaml[*at..].starts_with(|c: char| !c.is_whitespace() && !"#-]}".contains(c));
        let mut starts: Vec<usize> =
            [0].into_iter().chain(yaml.match_indices('\n').map(|(at, _)| at + 1)).filter(is_key).collect();
        let is_separable =
            starts.len() == mapping.len() && !masked.contains(": &") && !masked.trim_start().starts_with('{');
        starts.push(yaml.len());
        let (mut entries, mut found) = (Vec::new(), Diagnostics::default());
        for (index, (key, value)) in mapping.into_iter().enumerate() {
            let lines = if is_separable { starts[index]..starts[index + 1] } else { 0..yaml.len() };
            let span = source.span(range.start + lines.start..range.start + lines.start + yaml[lines].trim_end().len());
            entries.extend(found.keep(Entry::new(&key, value, span, &tags, is_separable)));
        }
        found.or(Self { entries })
    }

    /// The `language`, and where it is given.
    pub fn language(&self, source: &Arc<Source>) -> Result<(&str, &Span), Diagnostic> {
        let entry = self.entries.iter().find(|entry| entry.key == LANGUAGE);
        let missing = || {
            Problem::new("the front matter doesn't say which `language` this lesson is in")
                .hint("add a line such as `language: tr`")
        };
        let entry = entry.ok_or_else(|| missing().at(&source.span(source.line_range(1))))?;
        Ok((entry.value.as_str().ok_or_else(|| missing().at(&entry.span))?, &entry.span))
    }
}

impl Entry {
    fn new(key: &Yaml, mut value: Yaml, span: Span, tags: &[String], is_separable: bool) -> Result<Self, Diagnostics> {
        let key = key.as_str().map_or_else(|| flow(key), str::to_owned);
        if key == "order" && value.as_f64().is_none_or(|order| !order.is_finite()) {
            return Err(Problem::new("`order` must be a number").hint("as in `order: 2`").at(&span).into());
        }
        let is_translated = TRANSLATED.contains(&key.as_str()) && value.is_string();
        let has_tags = span.text().contains("{{");
        if is_separable && !is_translated && !has_tags && key != LANGUAGE {
            return Ok(Self { key, span, value, texts: None });
        }
        let (mut texts, mut found) = (Vec::new(), Diagnostics::default());
        each_string(&mut value, &mut |masked| {
            let text = unmask_tags(masked, tags);
            let nodes = found
                .keep(template::parse_fragment(&text, Place::FrontMatter, &template::locate_within(&text, &span)))
                .unwrap_or_default();
            let id = template::unwrap_lines(&text);
            let prose = Prose {
                has_words: is_translated && !id.is_empty(),
                id,
                span: span.clone(),
                place: Place::FrontMatter,
                nodes,
            };
            texts.push(vec![Node::Prose(Box::new(prose))]);
        });
        found.or(Self { key, span, value, texts: Some(texts) })
    }

    /// Its YAML, with these in place of its strings.
    pub fn to_yaml(&self, rendered: Vec<String>) -> String {
        if self.texts.is_none() {
            return format!("{}\n", self.span.text());
        }
        let (mut value, mut rendered) = (self.value.clone(), rendered.into_iter());
        each_string(&mut value, &mut |text| *text = rendered.next().unwrap_or_default());
        format!(
            "{}: {}\n",
            scalar(&self.key),
            value.as_str().map_or_else(|| flow(&value), |text| scalar(text.trim_end()))
        )
    }
}

fn mask_tags(yaml: &str) -> (String, Vec<String>) {
    let (mut masked, mut tags, mut from) = (String::new(), Vec::new(), 0);
    for range in template::tag_ranges(yaml) {
        masked += &format!("{}{TAG_MARK}{}{TAG_MARK}", &yaml[from..range.start], tags.len());
        from = range.end;
        // Inside YAML's own quotes, a tag's quotes were escaped.
        tags.push(yaml[range].replace("\\\"", "\"").replace("''", "'"));
    }
    (masked + &yaml[from..], tags)
}

fn unmask_tags(masked: &str, tags: &[String]) -> String {
    let part = |(index, part): (usize, &str)| {
        part.parse::<usize>()
            .ok()
            .and_then(|tag| tags.get(tag))
            .filter(|_| index % 2 == 1)
            .map_or(part, String::as_str)
            .to_owned()
    };
    masked.split(TAG_MARK).enumerate().map(part).collect()
}

fn syntax_error(error: &serde_yaml::Error, source: &Arc<Source>, start: usize) -> Diagnostic {
    let line = source.line_of(start) + error.location().map_or(0, |location| location.line().saturating_sub(1));
    let reason = error.to_string();
    Problem::new(format!(
        "the front matter is not valid YAML: {}",
        reason.split(" at line ").next().unwrap_or_default()
    ))
    .hint("each line is `key: value`; put a text that holds `: ` in \"quotes\", and indent with spaces")
    .at(&source.span(source.line_range(line)))
}

fn each_string(value: &mut Yaml, visit: &mut impl FnMut(&mut String)) {
    match value {
        Yaml::String(text) => visit(text),
        Yaml::Sequence(items) => items.iter_mut().for_each(|item| each_string(item, visit)),
        Yaml::Mapping(entries) => entries.values_mut().for_each(|item| each_string(item, visit)),
        Yaml::Tagged(tagged) => each_string(&mut tagged.value, visit),
        _ => {}
    }
}

/// Unquoted only where no reader, of YAML 1.1 either, could take it for anything but this text.
fn scalar(text: &str) -> String {
    let is_keyword =
        ["y", "n", "yes", "no", "on", "off", "true", "false", "null"].contains(&text.to_lowercase().as_str());
    let has_syntax =
        text.contains(": ") || text.contains(" #") || text.ends_with([':', ' ']) || text.contains(is_unprintable);
    if text.starts_with(char::is_alphabetic) && !is_keyword && !has_syntax { text.to_owned() } else { quoted(text) }
}

fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn quoted(text: &str) -> String {
    let json = serde_json::Value::from(text).to_string();
    json.chars().map(|c| if is_unprintable(c) { format!("\\u{:04x}", c as u32) } else { c.to_string() }).collect()
}

fn flow(value: &Yaml) -> String {
    match value {
        Yaml::String(text) => quoted(text),
        Yaml::Sequence(items) => format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", ")),
        Yaml::Mapping(entries) => format!(
            "{{{}}}",
            entries.iter().map(|(key, value)| format!("{}: {}", flow(key), flow(value))).collect::<Vec<_>>().join(", ")
        ),
        Yaml::Tagged(tagged) => format!("{} {}", tagged.tag, flow(&tagged.value)),
        _ => serde_yaml::to_string(value).unwrap_or_default().trim_end().to_owned(),
    }
}

/// What a finished lesson's front matter says of it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Summary {
    pub title: Option<String>,
    pub description: Option<String>,
    pub course: Option<String>,
    pub language: Option<String>,
    pub order: Option<f64>,
}

impl Summary {
    pub fn of(markdown: &str) -> Self {
        let yaml = split(markdown)
            .filter(|(range, _)| range.len() <= 4 * MAX_BYTES)
            .and_then(|(range, _)| serde_yaml::from_str::<Yaml>(&markdown[range]).ok());
        let Some(yaml) = yaml else { return Self::default() };
        let text = |key: &str| {
            yaml.get(key)
                .filter(|value| !value.is_null())
                .map(|value| value.as_str().map_or_else(|| flow(value), str::to_owned))
        };
        Self {
            title: text("title"),
            description: text("description"),
            course: text("course"),
            language: text(LANGUAGE),
            order: yaml.get("order").and_then(Yaml::as_f64),
        }
    }
}
