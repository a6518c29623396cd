//! German numbers in words, as they are counted: "eins", "einhundertdreiundzwanzig", "zwei Millionen".

use super::{And, Grammar, Numerals, thousands, valued};

#[rustfmt::skip]
const SMALL: [&str; 20] = [
    "null", "ein", "zwei", "drei", "vier", "fünf", "sechs", "sieben", "acht", "neun",
    "zehn", "elf", "zwölf", "dreizehn", "vierzehn", "fünfzehn", "sechzehn", "siebzehn", "achtzehn", "neunzehn",
];
const TENS: [&str; 10] =
    ["", "", "zwanzig", "dreißig", "vierzig", "fünfzig", "sechzig", "siebzig", "achtzig", "neunzig"];
const SCALES: [&str; 6] = ["", "tausend", "Million", "Milliarde", "Billion", "Billiarde"];
const PLURAL_SCALES: [&str; 6] = ["", "", "Millionen", "Milliarden", "Billionen", "Billiarden"];

pub(super) struct German {
    has_sharp_s: bool,
}

pub(super) const STANDARD: German = German { has_sharp_s: true };
pub(super) const SWISS: German = German { has_sharp_s: false };

impl Grammar for German {
    fn numerals(&self) -> Option<&dyn Numerals> {
        Some(self)
    }
}

impl Numerals for German {
    fn spell(&self, number: u64) -> String {
        if number == 0 {
            return SMALL[0].to_owned();
        }
        let mut words = String::new();
        for (group, power) in thousands(number) {
            words += &match power {
                0 => below_thousand(group, "eins"),
                1 => below_thousand(group, "ein") + SCALES[1],
                _ if group == 1 => format!("eine {} ", SCALES[power]),
                _ => format!("{} {} ", below_thousand(group, "eine"), PLURAL_SCALES[power]),
            };
        }
        let words = words.trim_end();
        if self.has_sharp_s { words.to_owned() } else { words.replace('ß', "ss") }
    }

    fn minus(&self) -> &'static str {
        "minus"
    }

    fn parts(&self) -> Vec<(&'static str, u64)> {
        let scale = |power| 1000_u64.pow(power);
        let tens = valued(&TENS, |place| u64::from(place) * 10);
        let others = vec![("eins", 1), ("eine", 1), ("hundert", 100)];
        [valued(&SMALL, u64::from), tens, others, valued(&SCALES, scale), valued(&PLURAL_SCALES, scale)].concat()
    }

    fn and(&self) -> Option<And> {
        Some(And::WithinWord("und"))
    }
}

/// `one` is the form of a 1 at the end, which depends on what follows.
fn below_thousand(number: usize, one: &str) -> String {
    let hundreds = if number >= 100 { format!("{}hundert", SMALL[number / 100]) } else { String::new() };
    match number % 100 {
        0 => hundreds,
        1 => hundreds + one,
        rest @ 2..20 => hundreds + SMALL[rest],
        rest if rest % 10 == 0 => hundreds + TENS[rest / 10],
        rest => format!("{hundreds}{}und{}", SMALL[rest % 10], TENS[rest / 10]),
    }
}
