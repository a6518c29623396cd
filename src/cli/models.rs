//! `deney models`, and the reference page, from the models' own declarations.

use std::fmt::Write;

use crate::diagnostic::Problem;
use crate::host::models;
use crate::sim::{Declaration, Field, workload};

const INTRODUCTION: &str = "# Reference\n\nEvery model and workload, with its fields and metrics. This page is the output of `deney models --markdown`;\n[models.md](models.md) explains what they do. A model that replays operations also takes `workload`, the name of one of `[workloads]`.\n";

pub(super) fn describe(kind: Option<&str>, as_markdown: bool) -> Result<String, Problem> {
    let models = models();
    let all: Vec<(&str, &Declaration)> = models
        .iter()
        .map(|model| ("model", &model.declaration))
        .chain(workload::declarations().iter().map(|declaration| ("workload", declaration)))
        .collect();
    let chosen: Vec<_> =
        all.iter().filter(|(_, declaration)| kind.is_none_or(|kind| kind == declaration.kind)).collect();
    if chosen.is_empty() {
        return Err(Problem::unknown(
            "model or workload",
            kind.unwrap_or_default(),
            all.iter().map(|(_, declaration)| declaration.kind),
        ));
    }
    let mut text = if as_markdown { INTRODUCTION.to_owned() } else { String::new() };
    for (what, declaration) in chosen {
        if as_markdown { page(&mut text, what, declaration) } else { plain(&mut text, what, declaration) }
            .unwrap_or_default();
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

fn described_words(field: &Field) -> impl Iterator<Item = (&str, String)> {
    field.words().into_iter().filter(|(_, description)| !description.is_empty())
}

fn plain(text: &mut String, what: &str, declaration: &Declaration) -> std::fmt::Result {
    let wrapped = |words: &str, indent: usize| {
        textwrap::fill(
            words,
            textwrap::Options::new(100).initial_indent(&" ".repeat(indent)).subsequent_indent(&" ".repeat(indent)),
        )
    };
    writeln!(text, "{what} \"{}\"\n{}\n\n  fields:", declaration.kind, wrapped(&declaration.description, 2))?;
    for field in &declaration.fields {
        let default =
            if field.default().is_some() { format!(" = {}", default(field)) } else { format!(" ({})", default(field)) };
        writeln!(
            text,
            "    {}{default}\n{}",
            field.name,
            wrapped(&format!("{} Takes {}.", field.description, field.allowed()), 8)
        )?;
        described_words(field)
            .try_for_each(|(word, description)| writeln!(text, "{}", wrapped(&format!("{word}: {description}"), 10)))?;
    }
    if !declaration.metrics.is_empty() {
        writeln!(text, "\n  metrics:")?;
    }
    declaration
        .metrics
        .iter()
        .try_for_each(|metric| writeln!(text, "    {}\n{}", metric.name, wrapped(&metric.description, 8)))?;
    writeln!(text)
}

fn page(text: &mut String, what: &str, declaration: &Declaration) -> std::fmt::Result {
    let cell = |words: &str| words.replace('|', "\\|");
    writeln!(text, "\n## The `{}` {what}\n\n{}\n", declaration.kind, declaration.description)?;
    writeln!(text, "| Field | Default | Takes | Meaning |\n|---|---|---|---|")?;
    for field in &declaration.fields {
        writeln!(
            text,
            "| `{}` | {} | {} | {} |",
            field.name,
            cell(&default(field)),
            cell(&field.allowed()),
            cell(&field.description)
        )?;
    }
    for field in declaration.fields.iter().filter(|field| described_words(field).count() > 3) {
        writeln!(text, "\n| `{}` | Meaning |\n|---|---|", field.name)?;
        described_words(field)
            .try_for_each(|(word, description)| writeln!(text, "| `{word}` | {} |", cell(&description)))?;
    }
    if !declaration.metrics.is_empty() {
        writeln!(text, "\n| Metric | Meaning |\n|---|---|")?;
    }
    declaration
        .metrics
        .iter()
        .try_for_each(|metric| writeln!(text, "| `{}` | {} |", metric.name, cell(&metric.description)))
}
