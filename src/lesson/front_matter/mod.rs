//! A lesson's YAML front matter. It is carried to the lesson byte for byte, but for the texts that are translated or
//! filled in, since other tools read `no`, `1.10` or a date each in their own way.

mod quoting;
#[cfg(test)]
mod tests;
mod yaml;

use std::ops::Range;
use std::sync::Arc;

pub use self::quoting::quoted;
use self::yaml::{LANGUAGE, Scalar};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Source, Span};
use crate::template;

const ORDER: &str = "order";
const TRANSLATED: [&str; 3] = ["title", "description", "course"];
const EXAMPLE: &str = "start the template with these lines:\n---\ntitle: A title\nlanguage: en\n---";
const MAX_BYTES: usize = 16 << 10;

#[derive(Debug)]
pub struct FrontMatter {
    /// What is translated or holds tags, in order.
    pub texts: Vec<Text>,
    yaml: Span,
    language: Option<Scalar>,
}

#[derive(Debug)]
pub struct Text {
    /// The top-level key that it is under.
    pub key: String,
    /// Without YAML's quotes, and with its tags.
    pub text: String,
    pub span: Span,
    pub is_translated: bool,
    scalar: Scalar,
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
            let problem = Problem::new("the front matter is past the limit of 16 KiB");
            return Err(problem.hint("is its closing `---` missing?").at(&first_line).into());
        }
        let yaml = source.span(range);
        let scalars = yaml::read(yaml.text(), &template::tag_ranges(yaml.text()))
            .map_err(|fault| fault.problem.at(&part(&yaml, fault.range)))?;

        let (mut texts, mut language) = (Vec::new(), None);
        for scalar in scalars {
            let span = part(&yaml, scalar.range.clone());
            let is_translated = scalar.is_whole_value && TRANSLATED.contains(&&*scalar.key) && scalar.is_string();
            if scalar.key == ORDER && scalar.number().is_none() {
                return Err(Problem::new("`order` must be a number").hint("as in `order: 2`").at(&span).into());
            } else if scalar.key == LANGUAGE && scalar.is_whole_value {
                language = Some(scalar);
            } else if is_translated || scalar.has_tags {
                texts.push(Text { key: scalar.key.clone(), text: scalar.value.clone(), span, is_translated, scalar });
            }
        }
        Ok(Self { texts, yaml, language })
    }

    /// The `language`, and where it is given.
    pub fn language(&self, source: &Arc<Source>) -> Result<(&str, Span), Diagnostic> {
        let missing = |span: &Span| {
            let problem = Problem::new("the front matter doesn't say which `language` this lesson is in");
            problem.hint("add a line such as `language: tr`").at(span)
        };
        let scalar = self.language.as_ref().ok_or_else(|| missing(&source.span(source.line_range(1))))?;
        let span = part(&self.yaml, scalar.range.clone());
        if scalar.is_string() { Ok((&scalar.value, span)) } else { Err(missing(&span)) }
    }

    /// The YAML of a lesson in `language`, with `rendered` in place of [`Self::texts`].
    pub fn write(&self, language: &str, rendered: &[String]) -> String {
        let texts = self.texts.iter().zip(rendered).map(|(text, rendered)| (&text.scalar, rendered.as_str()));
        let mut changes: Vec<_> = texts.chain(self.language.as_ref().map(|scalar| (scalar, language))).collect();
        changes.sort_by_key(|(scalar, _)| scalar.range.start);
        let (source, mut yaml, mut from) = (self.yaml.text(), String::new(), 0);
        for (scalar, text) in changes {
            yaml += &source[from..scalar.range.start];
            yaml += &quoting::rewrite(scalar, &source[scalar.range.clone()], text);
            from = scalar.range.end;
        }
        yaml + &source[from..]
    }
}

fn part(whole: &Span, range: Range<usize>) -> Span {
    let start = whole.range().start;
    whole.source().span(start + range.start..start + range.end)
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
        let yaml = split(markdown).filter(|(range, _)| range.len() <= 4 * MAX_BYTES);
        yaml.map(|(range, _)| Self::of_yaml(&markdown[range])).unwrap_or_default()
    }

    pub fn of_yaml(yaml: &str) -> Self {
        let scalars = yaml::read(yaml, &[]).unwrap_or_default();
        let under = |key: &'static str| scalars.iter().filter(move |scalar| scalar.key == key && !scalar.is_null());
        let text = |key: &'static str| {
            let parts: Vec<&str> = under(key).map(|scalar| scalar.value.trim_end()).collect();
            (!parts.is_empty()).then(|| parts.join(", "))
        };
        Self {
            title: text("title"),
            description: text("description"),
            course: text("course"),
            language: text(LANGUAGE),
            order: under(ORDER).next().and_then(Scalar::number),
        }
    }
}
