//! Words in a form that can be compared across letter case, accents and endings, in any language.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Words of English, German and Turkish that say nothing about which number is meant, without their accents.
const FILLERS: &str = "a an and are as at be by for from in is it its of on or per that the to was were with \
    am auf bei das dem den der des die ein eine im ist mit pro und von zu fur \
    bir bu da de en icin ile ise ve veya";
/// A longer label is a sentence, and its first words are enough.
const MOST_WORDS: usize = 8;

/// The words of a label, a name or a heading.
#[derive(Debug, Clone, Default)]
pub struct Phrase {
    /// As it was written.
    pub text: String,
    pub words: Vec<String>,
}

impl Phrase {
    pub fn new(text: &str) -> Self {
        let folded = fold(&with_camel_case_parted(text));
        let words = folded.split(|c: char| !c.is_alphanumeric()).filter(|word| is_telling(word));
        Self { text: text.trim().to_owned(), words: words.take(MOST_WORDS).map(str::to_owned).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn names_a_seed(&self) -> bool {
        self.words.iter().any(|word| ["seed", "tohum"].contains(&word.as_str()))
    }
}

pub fn with_camel_case_parted(text: &str) -> String {
    let mut parted = String::new();
    for letter in text.chars() {
        let mut before = parted.chars().rev();
        // Two small letters, since `kB` and `MiB` are one word each.
        if letter.is_uppercase() && (0..2).all(|_| before.next().is_some_and(char::is_lowercase)) {
            parted.push(' ');
        }
        parted.push(letter);
    }
    parted
}

/// In lower case and without accents, since programs often print `goruntu` where the prose has `Görüntü`.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for letter in text.to_lowercase().nfd() {
        match letter {
            'ı' => folded.push('i'),
            'ß' => folded += "ss",
            // In other scripts, a mark is a part of its letter.
            mark if is_combining_mark(mark) && folded.ends_with(|c: char| c.is_ascii()) => {}
            _ => folded.push(letter),
        }
    }
    folded.nfc().collect()
}

/// Takes a folded word.
pub fn is_telling(word: &str) -> bool {
    word.contains(char::is_alphabetic) && !FILLERS.split(' ').any(|filler| filler == word)
}

/// Whether two folded words are likely forms of one: `miss` and `misses`, `adımı` and `adımda`.
pub fn are_alike(one: &str, other: &str) -> bool {
    let (short, long) = if one.len() <= other.len() { (one, other) } else { (other, one) };
    if short == long || (short.len() >= 3 && long.strip_suffix('s') == Some(short)) {
        return true;
    }
    let shared = short.chars().zip(long.chars()).take_while(|(a, b)| a == b).count();
    let shares_stem = shared >= 4 && shared * 10 >= short.chars().count() * 6;
    let ends_compound = short.len() >= 5 && long.contains(short);
    shares_stem || ends_compound || (shared >= 3 && loses_vowel(short, long))
}

/// A weaker likeness, which only breaks ties: `yazar` and `yazılan`, `wrote` and `wrong`.
pub fn may_share_root(one: &str, other: &str) -> bool {
    one.get(..3).is_some_and(|root| other.starts_with(root))
}

/// Some Turkish words lose a vowel before a suffix, and soften what follows it: `kayıp`, `kaybı`.
fn loses_vowel(short: &str, long: &str) -> bool {
    let contracts_to = |word: &str, inflected: &str| match word.as_bytes() {
        [start @ .., b'i' | b'u', last] if start.len() >= 3 => {
            let softened = if *last == b'p' { b'b' } else { *last };
            inflected.as_bytes().strip_prefix(start).is_some_and(|rest| rest.first() == Some(&softened))
        }
        _ => false,
    };
    contracts_to(short, long) || contracts_to(long, short)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_of_one_word_are_alike_and_other_words_are_not() {
        let alike = |pair: &&str| pair.split_once(' ').is_some_and(|(a, b)| are_alike(&fold(a), &fold(b)));
        let forms = ["hit Hits", "entry entries", "adımı ADIMDA", "kayıp kaybeder", "Zugriffe Fehlzugriffe", "İş iş"];
        assert_eq!(forms.into_iter().find(|pair| !alike(pair)), None);
        assert_eq!(["tam tamam", "kurulan kurtarma", "m ms", "state steps"].into_iter().find(alike), None);
    }

    #[test]
    fn a_name_is_parted_into_its_telling_words() {
        assert_eq!(Phrase::new("hitRatio of the_store (kB), p99 12").words, ["hit", "ratio", "store", "kb", "p99"]);
    }
}
