//! How numbers are written in a data file or a program's output. Nothing here is guessed.

use super::Number;

/// The marks that can stand between groups of digits. A space stands for any kind of space.
const THOUSANDS_MARKS: [char; 5] = [',', '.', ' ', '\'', '_'];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Notation {
    pub decimal: char,
    pub thousands: Thousands,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Thousands {
    /// The author hasn't said, so `1,234` can't be read.
    Unstated,
    /// Digits are never grouped, so a comma in `1,234` stands between two numbers.
    None,
    Mark(char),
}

impl Default for Notation {
    fn default() -> Self {
        Self { decimal: '.', thousands: Thousands::Unstated }
    }
}

/// The plain form of a sign or mark that typesetting has others for.
pub(super) fn plain(mark: char) -> char {
    match mark {
        '\u{a0}' | '\u{202f}' | '\u{2009}' => ' ',
        '’' => '\'',
        '−' | '–' | '‐' | '‑' | '－' => '-',
        _ => mark,
    }
}

/// What stands before a symbol that leads a number, such as the `-` of `-%5`, `-$ 5` or `-US$5`.
pub(super) fn before_symbol(text: &str) -> Option<&str> {
    let is_symbol = |mark: char| matches!(mark, '%' | '‰' | '$' | '¢'..='¥' | '\u{20a0}'..='\u{20cf}');
    let text = text.strip_suffix(|mark| plain(mark) == ' ').unwrap_or(text);
    Some(text.strip_suffix(is_symbol)?.trim_end_matches(|letter: char| letter.is_ascii_uppercase()))
}

/// `-%5` as `-5`.
pub(super) fn without_symbol(number: &str) -> String {
    let (lead, digits) = number.split_at(number.find(|mark: char| mark.is_ascii_digit() || mark == '.').unwrap_or(0));
    format!("{}{digits}", before_symbol(lead).unwrap_or(lead))
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

impl Notation {
    /// From the texts of the two settings. The error is the setting at fault, and what it takes.
    pub fn new(decimal: Option<&str>, thousands: Option<&str>) -> Result<Self, (&'static str, &'static str)> {
        let decimal = match decimal {
            None | Some(".") => '.',
            Some(",") => ',',
            Some(_) => return Err(("decimal", "\".\" or \",\"")),
        };
        let thousands = match thousands.map(|mark| mark.parse().map(plain)) {
            None => Thousands::Unstated,
            _ if thousands == Some("") => Thousands::None,
            Some(Ok(mark)) if mark == decimal => return Err(("thousands", "another mark than `decimal`")),
            Some(Ok(mark)) if THOUSANDS_MARKS.contains(&mark) => Thousands::Mark(mark),
            Some(_) => return Err(("thousands", "\",\", \".\", \" \", \"'\" or \"_\"")),
        };
        Ok(Self { decimal, thousands })
    }

    /// The number that the whole text spells.
    pub fn parse(self, text: &str) -> Option<Number> {
        let text: String = text.chars().map(plain).collect();
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(&text);
        let sign = if text.starts_with('-') { "-" } else { "" };
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once(self.decimal).unwrap_or((mantissa, ""));
        let whole = self.ungrouped(whole)?;
        if !is_digits(&whole) || !is_digits(fraction) || (whole.is_empty() && fraction.is_empty()) {
            return None;
        }
        let is_whole = mantissa.len() == unsigned.len() && !mantissa.contains(self.decimal);
        if is_whole && let Ok(int) = format!("{sign}{whole}").parse() {
            return Some(Number::Int(int));
        }
        let float: f64 = format!("{sign}0{whole}.{fraction}e{exponent}").parse().ok()?;
        float.is_finite().then_some(Number::Float(float))
    }

    /// Like [`Self::parse`], for a number in a program's output, where a symbol can part it from its sign.
    pub fn parse_printed(self, text: &str) -> Option<Number> {
        self.parse(&without_symbol(text))
    }

    /// The digits before the decimal mark. Groups are of three, or of two before the last one, as in India.
    fn ungrouped(self, whole: &str) -> Option<String> {
        let groups: Vec<&str> = match self.thousands {
            Thousands::Mark(mark) => whole.split(mark).collect(),
            _ => vec![whole],
        };
        if let [first, middle @ .., last] = &groups[..] {
            let starts_well = (1..=3).contains(&first.len()) && !first.starts_with('0');
            let are_of = |length: usize| middle.iter().all(|group| group.len() == length);
            if !starts_well || last.len() != 3 || !(are_of(3) || are_of(2)) {
                return None;
            }
        }
        Some(groups.concat())
    }

    /// The plainest notations in which the text is a number, for a message about one that this can't read.
    pub fn that_read(text: &str) -> Vec<Self> {
        let mut readings: Vec<Self> = Vec::new();
        for thousands in [Thousands::Unstated].into_iter().chain(THOUSANDS_MARKS.map(Thousands::Mark)) {
            for decimal in ['.', ','].into_iter().filter(|decimal| thousands != Thousands::Mark(*decimal)) {
                let notation = Self { decimal, thousands };
                let Some(number) = notation.parse(text) else { continue };
                let reads_alike = |other: &Self| other.parse(text).is_some_and(|other| other.compare(number).is_eq());
                if !readings.iter().any(reads_alike) {
                    readings.push(notation);
                }
            }
        }
        readings
    }

    /// Each setting that differs from the default, with its mark.
    pub fn settings(self) -> Vec<(&'static str, String)> {
        let mut settings = Vec::new();
        if self.decimal != '.' {
            settings.push(("decimal", self.decimal.to_string()));
        }
        match self.thousands {
            Thousands::Unstated => {}
            Thousands::None => settings.push(("thousands", String::new())),
            Thousands::Mark(mark) => settings.push(("thousands", mark.to_string())),
        }
        settings
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::expr::Value;

    #[test]
    fn a_number_is_read_only_in_its_own_notation() {
        for (text, decimal, thousands, expected) in [
            ("-12", ".", None, Some("-12")),
            ("−1.5E+3", ".", None, Some("-1500")),
            (".5", ".", None, Some("0.5")),
            ("1.234,5", ",", Some("."), Some("1234.5")),
            ("1\u{202f}234", ",", Some(" "), Some("1234")),
            ("12,34,567", ".", Some(","), Some("1234567")),
            ("1,234", ".", None, None),
            ("1.5", ",", None, None),
            ("1.5", ",", Some("."), None),
            ("0,250", ".", Some(","), None),
            ("1e999", ".", None, None),
            ("1e", ".", None, None),
            ("NaN", ".", None, None),
            ("-", ".", None, None),
        ] {
            let number = Notation::new(Some(decimal), thousands).unwrap().parse(text);
            assert_eq!(number.map(|number| Value::Number(number).to_string()).as_deref(), expected, "{text}");
        }
    }

    #[test]
    fn an_ambiguous_number_has_both_readings() {
        let counts = ["1,234", "0,25", "1.234,5", "1 234", "abc"].map(|text| Notation::that_read(text).len());
        assert_eq!(counts, [2, 1, 1, 1, 0]);
    }
}
