//! Numbers, percent signs and units that a translator typed.

use super::Slip;
use crate::diagnostic::{Diagnostics, Problem, Severity};
use crate::expr::Value;
use crate::lesson::Document;
use crate::lesson::document::{PrintedValue, ValuePlace};
use crate::locale::{Locale, PERCENT_SIGNS, TypedNumber};
use crate::maps::HashSet;
use crate::template::{Node, walk};

/// Small numbers in words are often no quantity, or stand for a word such as "both" or "half".
const LEAST_WORDED: f64 = 13.0;

/// The text around the tags, and the words in their forms.
pub(super) fn words(nodes: &[Node]) -> String {
    let mut words = String::new();
    walk(nodes, &mut |node| match node {
        Node::Text { text, .. } => words.extend([text, " ; "]),
        Node::Inline { call, .. } if call.has_forms() => {
            words.extend(call.options.iter().map(|(_, word)| format!("{word} ; ")));
        }
        _ => {}
    });
    words
}

/// The numbers in a translation that its source has neither in digits nor in words. Each text comes with its language.
pub fn typed_numbers((source, written_in): (&str, &Locale), (translation, target): (&str, &Locale)) -> Vec<Slip> {
    let mut typed = target.numbers_in(translation);
    if written_in.spells_numbers() {
        // A lone "hundred" or "thousand" is mostly a figure of speech.
        let is_quantity = |number: &TypedNumber| {
            number.value().abs() >= LEAST_WORDED && (number.value() < 100.0 || number.significant_digits() > 1)
        };
        typed.extend(target.numbers_in_words(translation).into_iter().filter(is_quantity));
    }
    if !typed.is_empty() {
        remove_known(&mut typed, &written_in.numbers_in(source));
    }
    if !typed.is_empty() {
        remove_known(&mut typed, &written_in.numbers_in_words(source));
    }
    let slip = |number: TypedNumber| {
        let typed = &translation[number.range];
        let problem = Problem::new(format!("the translation has the number {typed}, which its source doesn't"))
            .hint("a typed number stays the same when the experiment changes; use the source's placeholder");
        Slip::new(problem).at(typed).unless("ignore-number")
    };
    typed.into_iter().map(slip).collect()
}

fn remove_known(typed: &mut Vec<TypedNumber>, in_source: &[TypedNumber]) {
    // Not every language's word for a thousand is known, so the same digits are enough.
    let readings = |number: &TypedNumber| [number.value(), number.quantity()].map(|value| value.abs().to_bits());
    let known: HashSet<u64> = in_source.iter().flat_map(readings).collect();
    typed.retain(|number| !readings(number).iter().any(|reading| known.contains(reading)));
}

/// Warns of a percent sign or a unit that a translation has beside a tag that prints it too. Only the finished
/// lesson shows which tags do.
pub fn doubled_units(document: &Document, locale: &Locale, diagnostics: &mut Diagnostics) {
    let is_from_catalog = |value: &&PrintedValue| value.span.source().name().to_ascii_lowercase().ends_with(".po");
    for value in document.values.iter().filter(is_from_catalog) {
        if !matches!(value.value, Value::Number(_)) || value.place == ValuePlace::Code {
            continue;
        }
        let around = ['*', '_', '\\', ' ', '\u{a0}', '\u{202f}'];
        let before = document.body[..value.range.start].trim_end_matches(around);
        let after = document.body[value.range.end..].trim_start_matches(around);
        let doubled = match value.text.contains(PERCENT_SIGNS) {
            true => locale.is_percent_between(before, after).then_some("percent sign"),
            false => repeats_unit(&value.text, after).then_some("unit"),
        };
        if let Some(doubled) = doubled {
            let problem = Problem::new(format!(
                "this tag prints {} with its {doubled}, and the translation adds one",
                value.text
            ))
            .hint("remove yours, or put `bare` before the name in the tag to print the number alone");
            diagnostics.push(problem.at(&value.span).with_severity(Severity::Warning));
        }
    }
}

fn repeats_unit(printed: &str, after: &str) -> bool {
    let Some((number, unit)) = printed.rsplit_once(' ') else { return false };
    // How the words for these units begin in many languages.
    let stems: &[&str] = match unit {
        "ms" => &["millis", "milis"],
        "s" => &["second", "sekund", "segund", "saniye"],
        _ => &[],
    };
    let next_word = after.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default().to_lowercase();
    if number.ends_with(char::is_numeric) && stems.iter().any(|stem| next_word.starts_with(stem)) {
        return true;
    }
    let rest = after.strip_prefix(unit).filter(|_| number.ends_with(char::is_numeric));
    rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '\'' || c == '’'))
}
