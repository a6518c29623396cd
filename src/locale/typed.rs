//! Numbers that someone typed into prose, read by the language's own spellings.

use std::ops::Range;

use fixed_decimal::{Decimal, Sign};

use super::Locale;
use super::dates::{self, after_word, is_in_name};
use crate::expr::Number;
use crate::locale::Format;

/// The zeros of ASCII, Arabic, Persian, Devanagari and full-width digits, which are read in any language.
const ZEROS: [char; 5] = ['0', '٠', '۰', '०', '０'];
const FIXED_SPACES: [char; 3] = ['\u{a0}', '\u{202f}', '\u{2009}'];
const SPACES: [char; 5] = [' ', '\n', '\u{a0}', '\u{202f}', '\u{2009}'];
const DIRECTION_MARKS: [char; 3] = ['\u{200e}', '\u{200f}', '\u{61c}'];
const DASHES: [char; 4] = ['-', '−', '–', '‑'];
pub const PERCENT_SIGNS: [char; 3] = ['%', '٪', '％'];
const PERCENT_BEFORE: [&str; 3] = ["yüzde", "Yüzde", "YÜZDE"];
const PERCENT_AFTER: &str = "percent,per cent,Percent,Prozent,pour cent,por ciento,por cento,per cento,procent,\
    процент,процента,процентов,प्रतिशत,パーセント,بالمئة,بالمائة,في المئة,في المائة";
/// Words that multiply the number before them, by their power of ten.
const SCALES: [(u8, &str); 3] = [
    (3, "bin,thousand,Tausend,Tsd,mille,тыс,тысяча,тысячи,тысяч"),
    (6, "milyon,million,millions,Million,Millionen,Mio,millón,millones,milhão,milhões,млн,миллион,миллиона,миллионов"),
    (9, "milyar,billion,Milliarde,Milliarden,Mrd,milliard,milliards,млрд"),
];
/// Letters that may touch a number without making a name of it.
const UNITS: &str = "x ns µs μs us ms s sn min dk h B kB KB MB GB TB KiB MiB GiB TiB";

/// A number found in prose.
#[derive(Debug, Clone)]
pub struct TypedNumber {
    /// Its bytes, with its sign and its percent sign or word or its word of scale, and without any suffix.
    pub range: Range<usize>,
    pub percent: bool,
    pub decimals: u8,
    /// The power of ten of the word after it: 3 for `57 bin`.
    pub scale: u8,
    /// It is typed as `yirmi üç`, and not as `23`.
    pub in_words: bool,
    digits: Decimal,
}

impl TypedNumber {
    /// Whether `number`, rounded to the precision typed, is this one.
    pub fn shows(&self, number: Number) -> bool {
        let format = Format { decimals: Some(self.decimals), percent: self.percent, ..Format::default() };
        if self.scale == 0 {
            return format.shown(number).digits == self.digits;
        }
        let mut scaled = Format::default().shown(number).digits;
        scaled.multiply_pow10(-i16::from(self.scale));
        scaled.round(-i16::from(self.decimals));
        scaled.trim_start();
        scaled == self.digits
    }

    /// With its scale: 1500 for `1,5 bin`.
    pub fn quantity(&self) -> f64 {
        format!("{}e{}", self.digits, self.scale).parse().unwrap_or_default()
    }

    /// As typed: 92 for 92%.
    pub fn value(&self) -> f64 {
        self.digits.to_string().parse().unwrap_or_default()
    }

    /// Leading zeros don't count, nor do those that end a whole number: `0.50` has two, and `2000` one.
    pub fn significant_digits(&self) -> usize {
        let digits = self.digits.absolute.to_string().replace('.', "");
        if self.decimals == 0 { digits.trim_matches('0').len() } else { digits.trim_start_matches('0').len() }
    }
}

impl Locale {
    /// Whether a number that stood between these texts would be a percent.
    pub fn is_percent_between(&self, before: &str, after: &str) -> bool {
        // In "5% 6%" the first sign is the first number's.
        before_percent(before).is_some_and(|earlier| !earlier.trim_end_matches(SPACES).ends_with(char::is_numeric))
            || after_percent(after).is_some()
    }

