//! A lesson's YAML front matter. It is carried to the lesson byte for byte, but for the texts that are translated or
//! filled in, since other tools read `no`, `1.10` or a date each in their own way.

mod bounds;
mod nodes;
mod quoting;
mod summary;
#[cfg(test)]
mod tests;
mod yaml;

use std::ops::Range;
use std::sync::Arc;

use self::bounds::MAX_BYTES;
pub use self::bounds::{body_start, split};
use self::nodes::Scalar;
pub use self::quoting::{to_yaml, with_front_matter};
pub use self::summary::Summary;
use self::yaml::Yaml;
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity, Source, Span};
use crate::maps::HashSet;
use crate::template;

const LANGUAGE: &str = "language";
const ORDER: &str = "order";
const DRAFT: &str = "draft";
pub(super) const CREDIT: &str = "credit";
const TRANSLATED: [&str; 5] = ["title", "description", "course", "section", CREDIT];
/// The other keys that we read. Any further key is another tool's.
const UNTRANSLATED: [&str; 3] = [LANGUAGE, ORDER, DRAFT];
const EXAMPLE: &str = "start the template with these lines:\n---\ntitle: A title\nlanguage: en\n---";
/// It is also parsed again to find the place of each entry.
const MOST_ENTRIES: usize = 500;

#[derive(Debug)]
pub struct FrontMatter {
    /// What is translated or holds tags, in order.
    pub texts: Vec<Text>,
    /// About keys that look like misspellings of ours.
    pub warnings: Vec<Diagnostic>,
    pub is_draft: bool,
    yaml: Span,
    language: Option<Text>,
}

#[derive(Debug)]
pub struct Text {
    /// The top-level key that it is under.
    pub key: String,
    /// Without YAML's quotes, and with its tags.
    pub text: String,
    pub span: Span,
    pub is_translated: bool,
    has_tags: bool,
    may_be_in_brackets: bool,
}

/// One value of a YAML file.
#[derive(Debug, Clone)]
pub struct Entry {
    /// The top-level key that it is under.
    pub key: String,
    pub key_span: Span,
    /// It is that key's value, and not an item in it.
    pub is_whole_value: bool,
    /// As it was typed, without quotes. It is empty for a key with no value.
    pub text: String,
    pub span: Span,
}

