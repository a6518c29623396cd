//! Turkish suffixes after a number, respelled for its last spoken word.
//!
//! The typed letters are read as a chain of morphemes, and the chain is then spelled by the rules of sound harmony.

use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::Problem;

const UNITS: [&str; 10] = ["sıfır", "bir", "iki", "üç", "dört", "beş", "altı", "yedi", "sekiz", "dokuz"];
const TENS: [&str; 10] = ["", "on", "yirmi", "otuz", "kırk", "elli", "altmış", "yetmiş", "seksen", "doksan"];
/// No real chain is longer, and the bound keeps the search for a reading short.
const LONGEST_SUFFIX: usize = 40;

/// What the word is so far, which decides what may follow.
#[derive(Clone, Copy, PartialEq)]
enum Stem {
    Numeral,
    Noun,
    Plural,
    /// After "our" or "your".
    Owned,
    /// After the third person's possessive, which puts an `n` before a case ending.
    Possessed,
    /// After `ki`, which does the same.
    Relative,
    /// After the locative or the genitive, which `ki` may follow.
    Located,
    /// After another case ending: only a copula may follow.
    Declined,
    Closed,
}

use Stem::*;

struct Morpheme {
    /// `A` is a or e, `I` is ı, i, u or ü, `D` is d or t, `C` is c or ç, and `K` is k or ğ.
    /// A letter in brackets is there only when it keeps two vowels, or two consonants, apart.
    shape: &'static str,
    follows: &'static [Stem],
    gives: Stem,
}

const fn morpheme(shape: &'static str, follows: &'static [Stem], gives: Stem) -> Morpheme {
    Morpheme { shape, follows, gives }
}

const BARE: &[Stem] = &[Numeral, Noun];
const OWNABLE: &[Stem] = &[Numeral, Noun, Plural];
const PLAIN: &[Stem] = &[Numeral, Noun, Plural, Owned];
const PRONOMINAL: &[Stem] = &[Possessed, Relative];
const NOMINAL: &[Stem] = &[Numeral, Noun, Plural, Owned, Possessed, Relative];
const PREDICATE: &[Stem] = &[Numeral, Noun, Plural, Owned, Possessed, Relative, Located, Declined];

/// The singular "your" is left out: `ini` and `inde` after a number are the third person's.
const MORPHEMES: &[Morpheme] = &[
    morpheme("(I)ncI", &[Numeral], Noun),
    morpheme("(ş)Ar", &[Numeral], Noun),
    morpheme("lIK", BARE, Noun),
    morpheme("lI", BARE, Noun),
    morpheme("sIz", BARE, Noun),
    morpheme("CI", BARE, Noun),
    morpheme("lAr", &[Numeral, Noun, Relative], Plural),
    morpheme("(s)I", OWNABLE, Possessed),
    morpheme("(I)mIz", OWNABLE, Owned),
    morpheme("(I)nIz", OWNABLE, Owned),
    morpheme("(y)I", PLAIN, Closed),
    morpheme("(y)A", PLAIN, Declined),
    morpheme("DA", PLAIN, Located),
    morpheme("DAn", PLAIN, Declined),
    morpheme("CA", &[Plural], Declined),
    morpheme("nI", PRONOMINAL, Closed),
    morpheme("nA", PRONOMINAL, Declined),
    morpheme("nDA", PRONOMINAL, Located),
    morpheme("nDAn", PRONOMINAL, Declined),
    morpheme("(n)In", NOMINAL, Located),
    morpheme("(y)lA", NOMINAL, Declined),
    morpheme("ki", &[Located], Relative),
    morpheme("DIr", PREDICATE, Closed),
    morpheme("DIrlAr", PREDICATE, Closed),
    morpheme("(y)DI", PREDICATE, Declined),
    morpheme("(y)mIş", PREDICATE, Declined),
    morpheme("(y)sA", PREDICATE, Closed),
    morpheme("(y)ken", PREDICATE, Closed),
];