    /// The quantities in `text`, which holds no code or Markdown. Names, dates, times and versions are left out.
    pub fn numbers_in(&self, text: &str) -> Vec<TypedNumber> {
        let spelling = self.0.spelling.get_or_init(|| Spelling::of(self));
        let mut found: Vec<TypedNumber> = Vec::new();
        let mut at = 0;
        while let Some(offset) = text[at..].find(|c| spelling.digit(c).is_some()) {
            let start = at + offset;
            let before = &text[..start];
            if let Some(length) = dates::length(before, &text[start..]) {
                at = start + length;
                continue;
            }
            let mut groups = spelling.groups(text, start);
            if let Some(before) = before.strip_suffix('.')
                && before.chars().next_back().is_none_or(|c| SPACES.contains(&c) || c == '(')
            {
                // ".5" has no zero before its point.
                groups[0].separator = Some('.');
                groups.insert(0, Group { separator: None, digits: "0".to_owned(), range: start - 1..start - 1 });
            }
            at = groups.last().map_or(text.len(), |group| group.range.end);
            if is_part_of_name(before, &text[at..]) {
                continue;
            }
            for (range, digits) in spelling.readings(&groups) {
                let taken = found.last().map_or(0, |last| last.range.end);
                let mut number = with_signs(text, taken, range, digits);
                // One percent sign or word of scale serves both ends of a range.
                if let Some(last) = found.last_mut()
                    && text[taken..number.range.start].strip_prefix(DASHES) == Some("")
                {
                    number.percent |= last.percent;
                    last.percent = number.percent;
                    if last.scale == 0 && last.value() < number.value() {
                        last.scale = number.scale;
                    }
                }
                at = at.max(number.range.end);
                found.push(number);
            }
        }
        found
    }
}

/// A run of digits, as ASCII, and the separator before it.
struct Group {
    separator: Option<char>,
    digits: String,
    range: Range<usize>,
}

#[derive(Debug)]
pub(super) struct Spelling {
    digits: Vec<char>,
    point: char,
    grouping: char,
}

impl Spelling {
    fn of(locale: &Locale) -> Self {
        let sample = locale.number(Number::Float(12_345_678.5), Format::default());
        let mut separators = sample.chars().filter(|c| !c.is_numeric());
        let digits = (0..10).flat_map(|digit| locale.number(Number::Int(digit), Format::default()).pop()).collect();
        Self { digits, point: separators.next_back().unwrap_or('.'), grouping: separators.next().unwrap_or(',') }
    }

    fn digit(&self, c: char) -> Option<char> {
        if c.is_ascii() {
            return c.is_ascii_digit().then_some(c);
        }
        let common = ZEROS.iter().find_map(|zero| char::from_digit(u32::from(c).checked_sub(u32::from(*zero))?, 10));
        common.or_else(|| char::from_digit(self.digits.iter().position(|digit| *digit == c)? as u32, 10))
    }

    /// The runs of digits from `start` on that single separators join.
    fn groups(&self, text: &str, mut start: usize) -> Vec<Group> {
        let (mut groups, mut separator) = (Vec::new(), None);
        let mut may_space = true;
        loop {
            let after = text[start..].trim_start_matches(|c| self.digit(c).is_some());
            let range = start..text.len() - after.len();
            let digits: String = text[range.clone()].chars().filter_map(|c| self.digit(c)).collect();
            may_space &= separator.is_some() || (digits.len() <= 3 && !digits.starts_with('0'));
            groups.push(Group { separator, digits, range: range.clone() });
            let mut ahead = after.chars();
            let Some(next) = ahead.next() else { return groups };
            let digits_ahead = ahead.take(4).take_while(|c| self.digit(*c).is_some()).count();
            let is_mark = ['.', ',', '٫', '٬', self.point].contains(&next);
            may_space &= !is_mark;
            if !(is_mark && digits_ahead > 0 || may_space && digits_ahead == 3 && self.only_groups(next)) {
                return groups;
            }
            (separator, start) = (Some(next), range.end + next.len_utf8());
        }
    }

    /// Whether `c` parts thousands, given that it is no point or comma.
    fn only_groups(&self, c: char) -> bool {
        FIXED_SPACES.contains(&c)
            || c == self.grouping
            || (c == ' ' && FIXED_SPACES.contains(&self.grouping))
            || (['\'', '’'].contains(&c) && ['\'', '’'].contains(&self.grouping))
    }

    /// One number in our spelling or else a foreign one, or each of a list such as `1,2,3`, or none for a version.
    fn readings(&self, groups: &[Group]) -> Vec<(Range<usize>, Decimal)> {
        if let Some(number) = [self.point, '.', ',', '٫'].into_iter().find_map(|point| read(groups, point)) {
            return vec![number];
        }
        if groups.iter().all(|group| group.separator != Some(',')) {
            return Vec::new();
        }
        groups.chunk_by(|_, next| next.separator != Some(',')).filter_map(|item| read(item, '.')).collect()
    }
}

