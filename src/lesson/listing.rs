//! `{{listing}}`: a part of the experiment file as typed, or a program's source.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use super::words::Words;
use crate::diagnostic::Problem;
use crate::experiment::{Content, Experiment, Item};
use crate::expr::Value;
use crate::results::Results;

pub(super) struct Listing {
    pub language: String,
    pub text: String,
}

/// Whether the experiment has this part or names this file.
pub(super) fn has(results: &Results, part: &str) -> bool {
    find(&results.experiment, part).is_ok() || results.experiment.names_input(part)
}

/// One file, or these parts, such as `grids.threshold`, each with the words of its experiment.
pub(super) fn listing(parts: &[(&str, Words<'_>)]) -> Result<Listing, Problem> {
    if let [(file, words)] = parts
        && let experiment = &words.results.experiment
        && !experiment.tree.contains_key(*file)
        && let Some(path) = experiment.input_file(file)
    {
        let text = words.results.input_text(&path, file).map_err(|fault| fault.as_problem())?;
        return Ok(Listing { language: language_of(&path).to_owned(), text });
    }
    let mut shown = Vec::new();
    for (part, words) in parts {
        shown.push(excerpt(find(&words.results.experiment, part)?, *words));
    }
    Ok(Listing { language: "toml".to_owned(), text: shown.join("\n") })
}

/// Highlighters know most languages by their files' extensions.
fn language_of(file: &Path) -> &str {
    match file.extension().and_then(|extension| extension.to_str()) {
        Some("mjs" | "cjs") => "js",
        Some(extension) if extension.chars().all(|c| c.is_ascii_alphanumeric()) => extension,
        _ => "",
    }
}

fn find<'a>(experiment: &'a Experiment, part: &str) -> Result<&'a Item, Problem> {
    let (mut table, mut rest) = (&experiment.tree, part);
    loop {
        if let Some(item) = table.get(rest) {
            return Ok(item);
        }
        let inner = rest.split_once('.').and_then(|(first, rest)| Some((&table.get(first)?.content, rest)));
        let Some((Content::Table(inner), deeper)) = inner else {
            let prefix = &part[..part.len() - rest.len()];
            return Err(Problem::unknown(
                "part of the experiment",
                part,
                table.keys().map(|key| format!("{prefix}{key}")),
            ));
        };
        (table, rest) = (inner, deeper);
    }
}

fn mark_lines(item: &Item, lines: &mut BTreeSet<usize>) {
    let source = item.span.source();
    let is_inline = item.span.text().starts_with('{');
    match &item.content {
        Content::Table(table) if !is_inline => {
            lines.insert(item.span.line());
            table.values().for_each(|item| mark_lines(item, lines));
        }
        // An array of `[[tables]]` lies wherever its tables do.
        Content::Array(items)
            if item.span.text().starts_with("[[")
                && items.iter().all(|item| matches!(item.content, Content::Table(_))) =>
        {
            items.iter().for_each(|item| mark_lines(item, lines));
        }
        _ => lines.extend(item.span.line()..=source.line_of(item.span.range().end.saturating_sub(1))),
    }
}

/// The item's lines, with the comments and blank lines between them, with its labels translated, and at the reader's setting.
fn excerpt(item: &Item, words: Words<'_>) -> String {
    let experiment = &*words.results.experiment;
    let source = &experiment.source;
    let mut lines = BTreeSet::new();
    mark_lines(item, &mut lines);
    let is_filler = |line: usize| {
        source.text()[source.line_range(line)].trim_start().chars().next().is_none_or(|first| first == '#')
    };
    let mut stretches: Vec<(usize, usize)> = Vec::new();
    for line in lines {
        match stretches.last_mut() {
            Some((_, last)) if (*last + 1..line).all(is_filler) => *last = line,
            _ => stretches.push((line, line)),
        }
    }
    let mut changes = moved_params(words.results);
    for label in experiment.labels() {
        let translated = words.label(experiment, label);
        if translated != label.text {
            changes.push((label.span.range(), serde_json::Value::from(translated).to_string()));
        }
    }
    changes.sort_by_key(|(range, _)| range.start);
    let mut changes = changes.into_iter().peekable();
    let mut shown = Vec::new();
    for (first, last) in stretches {
        let (mut from, end) = (source.line_range(first).start, source.line_range(last).end);
        let mut text = String::new();
        while let Some((range, new)) = changes.next_if(|(range, _)| range.end <= end) {
            if range.start >= from {
                text += &source.text()[from..range.start];
                text += &new;
                from = range.end;
            }
        }
        shown.push(text + &source.text()[from..end] + "\n");
    }
    shown.join("\n")
}

/// Where the file has each param that a reader's control has moved, and its value now.
fn moved_params(results: &Results) -> Vec<(Range<usize>, String)> {
    let experiment = &results.experiment;
    let mut moved = Vec::new();
    for (name, setting) in &experiment.params {
        let (Ok(item), Some(value)) = (find(experiment, &format!("params.{name}")), results.named.get(name)) else {
            continue;
        };
        let typed = || item.span.text().parse::<toml::Value>().ok().and_then(|typed| typed.try_into::<Value>().ok());
        if !item.span.range().contains(&setting.span.range().start) && typed().as_ref() != Some(value) {
            moved.push((item.span.range(), value.to_json().to_string()));
        }
    }
    moved
}