/// Spells `suffix`, typed in any of its spellings, as it is written after the number `shown`.
pub fn respell(shown: &str, suffix: &str) -> Result<String, Problem> {
    let keep_as_typed = "write `\\'` for the apostrophe to leave the suffix as typed";
    let word = last_word(shown)
        .ok_or_else(|| Problem::new(format!("`{shown}` is not a number, so it takes no suffix")).hint(keep_as_typed))?;
    let typed: String = suffix.nfc().take(LONGEST_SUFFIX + 1).collect();
    // `İ` in lower case is `i` and a combining dot.
    let letters: Vec<char> = typed.to_lowercase().chars().filter(|letter| *letter != '\u{307}').collect();
    if matches!(letters[..], [letter] if fits('I', letter)) {
        return Err(Problem::new(format!("the suffix `'{typed}` may be accusative or possessive"))
            .hint("write `'yi` for the accusative (\"2'yi seç\") or `'si` for the possessive (\"isteklerin %2'si\")"));
    }
    let chain = (1..=LONGEST_SUFFIX).contains(&letters.len()).then(|| read(&letters, Numeral, None)).flatten();
    let chain = chain.ok_or_else(|| {
        Problem::new(format!("unknown Turkish suffix `'{typed}`"))
            .hint(format!("check its spelling, or {keep_as_typed}"))
    })?;
    let mut spelled = word.to_owned();
    let mut softens = false;
    for morpheme in chain.iter().rev() {
        if softens && morpheme.sounds(false).next().is_some_and(|sound| "AI".contains(sound)) {
            spelled.pop();
            spelled.push('ğ');
        }
        morpheme.append_to(&mut spelled);
        softens = morpheme.shape.ends_with('K');
    }
    let respelled = &spelled[word.len()..];
    let in_capitals = !typed.chars().any(char::is_lowercase);
    Ok(if in_capitals { respelled.replace('i', "İ").to_uppercase() } else { respelled.to_owned() })
}

/// The decimals are spoken as a whole number of their own: `0,50` ends in "elli".
fn last_word(shown: &str) -> Option<&'static str> {
    let digits: Vec<u32> = shown.rsplit(',').next()?.chars().rev().filter_map(|c| c.to_digit(10)).collect();
    let Some(zeros) = digits.iter().position(|digit| *digit != 0) else {
        return digits.first().map(|_| UNITS[0]);
    };
    Some(match zeros {
        0 => UNITS[digits[0] as usize],
        1 => TENS[digits[1] as usize],
        2 => "yüz",
        3..=5 => "bin",
        9..=11 => "milyar",
        // Trilyon, katrilyon and all the names after them end as this does.
        _ => "milyon",
    })
}

/// The morphemes that make up `letters`, the last one first. `before` is the letter typed before them.
fn read(letters: &[char], stem: Stem, before: Option<char>) -> Option<Vec<&'static Morpheme>> {
    if letters.is_empty() {
        return (before != Some('ğ')).then(Vec::new);
    }
    MORPHEMES.iter().filter(|morpheme| morpheme.follows.contains(&stem)).find_map(|morpheme| {
        // The first morpheme may have been typed for a number that ends either way.
        let endings = before.map_or([true, false], |letter| [is_vowel(letter); 2]);
        let length = endings.into_iter().find_map(|after_vowel| morpheme.starts(letters, after_vowel))?;
        let mut chain = read(&letters[length..], morpheme.gives, Some(letters[length - 1]))?;
        chain.push(morpheme);
        Some(chain)
    })
}

impl Morpheme {
    fn sounds(&self, after_vowel: bool) -> impl Iterator<Item = char> {
        let (buffer, body) = self.shape.trim_start_matches('(').split_once(')').unwrap_or(("", self.shape));
        buffer.chars().filter(move |sound| (*sound == 'I') != after_vowel).chain(body.chars())
    }

    /// Its length, if `letters` start with it.
    fn starts(&self, letters: &[char], after_vowel: bool) -> Option<usize> {
        self.sounds(after_vowel).try_fold(0, |at, sound| fits(sound, *letters.get(at)?).then_some(at + 1))
    }

    fn append_to(&self, word: &mut String) {
        for sound in self.sounds(word.ends_with(is_vowel)) {
            let vowel = word.chars().rfind(|letter| is_vowel(*letter)).unwrap_or('e');
            let voiceless = word.ends_with(['ç', 'f', 'h', 'k', 'p', 's', 'ş', 't']);
            let letter = match (sound, vowel) {
                ('A', 'a' | 'ı' | 'o' | 'u') => 'a',
                ('A', _) => 'e',
                ('I', 'a' | 'ı') => 'ı',
                ('I', 'o' | 'u') => 'u',
                ('I', 'ö' | 'ü') => 'ü',
                ('I', _) => 'i',
                ('D', _) if voiceless => 't',
                ('C', _) if voiceless => 'ç',
                _ => sound.to_ascii_lowercase(),
            };
            word.push(letter);
        }
    }
}

fn fits(sound: char, letter: char) -> bool {
    match sound {
        'A' | 'e' => "ae".contains(letter),
        'I' | 'i' => "ıiuü".contains(letter),
        'D' => "dt".contains(letter),
        'C' => "cç".contains(letter),
        'K' => "kğ".contains(letter),
        _ => sound == letter,
    }
}

fn is_vowel(letter: char) -> bool {
    "aeıioöuü".contains(letter)
}
