//! The few words that the tool itself puts in a lesson.

use crate::locale::Locale;

#[derive(Debug, Clone, Copy)]
pub enum Phrase {
    Contents,
    Untranslated,
    FalseClaim,
}

impl Phrase {
    pub const ALL: [Self; 3] = [Self::Contents, Self::Untranslated, Self::FalseClaim];

    /// Its catalog context, its English, its Turkish, and what it is for.
    fn parts(self) -> [&'static str; 4] {
        match self {
            Self::Contents => ["deney:contents", "Contents", "İçindekiler", "The title of the list of lessons."],
            Self::Untranslated => [
                "deney:untranslated",
                "not translated",
                "çevrilmedi",
                "Follows a paragraph that has no translation yet.",
            ],
            Self::FalseClaim => [
                "deney:false-claim",
                "false claim",
                "yanlış iddia",
                "In a draft, marks a sentence that the measurements contradict.",
            ],
        }
    }

    pub fn context(self) -> &'static str {
        self.parts()[0]
    }

    pub fn english(self) -> &'static str {
        self.parts()[1]
    }

    /// For a language whose catalog doesn't have it, or that has no catalog.
    pub(super) fn built_in(self, locale: &Locale) -> &'static str {
        self.parts()[if locale.is_turkish() { 2 } else { 1 }]
    }

    pub fn purpose(self) -> &'static str {
        self.parts()[3]
    }
}
