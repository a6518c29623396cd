//! Azerbaijani suffixes, which a hyphen joins to a number: `5-dən`, `6-cı`, `92%-i`.

use super::harmony::Stem::*;
use super::harmony::{self, BARE, Harmony, Morpheme, NOMINAL, NumberNames, OWNABLE, PLAIN, PREDICATE, morpheme};
use super::{Adjustment, Ending, Grammar};
use crate::diagnostic::{Problem, Severity};
use crate::locale::Unit;

const HYPHENS: [char; 3] = ['-', '\u{2010}', '\u{2011}'];

const NAMES: NumberNames = NumberNames {
    units: ["sıfır", "bir", "iki", "üç", "dörd", "beş", "altı", "yeddi", "səkkiz", "doqquz"],
    tens: ["", "on", "iyirmi", "otuz", "qırx", "əlli", "altmış", "yetmiş", "səksən", "doxsan"],
    hundred: "yüz",
    scales: ["", "min", "milyon", "milyard", "trilyon", "katrilyon"],
};

const MORPHEMES: &[Morpheme] = &[
    // After digits, an ordinal is written with its last syllable alone.
    morpheme("cI", &[Numeral], Noun),
    morpheme("(I)ncI", &[Numeral], Noun),
    morpheme("lIK", BARE, Noun),
    morpheme("lI", BARE, Noun),
    morpheme("sIz", BARE, Noun),
    morpheme("lAr", &[Numeral, Noun, Relative], Plural),
    morpheme("(s)I", OWNABLE, Possessed),
    morpheme("(I)mIz", OWNABLE, Owned),
    morpheme("(I)nIz", OWNABLE, Owned),
    morpheme("(n)I", NOMINAL, Closed),
    morpheme("(y)A", PLAIN, Declined),
    morpheme("dA", PLAIN, Located),
    morpheme("dAn", PLAIN, Declined),
    morpheme("cA", &[Numeral, Plural], Declined),
    morpheme("nA", &[Possessed, Relative], Declined),
    morpheme("ndA", &[Possessed, Relative], Located),
    morpheme("ndAn", &[Possessed, Relative], Declined),
    morpheme("(y)AdAk", PLAIN, Closed),
    morpheme("(n)In", NOMINAL, Located),
    morpheme("(y)lA", NOMINAL, Declined),
    morpheme("kI", &[Located], Relative),
    morpheme("dIr", PREDICATE, Closed),
    morpheme("dIrlAr", PREDICATE, Closed),
    morpheme("(y)dI", PREDICATE, Declined),
    morpheme("(y)mIş", PREDICATE, Declined),
    morpheme("(y)sA", PREDICATE, Closed),
];

const HARMONY: Harmony = Harmony {
    morphemes: MORPHEMES,
    clitics: &["dA"],
    spellings: &[('A', "aəe"), ('I', "ıiuü"), ('K', "qkğy")],
    letter,
};

fn letter(sound: char, word: &str, before_vowel: bool) -> char {
    match (sound, harmony::has_back_vowel(word)) {
        ('A', true) => 'a',
        ('A', false) => 'ə',
        ('I', _) => harmony::close_vowel(word),
        ('K', true) if before_vowel => 'ğ',
        ('K', true) => 'q',
        ('K', false) if before_vowel => 'y',
        ('K', false) => 'k',
        _ => sound,
    }
}

pub(super) struct Azerbaijani;

impl Grammar for Azerbaijani {
    fn adjust(&self, value: &Ending<'_>, after: &str) -> Option<Adjustment> {
        if after.strip_prefix('\\').is_some_and(|rest| rest.starts_with(HYPHENS)) {
            return Some(Adjustment::new("\\", ""));
        }
        let word = match value {
            Ending::Digits(digits) => Some(NAMES.last_word(digits)),
            Ending::Percent(_) => Some("faiz"),
            Ending::Unit(Unit::Bytes | Unit::BinaryBytes) => Some("bayt"),
            Ending::Unit(Unit::Seconds | Unit::Milliseconds) => Some("saniyə"),
            Ending::Words(_) | Ending::Text(_) => None,
        };
        let Some(rest) = after.strip_prefix(HYPHENS) else {
            return Adjustment::new("", "").with_clitics(&HARMONY, word?, after);
        };
        let (hyphen, suffix) = (&after[..after.len() - rest.len()], harmony::leading_word(rest));
        if suffix.is_empty() {
            return None;
        }
        let typed = &after[..hyphen.len() + suffix.len()];
        // A hyphen also joins words, so nothing here is an error.
        let warning = |problem| Some(Adjustment::refused(typed, Severity::Warning, problem));
        let Some(word) = word else {
            return HARMONY.respell("", suffix).and_then(|_| warning(harmony::suffix_after_text('-')));
        };
        let Some(respelled) = HARMONY.respell(word, suffix) else {
            return warning(
                Problem::new(format!("unknown Azerbaijani suffix `-{suffix:.41}`"))
                    .hint("check its spelling, or write `\\-` for the hyphen to leave it as typed"),
            );
        };
        let mut adjustment = Adjustment::new(typed, format!("{hyphen}{respelled}"));
        let may_end_in_vowel = matches!(value, Ending::Digits(_)) || word.ends_with(harmony::is_vowel);
        if may_end_in_vowel && harmony::is_ambiguous(suffix) {
            let problem = Problem::new(format!("the suffix `-{suffix}` may be accusative or possessive"))
                .hint("write `-ni` for the accusative or `-si` for the possessive, which is what it is taken for");
            adjustment.fault = Some((Severity::Warning, problem));
        }
        adjustment.with_clitics(&HARMONY, word, after)
    }
}
