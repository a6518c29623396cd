//! The words in a table of a cache's steps.

use super::phrase::Phrase;

impl Phrase {
    /// The words that built-in models put in their rows.
    pub const OF_MODELS: &[Self] = STEPS;

    /// The phrase for one of those words, such as `hit`.
    pub fn of_word(word: &str) -> Option<Self> {
        Self::OF_MODELS.iter().copied().find(|phrase| phrase.english == word)
    }
}

const STEPS: &[Phrase] = &[
    Phrase {
        context: "deney:step.read",
        english: "read",
        turkish: "okuma",
        german: "Lesen",
        purpose: "In a table of a cache's steps: a read.",
    },
    Phrase {
        context: "deney:step.write",
        english: "write",
        turkish: "yazma",
        german: "Schreiben",
        purpose: "In a table of a cache's steps: a write.",
    },
    Phrase {
        context: "deney:step.delete",
        english: "delete",
        turkish: "silme",
        german: "Löschen",
        purpose: "In a table of a cache's steps: a delete.",
    },
    Phrase {
        context: "deney:step.hit",
        english: "hit",
        turkish: "isabet",
        german: "Treffer",
        purpose: "In a table of a cache's steps: the key was in the cache.",
    },
    Phrase {
        context: "deney:step.miss",
        english: "miss",
        turkish: "ıska",
        german: "Fehlschlag",
        purpose: "In a table of a cache's steps: the key was not in the cache.",
    },
    Phrase {
        context: "deney:step.expired",
        english: "expired",
        turkish: "süresi dolmuş",
        german: "abgelaufen",
        purpose: "In a table of a cache's steps: a miss on an entry whose time was up.",
    },
    Phrase {
        context: "deney:step.stale",
        english: "stale",
        turkish: "bayat",
        german: "veraltet",
        purpose: "In a table of a cache's steps: a hit on an old value.",
    },
    Phrase {
        context: "deney:step.refreshed",
        english: "refreshed",
        turkish: "tazelendi",
        german: "aufgefrischt",
        purpose: "In a table of a cache's steps: a hit that loads the value again.",
    },
    Phrase {
        context: "deney:step.stored",
        english: "stored",
        turkish: "saklandı",
        german: "gespeichert",
        purpose: "In a table of a cache's steps: a write went into the cache.",
    },
    Phrase {
        context: "deney:step.dropped",
        english: "dropped",
        turkish: "çıkarıldı",
        german: "entfernt",
        purpose: "In a table of a cache's steps: a write or a delete removed the entry.",
    },
    Phrase {
        context: "deney:step.skipped",
        english: "skipped",
        turkish: "atlandı",
        german: "übergangen",
        purpose: "In a table of a cache's steps: a write or a delete left the cache as it was.",
    },
];
