//! Data as JSON: one list of objects, or one object on each line.

use std::ops::Range;
use std::sync::Arc;

use serde::de::IgnoredAny;
use serde_json::{Deserializer, Map, Value as Json};

use super::sheet::{Cell, Content, Sheet};
use crate::diagnostic::{Diagnostic, Problem, Source};
use crate::expr::Value;
use crate::sim::rows::is_plain;

const SHAPES: &str = "a .json file is one list of objects, and a .jsonl file has one object on each line";

pub(super) fn list(source: &Arc<Source>) -> Result<Sheet<'_>, Diagnostic> {
    let text = source.text();
    serde_json::from_str::<IgnoredAny>(text).map_err(|error| not_json(source, 0, &error))?;
    let Some(inside) = text.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
        return Err(Problem::new("this file is not a list").hint(SHAPES).at(&source.span(0..1)));
    };
    let end = text.trim_end().len() - 1;
    objects(source, end - inside.len()..end)
}

pub(super) fn lines(source: &Arc<Source>) -> Result<Sheet<'_>, Diagnostic> {
    objects(source, 0..source.text().len())
}

/// Reads them one at a time, so that each has its place in the file.
fn objects(source: &Arc<Source>, within: Range<usize>) -> Result<Sheet<'_>, Diagnostic> {
    let mut sheet = Sheet { source, columns: Default::default(), row_count: 0 };
    let mut rest = &source.text()[within.clone()];
    loop {
        rest = rest.trim_start_matches(|mark: char| mark.is_whitespace() || mark == ',');
        let start = within.end - rest.len();
        let mut stream = Deserializer::from_str(rest).into_iter::<Json>();
        let Some(json) = stream.next() else { return Ok(sheet) };
        let json = json.map_err(|error| not_json(source, start, &error))?;
        let place = start..start + stream.byte_offset();
        rest = &rest[place.len()..];
        let Json::Object(object) = json else {
            return Err(Problem::new("this row is not an object").hint(SHAPES).at(&source.span(place)));
        };
        add_row(&mut sheet, object, place)?;
    }
}

fn add_row(sheet: &mut Sheet<'_>, object: Map<String, Json>, place: Range<usize>) -> Result<(), Diagnostic> {
    let empty = Cell { content: Content::Written("".into()), place: place.clone() };
    let mut members = Vec::new();
    flatten("", object, &mut members);
    sheet.row_count += 1;
    for (name, _) in &members {
        sheet.columns.entry(name.clone()).or_default();
    }
    sheet.check_size(place.clone())?;
    for column in sheet.columns.values_mut() {
        column.resize(sheet.row_count, empty.clone());
    }
    for (name, json) in members {
        let content = match &json {
            Json::String(text) => Content::Written(text.trim().to_owned().into()),
            Json::Array(items) if !items.iter().all(is_plain) => Content::Written(json.to_string().into()),
            _ => Value::from_json(&json).map_or(empty.content.clone(), Content::Typed),
        };
        sheet.columns[&name][sheet.row_count - 1].content = content;
    }
    Ok(())
}

/// The members of an inner object become columns such as `latency_p99`.
fn flatten(prefix: &str, object: Map<String, Json>, members: &mut Vec<(String, Json)>) {
    for (name, json) in object {
        match json {
            Json::Object(inner) => flatten(&format!("{prefix}{name}_"), inner, members),
            _ => members.push((format!("{prefix}{name}"), json)),
        }
    }
}

/// `start` is where the parser began.
fn not_json(source: &Arc<Source>, start: usize, error: &serde_json::Error) -> Diagnostic {
    let line = source.line_of(start) + error.line().saturating_sub(1);
    let reason = error.to_string();
    let reason = reason.split(" at line ").next().unwrap_or_default();
    Problem::new(format!("this is not valid JSON: {reason}")).hint(SHAPES).at(&source.span(source.line_range(line)))
}
