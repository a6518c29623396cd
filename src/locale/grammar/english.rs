//! English numbers in words, as CLDR spells them: "one hundred twenty-three".

use super::{And, Grammar, Numerals, thousands, valued};

#[rustfmt::skip]
const SMALL: [&str; 20] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine",
    "ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
];
const TENS: [&str; 10] = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const SCALES: [&str; 6] = ["", "thousand", "million", "billion", "trillion", "quadrillion"];

pub(super) struct English;

impl Grammar for English {
    fn numerals(&self) -> Option<&dyn Numerals> {
        Some(self)
    }
}

impl Numerals for English {
    fn spell(&self, number: u64) -> String {
        if number == 0 {
            return SMALL[0].to_owned();
        }
        let mut words = Vec::new();
        for (group, power) in thousands(number) {
            if group >= 100 {
                words.push(format!("{} hundred", SMALL[group / 100]));
            }
            match group % 100 {
                0 => {}
                rest @ 1..20 => words.push(SMALL[rest].to_owned()),
                rest if rest % 10 == 0 => words.push(TENS[rest / 10].to_owned()),
                rest => words.push(format!("{}-{}", TENS[rest / 10], SMALL[rest % 10])),
            }
            if power > 0 {
                words.push(SCALES[power].to_owned());
            }
        }
        words.join(" ")
    }

    fn minus(&self) -> &'static str {
        "minus"
    }

    fn parts(&self) -> Vec<(&'static str, u64)> {
        let tens = valued(&TENS, |place| u64::from(place) * 10);
        [valued(&SMALL, u64::from), tens, vec![("hundred", 100)], valued(&SCALES, |power| 1000_u64.pow(power))].concat()
    }

    fn and(&self) -> Option<And> {
        Some(And::AfterHundreds("and"))
    }
}