/// The values of a file that is all YAML, with the same messages as front matter gets.
pub fn entries(source: &Arc<Source>) -> Result<Vec<Entry>, Diagnostic> {
    if source.text().len() > MAX_BYTES {
        return Err(Problem::new("this file is past the limit of 16 KiB").at(&source.span(source.line_range(1))));
    }
    // Typed like front matter, it ends in a `---`, which YAML takes for the start of another document.
    let closed = split(source.text()).filter(|(_, end)| source.text()[*end..].trim().is_empty());
    let text = closed.map_or(source.text(), |(yaml, _)| &source.text()[..yaml.end]);
    let yaml = Yaml::new(text, &[]).called("this file");
    let entry = |scalar: &Scalar| Entry {
        key: scalar.key.clone(),
        key_span: source.span(yaml.key_range(scalar)),
        is_whole_value: scalar.is_whole_value,
        text: if scalar.value.is_null() { String::new() } else { yaml.text(scalar) },
        span: source.span(yaml.range(scalar)),
    };
    let scalars = yaml.scalars().map_err(|fault| fault.problem.at(&source.span(fault.range)))?;
    if let Some(first_past) = scalars.get(MOST_ENTRIES) {
        let problem = Problem::new(format!("this file is past the limit of {MOST_ENTRIES} values"));
        return Err(problem.at(&entry(first_past).key_span));
    }
    Ok(scalars.iter().map(entry).collect())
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
        let span = source.span(range);
        let tags = template::tag_ranges(span.text());
        let yaml = Yaml::new(span.text(), &tags);
        let scalars = yaml.scalars().map_err(|fault| fault.problem.at(&part(&span, fault.range)))?;
        let text = |scalar: &Scalar| Text {
            key: scalar.key.clone(),
            text: yaml.text(scalar),
            span: part(&span, yaml.range(scalar)),
            is_translated: is_translated(scalar),
            has_tags: yaml.has_tags(scalar),
            may_be_in_brackets: !scalar.is_whole_value || yaml.is_in_brackets(),
        };

        let (mut texts, mut language, mut warnings) = (Vec::new(), None, Vec::new());
        let keys: HashSet<&str> = scalars.iter().map(|scalar| scalar.key.as_str()).collect();
        let (mut with_tags, mut is_draft) = (HashSet::default(), false);
        for scalar in &scalars {
            if let Some(meant) = misspelt_key(scalar, &keys) {
                let problem = Problem::new(format!("unknown key `{}` in the front matter", scalar.key));
                let message = problem.hint(format!("did you mean `{meant}`?")).at(&part(&span, yaml.key_range(scalar)));
                // Without these, the lesson would have no language, or be published by accident.
                if meant == LANGUAGE || (meant == DRAFT && flag(scalar) == Some(true)) {
                    return Err(message.into());
                }
                warnings.push(message.with_severity(Severity::Warning));
            }
            // Each tag has its own mark, so a value with tags that comes again is an alias, and follows its anchor.
            let has_own_tags = yaml.has_tags(scalar) && with_tags.insert(&scalar.value);
            if scalar.key == ORDER && scalar.number().is_none() {
                let problem = Problem::new("`order` must be a number").hint("as in `order: 2`");
                return Err(problem.at(&part(&span, yaml.range(scalar))).into());
            } else if scalar.key == DRAFT {
                let problem = Problem::new("`draft` must be true or false").hint("as in `draft: true`");
                is_draft = flag(scalar).ok_or_else(|| problem.at(&part(&span, yaml.range(scalar))))?;
            } else if scalar.key == LANGUAGE && scalar.is_whole_value {
                if !scalar.value.is_string() {
                    return Err(no_language().at(&part(&span, yaml.range(scalar))).into());
                }
                language = Some(text(scalar));
            } else if is_translated(scalar) || has_own_tags {
                texts.push(text(scalar));
            }
        }
        Ok(Self { texts, language, warnings, is_draft, yaml: span })
    }

    /// The `language`, and where it is given.
    pub fn language(&self, source: &Arc<Source>) -> Result<(&str, &Span), Diagnostic> {
        let language = self.language.as_ref().ok_or_else(|| no_language().at(&source.span(source.line_range(1))))?;
        Ok((&language.text, &language.span))
    }

    /// The YAML of a lesson in `language`, with `rendered` in place of [`Self::texts`].
    pub fn write(&self, language: &str, rendered: &[String]) -> String {
        let mut changes: Vec<(&Text, &str)> = self.texts.iter().zip(rendered.iter().map(String::as_str)).collect();
        changes.retain(|(old, new)| old.has_tags || old.text != *new);
        // A reader of YAML 1.1 takes Norwegian's code for `false`.
        if let Some(old) = self.language.as_ref().filter(|old| old.text != language || quoting::is_keyword(language)) {
            changes.push((old, language));
        }
        changes.sort_by_key(|(old, _)| old.span.range().start);
        let (source, mut yaml, mut from) = (self.yaml.source().text(), String::new(), self.yaml.range().start);
        for (old, new) in changes {
            // Only a value that is used as a key elsewhere can come twice.
            let Some(between) = source.get(from..old.span.range().start) else { continue };
            yaml += between;
            yaml += &quoting::in_style_of(old.span.text(), new, old.may_be_in_brackets);
            from = old.span.range().end;
        }
        yaml + &source[from..self.yaml.range().end]
    }
}

fn is_translated(scalar: &Scalar) -> bool {
    let has_words = scalar.value.as_str().is_some_and(|text| !text.is_empty());
    has_words && scalar.is_whole_value && TRANSLATED.contains(&scalar.key.as_str())
}

/// Also as YAML 1.1 spells it, and in quotes, since other tools take those.
fn flag(scalar: &Scalar) -> Option<bool> {
    let spelled = || match scalar.value.as_str()?.to_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    };
    let is_empty = scalar.value.is_null().then_some(false);
    scalar.value.as_bool().or(is_empty).or_else(spelled).filter(|_| scalar.is_whole_value)
}

fn no_language() -> Problem {
    Problem::new("the front matter doesn't say which `language` this lesson is in")
        .hint("add a line such as `language: tr`")
}

/// The key of ours that the lesson lacks, and that this value's key is a slip of the hand away from.
fn misspelt_key(scalar: &Scalar, present: &HashSet<&str>) -> Option<&'static str> {
    let typed = scalar.key.to_lowercase();
    let is_near = |ours: &&str| {
        let slips = if ours.len() < 8 { 1 } else { 2 };
        // With another first letter it is another word, as `border` is beside `order`.
        typed.starts_with(&ours[..1]) && strsim::osa_distance(&typed, ours) <= slips
    };
    let mut lacking = TRANSLATED.into_iter().chain(UNTRANSLATED).filter(|ours| !present.contains(ours));
    lacking.find(|ours| scalar.is_whole_value && is_near(ours))
}

fn part(whole: &Span, range: Range<usize>) -> Span {
    let start = whole.range().start;
    whole.source().span(start + range.start..start + range.end)
}
