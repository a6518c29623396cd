//! `deney models`, and how it looks in a terminal.

mod page;
mod topics;

use std::fmt::{self, Write};

use crate::diagnostic::Problem;
use crate::host::models;
use crate::sim::Field;
use topics::{Topic, described_words, topics};

pub(super) fn describe(name: Option<&str>, as_markdown: bool) -> Result<String, Problem> {
    let models = models();
    let all = topics(&models);
    if let Some(name) = name.filter(|name| all.iter().all(|topic| topic.name != *name)) {
        return Err(Problem::unknown("model or workload", name, all.iter().map(|topic| topic.name)));
    }
    let chosen = all.iter().filter(|topic| name.is_none_or(|name| name == topic.name));
    if as_markdown {
        return Ok(page::of(chosen));
    }
    let mut text = String::new();
    for topic in chosen {
        write_plain(&mut text, topic).unwrap_or_default();
    }
    Ok(text)
}

fn default(field: &Field) -> String {
    match field.default() {
        Some(value) => value.to_json().to_string(),
        None if field.required => "required".to_owned(),
        None => "unset".to_owned(),
    }
}

fn wrapped(words: &str, indent: usize) -> String {
    let indent = " ".repeat(indent);
    textwrap::fill(words, textwrap::Options::new(100).initial_indent(&indent).subsequent_indent(&indent))
}

fn write_plain(text: &mut String, topic: &Topic<'_>) -> fmt::Result {
    let Topic { name, what, .. } = topic;
    match *what {
        "model" | "workload" => writeln!(text, "{what} \"{name}\"")?,
        "section" => writeln!(text, "section [{name}.NAME]")?,
        _ => writeln!(text, "{name} {what}")?,
    }
    writeln!(text, "{}", wrapped(topic.description, 2))?;
    if !topic.fields.is_empty() {
        writeln!(text, "\n  fields:")?;
    }
    for field in topic.fields {
        match field.default() {
            Some(_) => writeln!(text, "    {} = {}", field.name, default(field))?,
            None => writeln!(text, "    {} ({})", field.name, default(field))?,
        }
        writeln!(text, "{}", wrapped(&format!("{} Takes {}.", field.description, field.allowed()), 8))?;
        for (word, description) in described_words(field) {
            writeln!(text, "{}", wrapped(&format!("{word}: {description}"), 10))?;
        }
    }
    for list in &topic.lists {
        writeln!(text, "\n  {}:", list.title)?;
        if !list.description.is_empty() {
            writeln!(text, "{}", wrapped(&list.description, 4))?;
        }
        for (name, meaning) in &list.entries {
            writeln!(text, "    {name}\n{}", wrapped(meaning, 8))?;
        }
    }
    writeln!(text)
}
