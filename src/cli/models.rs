//! `deney models`, and the reference page, from the models' own declarations.

use std::fmt::{self, Write};

use crate::diagnostic::Problem;
use crate::experiment::{DATA_KEYS, PROGRAM_KIND};
use crate::expr::function_usages;
use crate::host::models;
use crate::sim::{Declaration, Field, ModelKind, RowTable, workload};

const INTRODUCTION: &str = "# Reference

Every model and workload, with its fields, metrics and rows; the keys of programs and data files; and the functions.
This page is the output of `deney models --markdown`; [models.md](models.md) explains what the models do. A model that
replays operations also takes `workload`, the name of one of `[workloads]`.
";

/// One thing that `deney models NAME` describes.
struct Topic<'a> {
    name: &'a str,
    /// `model`, `workload` or `section`.
    what: &'static str,
    description: &'a str,
    fields: &'a [Field],
    lists: Vec<List>,
}

/// Names with their meanings, such as a model's metrics.
struct List {
    /// As the terminal shows it.
    title: String,
    description: String,
    /// Of the names' column, on the page.
    heading: &'static str,
    entries: Vec<(String, String)>,
}

impl List {
    fn new<'a>(title: &str, heading: &'static str, entries: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let entries = entries.map(|(name, meaning)| (name.to_owned(), meaning.to_owned())).collect();
        Self { title: title.to_owned(), description: String::new(), heading, entries }
    }

    fn of_fields(title: &str, heading: &'static str, fields: &[Field]) -> Self {
        Self::new(title, heading, fields.iter().map(|field| (&*field.name, &*field.description)))
    }

    fn of_rows(table: &RowTable) -> Self {
        let (name, axis) = (&table.name, table.axis());
        let description =
            format!("With `rows = \"{name}\"`, a grid has the further axis `{axis}`. {}", table.description);
        Self { description, ..Self::of_fields(&format!("rows \"{name}\""), "Column", &table.columns) }
    }
}

impl<'a> Topic<'a> {
    fn of(what: &'static str, declaration: &'a Declaration) -> Self {
        let Declaration { kind, description, fields, metrics } = declaration;
        let lists = (!metrics.is_empty()).then(|| List::of_fields("metrics", "Metric", metrics)).into_iter().collect();
        Self { name: kind, what, description, fields, lists }
    }

    fn of_model(model: &'a ModelKind) -> Self {
        let what = if model.declaration.kind == PROGRAM_KIND { "section" } else { "model" };
        let mut topic = Self::of(what, &model.declaration);
        topic.lists.extend(model.row_tables.iter().map(List::of_rows));
        topic
    }
}

fn topics(models: &[ModelKind]) -> Vec<Topic<'_>> {
    let mut topics: Vec<Topic<'_>> = models.iter().map(Topic::of_model).collect();
    topics.push(Topic {
        name: "data",
        what: "section",
        description: "A grid whose rows and columns are those of a file. A grid with no model at all is arithmetic: its keys are params, and its columns are derived.",
        fields: &[],
        lists: vec![List::new("keys", "Key", DATA_KEYS.iter().map(|key| (key.name, key.description)))],
    });
    topics.extend(workload::declarations().iter().map(|declaration| Topic::of("workload", declaration)));
    topics.push(Topic {
        name: "functions",
        what: "of expressions",
        description: "An expression is a string that starts with `=`.",
        fields: &[],
        lists: vec![List::new("functions", "Function", function_usages())],
    });
    topics
}

pub(super) fn describe(name: Option<&str>, as_markdown: bool) -> Result<String, Problem> {
    let models = models();
    let all = topics(&models);
    if let Some(name) = name.filter(|name| all.iter().all(|topic| topic.name != *name)) {
        return Err(Problem::unknown("model or workload", name, all.iter().map(|topic| topic.name)));
    }
    let mut text = if as_markdown { INTRODUCTION.to_owned() } else { String::new() };
    let write = if as_markdown { write_page } else { write_plain };
    for topic in all.iter().filter(|topic| name.is_none_or(|name| name == topic.name)) {
        write(&mut text, topic).unwrap_or_default();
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

fn write_page(text: &mut String, topic: &Topic<'_>) -> fmt::Result {
    let cell = |words: &str| words.replace('|', "\\|");
    writeln!(text, "\n## The `{}` {}\n\n{}", topic.name, topic.what, topic.description)?;
    if !topic.fields.is_empty() {
        writeln!(text, "\n| Field | Default | Takes | Meaning |\n|---|---|---|---|")?;
    }
    for field in topic.fields {
        let cells = [default(field), field.allowed(), field.description.clone()].map(|words| cell(&words));
        writeln!(text, "| `{}` | {} |", field.name, cells.join(" | "))?;
    }
    for field in topic.fields.iter().filter(|field| described_words(field).count() > 3) {
        writeln!(text, "\n| `{}` | Meaning |\n|---|---|", field.name)?;
        for (word, description) in described_words(field) {
            writeln!(text, "| `{word}` | {} |", cell(&description))?;
        }
    }
    for list in &topic.lists {
        if !list.description.is_empty() {
            writeln!(text, "\n{}", list.description.trim_end())?;
        }
        writeln!(text, "\n| {} | Meaning |\n|---|---|", list.heading)?;
        for (name, meaning) in &list.entries {
            writeln!(text, "| `{name}` | {} |", cell(meaning))?;
        }
    }
    Ok(())
}
