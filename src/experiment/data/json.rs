//! Data as JSON: a list of objects, by itself or inside an object, or one object on each line.

use std::ops::Range;
use std::sync::Arc;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Deserializer, Map, Value as Json};

use super::Options;
use super::sheet::{Cell, Content, Sheet};
use crate::diagnostic::{Diagnostic, Problem, Source};
use crate::expr::Value;
use crate::maps::IndexMap;
use crate::sim::rows::is_plain;

const SHAPES: &str = "a .json file holds a list of objects, and a .jsonl file has one object on each line";

/// How far into objects within objects a list is looked for.
const MAX_DEPTH: usize = 4;

pub(super) fn list<'a>(source: &'a Arc<Source>, options: &Options) -> Result<Sheet<'a>, Diagnostic> {
    let text = source.text();
    serde_json::from_str::<IgnoredAny>(text).map_err(|error| not_json(source, 0, &error))?;
    let whole = text.len() - text.trim_start().len()..text.trim_end().len();
    let list = match &options.list {
        None if text[whole.clone()].starts_with('[') => whole,
        None => only_list(source, whole, options)?,
        Some(name) => {
            let lists = lists_in(text, whole, MAX_DEPTH);
            let unknown = || Problem::unknown("list of objects", &name.text, lists.keys()).at(&name.span);
            lists.get(&name.text).cloned().ok_or_else(|| unknown().note(format!("in {}", source.name())))?
        }
    };
    objects(source, list.start + 1..list.end - 1)
}

/// Of those that are least deep. A benchmark's file also lists, further in, such things as the machine's caches.
fn only_list(source: &Arc<Source>, whole: Range<usize>, options: &Options) -> Result<Range<usize>, Diagnostic> {
    let mut by_depth = (1..=MAX_DEPTH).map(|depth| lists_in(source.text(), whole.clone(), depth));
    let lists = by_depth.find(|lists| !lists.is_empty()).unwrap_or_default();
    let start = source.span(whole.start..whole.start + 1);
    match Vec::from_iter(lists.keys().map(String::as_str))[..] {
        [] => Err(Problem::new("this holds no list of objects").hint(SHAPES).at(&start)),
        [_] => Ok(lists[0].clone()),
        ref names => {
            let problem = Problem::new(format!("this holds several lists of objects: {:.200}", names.join(", ")));
            Err(options.at(problem.hint(format!("pick one, as in `list = {:?}`", names[0])), &start))
        }
    }
}

/// The places of the lists of objects in a value, by names such as `report.results`.
fn lists_in(text: &str, value: Range<usize>, depth: usize) -> IndexMap<String, Range<usize>> {
    let mut lists = IndexMap::default();
    if depth == 0 || !text[value.clone()].starts_with('{') {
        return lists;
    }
    let mut offset = value.start + 1;
    while let Some((name, _)) = next_value::<String>(text, &mut offset)
        && let Some((IgnoredAny, member)) = next_value(text, &mut offset)
    {
        if text[member.clone()].strip_prefix('[').is_some_and(|items| items.trim_start().starts_with('{')) {
            lists.insert(name, member);
        } else {
            let inner = lists_in(text, member, depth - 1).into_iter();
            lists.extend(inner.map(|(inner, place)| (format!("{name}.{inner}"), place)));
        }
    }
    lists
}

/// The next name or value of an object in valid JSON, with its place. None at the object's end.
fn next_value<T: DeserializeOwned>(text: &str, offset: &mut usize) -> Option<(T, Range<usize>)> {
    let rest = text[*offset..].trim_start_matches(|mark: char| mark.is_whitespace() || mark == ',' || mark == ':');
    let (start, mut stream) = (text.len() - rest.len(), Deserializer::from_str(rest).into_iter());
    let value = stream.next()?.ok()?;
    *offset = start + stream.byte_offset();
    Some((value, start..*offset))
}

/// Google Benchmark and Python write `NaN` and `Infinity`, which JSON lacks. The first becomes `null`, and the second
/// a text, which is then told at its cell.
pub(super) fn made_valid(source: Arc<Source>) -> Arc<Source> {
    const WORDS: [&str; 4] = ["NaN", "-NaN", "Infinity", "-Infinity"];
    let text = source.text();
    if !WORDS.iter().any(|word| text.contains(word)) {
        return source;
    }
    let (mut valid, mut offset) = (String::new(), 0);
    while let Some(letter) = text[offset..].chars().next() {
        let start = offset;
        if let Some(word) = WORDS.iter().find(|word| text[start..].starts_with(**word)) {
            valid += &if word.ends_with("NaN") { "null".to_owned() } else { format!("\"{word}\"") };
            offset += word.len();
            continue;
        }
        if letter != '"' {
            offset += letter.len_utf8();
        } else if next_value::<IgnoredAny>(text, &mut offset).is_none() {
            return source;
        }
        valid += &text[start..offset];
    }
    Source::new(source.name(), &valid)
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
