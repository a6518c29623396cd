//! Finds the numbers in a line that a program printed.

use std::ops::Range;

use crate::expr::notation::{before_symbol, plain};
use crate::expr::{Notation, Thousands};

/// Where the numbers of a line stand. Digits that end a name, as in `p99`, are none. Digits that marks hold together,
/// as in `1,234`, are one, whether or not the notation can read it.
pub fn numbers_in(line: &str, notation: Notation) -> Vec<Range<usize>> {
    // Scripts that put no space between words put none before a number either.
    let ends_name = |text: &str| text.ends_with(|letter: char| is_word(letter) && letter < '\u{e00}');
    let (mut numbers, mut end) = (Vec::new(), 0);
    while let Some(skipped) = line[end..].find(|letter: char| letter.is_ascii_digit()) {
        let start = end + skipped;
        end = line.len() - after_number(&line[start..], notation).len();
        let mut before = &line[..start];
        if ends_name(before) {
            continue;
        }
        // A point or a dash belongs to the number only where it joins it to nothing, unlike those of `no.5` and `1-5`.
        let joins = |rest: &str| ends_name(rest.trim_end_matches('%'));
        before = before.strip_suffix('.').filter(|rest| !joins(rest) && !rest.ends_with('.')).unwrap_or(before);
        let is_dash = |mark: char| plain(mark) == '-';
        let before_sign = before_symbol(before).unwrap_or(before).strip_suffix(is_dash);
        before = before_sign.filter(|rest| !joins(rest) && !rest.ends_with(is_dash)).unwrap_or(before);
        numbers.push(before.len()..end);
    }
    numbers
}

/// What follows the number that starts the text.
fn after_number(text: &str, notation: Notation) -> &str {
    let after_digits = |text: &'_ str| text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let mut rest = &text[after_digits(text)..];
    while let Some(mark) = rest.chars().next() {
        let digits = after_digits(&rest[mark.len_utf8()..]);
        let joins = match (plain(mark), notation.thousands) {
            (mark, _) if mark == notation.decimal => true,
            (_, Thousands::None) => false,
            ('.' | ',' | '_' | '\'', _) => true,
            // Only a plain space is also what stands between two numbers.
            (' ', thousands) => digits == 3 && (mark != ' ' || thousands == Thousands::Mark(' ')),
            _ => false,
        };
        if !joins || digits == 0 {
            break;
        }
        rest = &rest[mark.len_utf8() + digits..];
    }
    let exponent = rest.strip_prefix(['e', 'E']).map(|rest| rest.strip_prefix(['-', '+']).unwrap_or(rest));
    match exponent {
        Some(exponent) if after_digits(exponent) > 0 => &exponent[after_digits(exponent)..],
        _ => rest,
    }
}

pub(super) fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Whether a number such as `57.815` stands among others, such as `0,25` or `1.234.567`, that make its point look like
/// a mark of thousands.
pub(super) fn may_be_grouped(spelling: &str, output: &str) -> bool {
    let with_decimal_comma = Notation { decimal: ',', thousands: Thousands::Mark('.') };
    let with_decimal_point = Notation { decimal: '.', thousands: Thousands::Mark(',') };
    if !spelling.contains('.') || with_decimal_comma.parse_printed(spelling).is_none() {
        return false;
    }
    let needs_decimal_comma = |number: &str| {
        let is_address = number.split('.').count() == 4 && number.split('.').all(|part| part.parse::<u8>().is_ok());
        !is_address
            && with_decimal_comma.parse_printed(number).is_some()
            && with_decimal_point.parse_printed(number).is_none()
    };
    output
        .lines()
        .any(|line| numbers_in(line, Notation::default()).into_iter().any(|at| needs_decimal_comma(&line[at])))
}
