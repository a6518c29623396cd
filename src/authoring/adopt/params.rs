//! Makes params of a program's named numeric constants.

use std::ops::Range;

use super::blocks::extension;
use super::commands::{is_runnable, is_sql};
use super::program_file::{Param, ProgramFile};
use crate::expr::{Number, Value};
use crate::maps::HashMap;
use crate::statements::{Constant, Given, Names, Phrase, are_alike, constants, whole_numbers_in_texts};

/// A smaller number in a text is too often something else that happens to be equal.
const LEAST_TOLD_OF: f64 = 13.0;
/// How many words before a number in a text may name its constant.
const NAMING_WORDS: usize = 3;

/// Each param's name, by its constant's name and value. Files that agree on both share the param.
pub type KnownConstants = HashMap<(String, String), String>;

/// Gives the file a template and params, if it has such constants.
pub fn extract(file: &mut ProgramFile, known: &mut KnownConstants, names: &mut Names) {
    let source = file.text.as_str();
    let is_code = (is_runnable(&file.name) && !is_sql(&file.name)) || extension(&file.name).starts_with('h');
    // Handlebars has no sure way to escape these.
    if !is_code || source.contains("\\{{") || source.contains("{{{") {
        return;
    }
    let (in_texts, mut tags) = (whole_numbers_in_texts(source), Vec::new());
    for constant in constants(source) {
        let Some(number) = setting(&constant, source) else { continue };
        let (spelling, plain) = (&source[constant.literal.clone()], Value::Number(number).to_string());
        let name = known.entry((constant.name.to_owned(), plain.clone()));
        let name = name.or_insert_with(|| names.take(&[constant.name.to_owned()])).clone();
        let tag =
            if spelling == plain { format!("{{{{{name}}}}}") } else { format!("{{{{like {name} \"{spelling}\"}}}}") };
        tags.push((constant.literal.clone(), tag));

        for typed in
            in_texts.iter().filter(|typed| source[(*typed).clone()] == plain && number.to_f64() >= LEAST_TOLD_OF)
        {
            let line = source[..typed.start].matches('\n').count() + 1;
            let opening = format!("{}.hbs:{line} has {plain} typed inside a text", file.path);
            if is_named_before(source, typed, constant.name) && can_be_tag(source, typed) {
                tags.push((typed.clone(), format!("{{{{{name}}}}}")));
                file.notes.push(format!("{opening}; the words there name `{name}`, so it follows that now"));
            } else {
                file.notes.push(format!("{opening}; if that is `{name}`, write {{{{{name}}}}} there"));
            }
        }
        file.params.push(Param {
            given: Given { name, comment: constant.comment.to_owned(), number },
            value: plain,
            from: None,
        });
    }
    file.template = (!tags.is_empty()).then(|| with_tags(source, tags));
}

/// Its number, unless it is only where a variable starts.
fn setting(constant: &Constant<'_>, source: &str) -> Option<Number> {
    let Value::Number(number) = constant.value else { return None };
    let digits = source[constant.literal.clone()].trim_start_matches('-').as_bytes();
    let is_octal = matches!(digits, [b'0', b'0'..=b'9', ..]);
    let fits_toml = matches!(number, Number::Int(_)) || number.to_f64().abs() < 1e15;
    let is_capitals = !constant.name.contains(char::is_lowercase);
    let is_counter = !is_capitals && number.to_f64() == 0.0;
    let is_fixed = assignments(source, constant.name) <= 1;
    (fits_toml && !is_octal && !is_counter && is_fixed && can_be_tag(source, &constant.literal)).then_some(number)
}

/// How often a name is given a value, other than as an argument of a call.
fn assignments(source: &str, name: &str) -> usize {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let assigns = |at: &usize| {
        let (before, after) = (&source[..*at], &source[at + name.len()..]);
        let rest = after.trim_start_matches(' ');
        let is_argument = after.starts_with('=') && before.trim_end_matches(' ').ends_with(['(', ',']);
        // As in `print(f"n={n}")`.
        let is_in_text = before.rsplit('\n').next().is_some_and(|line| line.matches(['"', '\'', '`']).count() % 2 == 1);
        let is_plain = rest.starts_with('=') && !rest.starts_with("==") && !rest.starts_with("=>");
        let changes = ["+=", "-=", "*=", "/=", "//=", "%=", "^=", "|=", "<<=", ">>=", "++", "--"];
        let is_whole = !before.ends_with(is_in_name) && !before.ends_with('.');
        is_whole && !is_argument && !is_in_text && (is_plain || changes.iter().any(|change| rest.starts_with(change)))
    };
    source.match_indices(name).map(|(at, _)| at).filter(assigns).count()
}

fn can_be_tag(source: &str, range: &Range<usize>) -> bool {
    !source[..range.start].ends_with(['{', '\\']) && !source[range.end..].starts_with('}')
}

/// As in `print("crash at write 55000")`, for the constant `CRASH`.
fn is_named_before(source: &str, number: &Range<usize>, constant: &str) -> bool {
    let is_break = |c: char| "\"'`|,;\n".contains(c) || c.is_ascii_digit();
    let before = source[..number.start].rsplit(is_break).next().unwrap_or_default();
    let near: Vec<&str> = before.split_whitespace().rev().take(NAMING_WORDS).collect();
    let (near, name) = (Phrase::new(&near.join(" ")).words, Phrase::new(constant).words);
    !name.is_empty() && name.iter().all(|own| near.iter().any(|word| are_alike(word, own)))
}

fn with_tags(source: &str, mut tags: Vec<(Range<usize>, String)>) -> String {
    tags.sort_by_key(|(range, _)| range.start);
    tags.dedup_by_key(|(range, _)| range.start);
    let (mut template, mut from) = (String::new(), 0);
    for (range, tag) in tags {
        template += &source[from..range.start].replace("{{", "\\{{");
        template += &tag;
        from = range.end;
    }
    template + &source[from..].replace("{{", "\\{{")
}
