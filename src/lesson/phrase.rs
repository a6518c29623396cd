//! Words that the tool itself puts in a lesson or on a page.

use crate::locale::Locale;

/// A text of the tool's own. It is plain text. Every catalog offers it, but none has to have it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Phrase {
    /// Its catalog context, which starts with [`Phrase::CONTEXT_PREFIX`].
    pub context: &'static str,
    /// Also its source in catalogs, and what a language with no translation gets.
    pub english: &'static str,
    pub turkish: &'static str,
    pub german: &'static str,
    /// A sentence that tells a translator where it stands.
    pub purpose: &'static str,
}

impl Phrase {
    pub const CONTEXT_PREFIX: &str = "deney:";

    pub const CONTENTS: Self = Self {
        context: "deney:contents",
        english: "Contents",
        turkish: "İçindekiler",
        german: "Inhalt",
        purpose: "The title of the list of lessons.",
    };
    pub const UNTRANSLATED: Self = Self {
        context: "deney:untranslated",
        english: "not translated",
        turkish: "çevrilmedi",
        german: "nicht übersetzt",
        purpose: "Follows a paragraph that has no translation yet.",
    };
    pub const FALSE_CLAIM: Self = Self {
        context: "deney:false-claim",
        english: "false claim",
        turkish: "yanlış iddia",
        german: "falsche Behauptung",
        purpose: "In a draft, marks a sentence that the measurements contradict.",
    };
    pub const HELD: Self = Self {
        context: "deney:held",
        english: "written for other numbers",
        turkish: "başka sayılar için yazıldı",
        german: "für andere Zahlen geschrieben",
        purpose: "Marks a sentence that may be wrong, since its numbers have changed a good deal.",
    };
    /// Those that a lesson's Markdown may have.
    pub const OF_LESSONS: [Self; 4] = [Self::CONTENTS, Self::UNTRANSLATED, Self::FALSE_CLAIM, Self::HELD];

    /// Its text in one of the languages that are built in.
    pub fn shipped(self, locale: &Locale) -> Option<&'static str> {
        match locale.language() {
            "en" => Some(self.english),
            "tr" => Some(self.turkish),
            "de" => Some(self.german),
            _ => None,
        }
    }

    /// For a language whose catalog doesn't have it, or that has no catalog.
    pub fn built_in(self, locale: &Locale) -> &'static str {
        self.shipped(locale).unwrap_or(self.english)
    }
}
