//! The named constants of a program, and the numbers that it has typed inside its texts.
//!
//! No language is parsed. A constant is `NAME = literal` on a line that isn't indented, which is how Python, JavaScript,
//! the shell, C, Go, Rust and most others spell one.

use std::ops::Range;

use crate::expr::Value;

pub struct Constant<'a> {
    pub name: &'a str,
    /// A number, a text, a flag, or a list of numbers.
    pub value: Value,
    /// The bytes of the source that spell the value, without a number's type, such as the `L` of `10L`.
    pub literal: Range<usize>,
    /// The rest of its line, without the comment's marks.
    pub comment: &'a str,
}

pub fn constants(source: &str) -> Vec<Constant<'_>> {
    let mut constants = Vec::new();
    for line in source.lines().filter(|line| !line.starts_with(char::is_whitespace)) {
        let comment = line[without_comment(line).len()..].trim_matches(|c: char| !c.is_alphanumeric() && c != ')');
        let constant = |name, literal: &str| {
            let literal = without_type(literal.trim());
            let start = literal.as_ptr().addr().checked_sub(source.as_ptr().addr())?;
            Some(Constant { name, value: value_of(literal)?, literal: start..start + literal.len(), comment })
        };
        if let Some(definition) = line.strip_prefix("#define ") {
            let (name, literal) = without_comment(definition).trim().split_once([' ', '\t']).unwrap_or_default();
            constants.extend(constant(name, literal));
            continue;
        }
        for statement in split_outside_brackets(without_comment(line), ';') {
            let assignments = split_outside_brackets(statement, ',');
            let pairs: Vec<(&str, &str)> = match statement.split_once('=') {
                // As in Python's `ROWS, COLUMNS = 3, 4`.
                Some((names, literals)) if !assignments[0].contains('=') => {
                    names.split(',').zip(split_outside_brackets(literals, ',')).collect()
                }
                _ => assignments.into_iter().filter_map(|assignment| assignment.split_once('=')).collect(),
            };
            for (declaration, literal) in pairs {
                constants.extend(name_in(declaration).and_then(|name| constant(name, literal)));
            }
        }
    }
    constants
}

/// The whole numbers between quotes, such as the 55000 of `print("crash at write 55000")`.
pub fn numbers_in_texts(source: &str) -> Vec<f64> {
    whole_numbers_in_texts(source).into_iter().filter_map(|range| source[range].parse().ok()).collect()
}

/// Their bytes in the source.
pub fn whole_numbers_in_texts(source: &str) -> Vec<Range<usize>> {
    let mut numbers = Vec::new();
    for line in source.lines() {
        let words = quoted(line).into_iter().flat_map(|text| line[text].split(|c: char| !c.is_alphanumeric()));
        for word in words.filter(|word| word.parse::<u64>().is_ok()) {
            let start = word.as_ptr().addr() - source.as_ptr().addr();
            numbers.push(start..start + word.len());
        }
    }
    numbers
}

/// Without the letters that end `10L`, `0.5f` and `10n`.
fn without_type(literal: &str) -> &str {
    let digits = literal.trim_end_matches(['L', 'l', 'U', 'u', 'f', 'n']);
    if number_of(digits).is_some() { digits } else { literal }
}

/// The insides of a line's quotes.
fn quoted(line: &str) -> Vec<Range<usize>> {
    let (mut ranges, mut open) = (Vec::new(), None);
    for (at, letter) in line.char_indices() {
        match open {
            None if "\"'`".contains(letter) => open = Some((at + 1, letter)),
            Some((start, quote)) if letter == quote && !line[..at].ends_with('\\') => {
                ranges.push(start..at);
                open = None;
            }
            _ => {}
        }
    }
    ranges
}

/// Each character that isn't between quotes, with its place.
fn unquoted(line: &str) -> impl Iterator<Item = (usize, char)> {
    let texts = quoted(line);
    line.char_indices().filter(move |(at, _)| {
        texts.get(texts.partition_point(|text| text.end <= *at)).is_none_or(|text| text.start > *at)
    })
}

fn without_comment(line: &str) -> &str {
    let is_comment = |at: &usize| ["#", "// ", "/*", "-- "].iter().any(|opening| line[*at..].starts_with(opening));
    &line[..unquoted(line).map(|(at, _)| at).find(is_comment).unwrap_or(line.len())]
}

fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0_i64);
    for (at, letter) in unquoted(text) {
        match letter {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ if letter == separator && depth == 0 => {
                parts.push(&text[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}

/// The `N` of `const N`, `static const int N`, `N: int` and `const N: usize`.
fn name_in(declaration: &str) -> Option<&str> {
    let before_type = declaration.split(':').next()?;
    let is_plain = before_type.chars().all(|c| c.is_alphanumeric() || "_ \t".contains(c));
    before_type.split_whitespace().next_back().filter(|_| is_plain)
}

fn value_of(literal: &str) -> Option<Value> {
    let literal = literal.trim();
    if let Some(items) = literal.strip_prefix(['[', '(', '{']).and_then(|rest| rest.strip_suffix([']', ')', '}'])) {
        let items = items.split(',').filter(|item| !item.trim().is_empty());
        return Value::list(items.map(number_of).collect::<Option<_>>()?).ok();
    }
    match (literal, quoted(literal).as_slice()) {
        ("true" | "True", _) => Some(Value::Bool(true)),
        ("false" | "False", _) => Some(Value::Bool(false)),
        (_, [text]) if text.len() + 2 == literal.len() => Some(Value::text(&literal[text.clone()])),
        _ => number_of(literal),
    }
}

fn number_of(literal: &str) -> Option<Value> {
    let digits = literal.trim().replace('_', "");
    if !digits.starts_with(|c: char| c.is_ascii_digit() || "-.".contains(c)) {
        return None;
    }
    digits.parse().map(Value::int).ok().or_else(|| Value::float(digits.parse().ok()?).ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constants_are_found_as_the_common_languages_spell_them() {
        let source = "const A = 20_000, B = 0.5; // two\nC, D = 3, 'lru'  # two more\n#define E 7\nF: list = [1, 2]\n\
            static const int G = -4;\nH = True\n    inner = 9\nI = A * 2\nif (A == 3) {\nprint('J = 5')\n";
        let found: Vec<String> =
            constants(source).iter().map(|found| format!("{}={}", found.name, found.value)).collect();
        assert_eq!(found.join(" "), "A=20000 B=0.5 C=3 D=lru E=7 F=[1, 2] G=-4 H=true");
    }

    #[test]
    fn numbers_are_found_between_quotes_alone() {
        assert_eq!(numbers_in_texts("log('at 55000. write, p99', 12, \"7\")"), [55000.0, 7.0]);
    }
}
