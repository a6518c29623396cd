//! Digits in prose that are no quantity: dates, times of day and versions.

/// Month names as they stand in a date, in Turkish, English, German, Spanish, French, Portuguese and Russian.
const MONTHS: &str = "Ocak Şubat Mart Nisan Mayıs Haziran Temmuz Ağustos Eylül Ekim Kasım Aralık \
    January February March April May June July August September October November December \
    Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Januar Februar März Mai Juni Juli Oktober Dezember \
    enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre \
    janvier février mars avril mai juin juillet août septembre octobre novembre décembre \
    janeiro fevereiro março maio junho julho setembro outubro novembro dezembro \
    января февраля марта апреля мая июня июля августа сентября октября ноября декабря";
const BEFORE_VERSION: [&str; 5] = ["version", "versión", "versão", "sürüm", "версия"];
const AFTER_TIME: [&str; 7] = ["Uhr", "a.m.", "p.m.", "AM", "PM", "pm", "o'clock"];

/// Forms in digits alone. `9` is a digit and `?` an optional one.
const SHAPES: [&str; 14] = [
    "9999-99-99T99:99:99",
    "9999-99-99T99:99",
    "9999-9?-9?",
    "9999/9?/9?",
    "9?/9?/99??",
    "9?-9?-9999",
    "9?:99:99.9??",
    "9?:99:99",
    "9?:99",
    "9999年9?月9?日",
    "9999年9?月",
    "9999年",
    "9?月9?日",
    "9?月",
];

/// How many bytes at the start of `rest` belong to a date, a time or a version. `before` is the text up to there.
pub(super) fn length(before: &str, rest: &str) -> Option<usize> {
    let after = SHAPES.iter().find_map(|shape| after_shape(rest, shape)).or_else(|| after_worded(before, rest))?;
    Some(rest.len() - after.len())
}

fn after_shape<'a>(text: &'a str, shape: &str) -> Option<&'a str> {
    let after = shape.chars().try_fold(text, |text, wanted| match wanted {
        '9' => text.strip_prefix(char::is_numeric),
        '?' => text.strip_prefix(char::is_numeric).or(Some(text)),
        _ => text.strip_prefix(wanted),
    })?;
    let goes_on = after.strip_prefix(['.', ',']).unwrap_or(after).starts_with(char::is_numeric);
    (!goes_on || !shape.ends_with(['9', '?'])).then_some(after)
}

/// A number that the word before or after it makes a day, a year, an hour or a version.
fn after_worded<'a>(before: &str, rest: &'a str) -> Option<&'a str> {
    let previous = before.strip_suffix(char::is_whitespace).map_or("", |before| {
        let before = before.strip_suffix(" de").unwrap_or(before);
        &before[before.trim_end_matches(char::is_alphabetic).len()..]
    });
    let may_be_day = |after: &&str| {
        !after.starts_with('%') && rest[..rest.len() - after.len()].parse().is_ok_and(|day: u8| day <= 31)
    };
    let day = after_shape(rest, "9?").filter(may_be_day).map(|after| strip_any(after, &["st", "nd", "rd", "th", "er"]));
    if is_month(previous) {
        let year = |after: &'a str| after_shape(strip_any(after, &[", ", " "]), "9999");
        // Only English puts the day after the month, and always with capitals.
        let day = day.filter(|_| previous.starts_with(|c: char| c.is_ascii_uppercase()));
        return year(rest).or(day.map(|after| year(after).unwrap_or(after)));
    }
    let dotted = after_shape(rest, "9?.99");
    let previous = previous.to_lowercase();
    if BEFORE_VERSION.contains(&previous.as_str()) {
        return after_shape(rest, "9?.9?").or(day);
    }
    let is_time = |after: &&str| AFTER_TIME.iter().any(|word| after_word(strip_any(after, &[" "]), word).is_some());
    let is_day = |after: &&str| {
        let next = strip_any(after, &[" de ", " of ", ". ", " ", "\u{a0}"]);
        is_month(&next[..next.len() - next.trim_start_matches(char::is_alphabetic).len()])
    };
    dotted.filter(|_| previous == "saat").or(dotted.or(day).filter(is_time)).or(day.filter(is_day))
}

/// Letter case counts, since "may", "march" and "aralık" are everyday words.
fn is_month(word: &str) -> bool {
    word.len() >= 3 && MONTHS.split(' ').any(|month| month == word)
}

fn strip_any<'a>(text: &'a str, prefixes: &[&str]) -> &'a str {
    prefixes.iter().find_map(|prefix| text.strip_prefix(prefix)).unwrap_or(text)
}

/// The text after `word`, if it starts with that whole word.
pub(super) fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    text.strip_prefix(word).filter(|after| !after.starts_with(is_in_name))
}

/// Only scripts with capitals join digits into names. Others, such as Japanese, set numbers against their words.
pub(super) fn is_in_name(c: char) -> bool {
    c.is_lowercase() || c.is_uppercase() || c == '_'
}