/// The number that `groups` spell if `point` is the decimal separator.
fn read(groups: &[Group], point: char) -> Option<(Range<usize>, Decimal)> {
    let (whole, fraction) = match groups {
        [whole @ .., last] if !whole.is_empty() && last.separator == Some(point) => (whole, last.digits.as_str()),
        _ => (groups, ""),
    };
    if let [first, middle @ .., last] = whole {
        let well_grouped = first.digits.len() <= 3
            && !first.digits.starts_with('0')
            && last.digits.len() == 3
            && last.separator != Some(point)
            && middle.iter().all(|group| {
                // India groups by twos above the thousands, and only with commas.
                let size_fits = group.digits.len() == 3 || (group.digits.len() == 2 && last.separator == Some(','));
                size_fits && group.separator == last.separator
            });
        if !well_grouped {
            return None;
        }
    }
    u8::try_from(fraction.len()).ok()?;
    let whole: String = whole.iter().map(|group| group.digits.as_str()).collect();
    let mut digits: Decimal = if fraction.is_empty() { whole } else { format!("{whole}.{fraction}") }.parse().ok()?;
    digits.trim_start();
    Some((groups.first()?.range.start..groups.last()?.range.end, digits))
}

fn is_part_of_name(before: &str, after: &str) -> bool {
    let has_unit = || UNITS.split(' ').any(|unit| after_word(after, unit).is_some());
    before.strip_suffix(['-', '‑']).unwrap_or(before).ends_with(is_in_name)
        || (after.starts_with(is_in_name) && !has_unit())
}

/// Widens `range` over a minus and a percent sign or word, but not back past `taken`.
fn with_signs(text: &str, taken: usize, range: Range<usize>, digits: Decimal) -> TypedNumber {
    // In "5-10" and "5%-10%" the dash touches what comes before it.
    let without_minus = |end: usize| {
        let before = text[taken..end].trim_end_matches(DIRECTION_MARKS).strip_suffix(DASHES)?;
        let start = taken + before.trim_end_matches(DIRECTION_MARKS).len();
        let joins = text[..start].ends_with(|c: char| is_in_name(c) || c.is_numeric() || DASHES.contains(&c));
        (!joins && (taken == 0 || start > taken)).then_some(start)
    };
    let without_percent = |end: usize| before_percent(&text[taken..end]).map(|before| taken + before.len());
    let inner_minus = without_minus(range.start);
    let percent_start = without_percent(inner_minus.unwrap_or(range.start));
    let outer_minus = percent_start.filter(|_| inner_minus.is_none()).and_then(without_minus);
    let percent_end = after_percent(&text[range.end..]).filter(|_| percent_start.is_none());
    let scale = after_scale(&text[range.end..]).filter(|_| percent_start.is_none());
    let negative = inner_minus.or(outer_minus).is_some() && !digits.is_zero();
    TypedNumber {
        range: outer_minus.or(percent_start).or(inner_minus).unwrap_or(range.start)
            ..percent_end.or(scale.map(|(_, after)| after)).map_or(range.end, |after| text.len() - after.len()),
        percent: percent_start.is_some() || percent_end.is_some(),
        decimals: digits.magnitude_range().start().unsigned_abs() as u8,
        scale: scale.map_or(0, |(power, _)| power),
        in_words: false,
        digits: if negative { digits.with_sign(Sign::Negative) } else { digits },
    }
}

/// A number in words, widened over a percent word, but not back past `taken`.
pub(super) fn in_words(text: &str, taken: usize, range: Range<usize>, value: i64) -> TypedNumber {
    let percent_start = before_percent(&text[taken..range.start]).map(|before| taken + before.len());
    let percent_end = after_percent(&text[range.end..]).filter(|_| percent_start.is_none());
    TypedNumber {
        range: percent_start.unwrap_or(range.start)..percent_end.map_or(range.end, |after| text.len() - after.len()),
        percent: percent_start.is_some() || percent_end.is_some(),
        decimals: 0,
        scale: 0,
        in_words: true,
        digits: value.into(),
    }
}

fn before_percent(text: &str) -> Option<&str> {
    let text = text.strip_suffix(SPACES).unwrap_or(text);
    let before_word = || PERCENT_BEFORE.iter().find_map(|word| text.strip_suffix(word));
    text.strip_suffix(PERCENT_SIGNS).or_else(|| before_word().filter(|before| !before.ends_with(is_in_name)))
}

fn after_scale(text: &str) -> Option<(u8, &str)> {
    let text = text.strip_prefix(SPACES)?;
    SCALES.iter().find_map(|(power, words)| Some((*power, words.split(',').find_map(|word| after_word(text, word))?)))
}

fn after_percent(text: &str) -> Option<&str> {
    let text = text.strip_prefix(SPACES).unwrap_or(text).trim_start_matches(DIRECTION_MARKS);
    match text.strip_prefix(PERCENT_SIGNS) {
        // In "5 %92" the sign is the next number's.
        Some(after) => (!after.starts_with(char::is_numeric)).then(|| after.trim_start_matches(DIRECTION_MARKS)),
        None => PERCENT_AFTER.split(',').find_map(|word| after_word(text, word)),
    }
}
