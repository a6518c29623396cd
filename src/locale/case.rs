//! Letter case.

use icu_casemap::CaseMapper;
use unicode_normalization::UnicodeNormalization;

use super::Locale;

/// A key under which texts that differ only in letter case or Unicode form are equal.
///
/// The text's language is seldom known, so `İ`, `I`, `ı` and `i` are one letter: `KAYIT` is `kayıt`, and `HIT` is `hit`.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let decomposed: String = text.nfd().collect();
    CaseMapper::new().fold_string(&decomposed).replace('ı', "i").replace("i\u{307}", "i").nfc().collect()
}

impl Locale {
    /// The text as it starts a sentence.
    pub fn capitalized(&self, text: &str) -> String {
        let (first, rest) = text.split_at(text.chars().next().map_or(0, char::len_utf8));
        CaseMapper::new().uppercase_to_string(first, &self.0.icu.id).into_owned() + rest
    }
}
