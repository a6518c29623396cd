//! Korean particles, chosen by the last sound of the value before them. Numbers are read as Sino-Korean ones.

use unicode_normalization::UnicodeNormalization;

use super::{Adjustment, Digits, Ending, Grammar, last_digit};
use crate::locale::Unit;

const DIGITS: [char; 10] = ['영', '일', '이', '삼', '사', '오', '육', '칠', '팔', '구'];
/// Ten, a hundred and a thousand.
const PLACES: [char; 3] = ['십', '백', '천'];
/// The powers of ten thousand.
const MYRIADS: [char; 5] = ['만', '억', '조', '경', '해'];

/// Each particle after a consonant, and after a vowel.
const PAIRS: [(&str, &str); 4] = [("이", "가"), ("을", "를"), ("은", "는"), ("과", "와")];

pub(super) struct Korean;

#[derive(PartialEq)]
enum Sound {
    Vowel,
    /// ㄹ, which takes 로 as a vowel does.
    Rieul,
    Consonant,
}

impl Grammar for Korean {
    fn adjust(&self, value: &Ending<'_>, after: &str) -> Option<Adjustment> {
        // After a word in another script both forms stay, as they do in any Korean form letter.
        let sound = last_sound(last_syllable(value)?)?;
        for (after_consonant, after_vowel) in PAIRS {
            let particle = if sound == Sound::Vowel { after_vowel } else { after_consonant };
            for (first, second) in [(after_consonant, after_vowel), (after_vowel, after_consonant)] {
                let spellings = [format!("{first}({second})"), format!("({first}){second}")];
                if let Some(typed) = spellings.iter().find_map(|spelling| typed_as(after, spelling)) {
                    return Some(Adjustment::new(typed, particle));
                }
            }
        }
        if let Some(typed) = typed_as(after, "(으)로") {
            return Some(Adjustment::new(typed, if sound == Sound::Consonant { "으로" } else { "로" }));
        }
        // As in (이)나, (이)라고 and (이)며.
        let typed = typed_as(after, "(이)")?;
        Some(Adjustment::new(typed, if sound == Sound::Vowel { "" } else { "이" }))
    }
}

/// The start of `text`, if it is `spelling` in either Unicode form.
fn typed_as<'a>(text: &'a str, spelling: &str) -> Option<&'a str> {
    let forms = [spelling.to_owned(), spelling.nfd().collect()];
    forms.iter().find(|form| text.starts_with(form.as_str())).map(|form| &text[..form.len()])
}

fn last_syllable(value: &Ending<'_>) -> Option<char> {
    match value {
        Ending::Digits(digits) => last_spoken(digits),
        // 퍼센트 and 바이트.
        Ending::Percent(_) | Ending::Unit(Unit::Bytes | Unit::BinaryBytes) => Some('트'),
        Ending::Unit(Unit::Seconds | Unit::Milliseconds) => Some('초'),
        Ending::Words(text) | Ending::Text(text) => text.nfc().last(),
    }
}

fn last_spoken(digits: &Digits) -> Option<char> {
    // Decimals are spoken one by one.
    if let Some(digit) = digits.fraction.bytes().next_back() {
        return Some(DIGITS[usize::from(digit - b'0')]);
    }
    match last_digit(&digits.whole) {
        None => Some(DIGITS[0]),
        Some((digit, 0)) => Some(DIGITS[digit]),
        Some((_, zeros @ 1..4)) => Some(PLACES[zeros - 1]),
        Some((_, zeros)) => MYRIADS.get(zeros / 4 - 1).copied(),
    }
}

/// Unicode orders the syllables so that each run of 28 has every final consonant, the first having none.
fn last_sound(syllable: char) -> Option<Sound> {
    if !('가'..='힣').contains(&syllable) {
        return None;
    }
    Some(match (u32::from(syllable) - u32::from('가')) % 28 {
        0 => Sound::Vowel,
        8 => Sound::Rieul,
        _ => Sound::Consonant,
    })
}
