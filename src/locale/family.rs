//! How language tags relate: gettext's names for them, and a regional language's parents.

use icu_locale::{LanguageIdentifier, LocaleExpander, LocaleFallbacker};

use super::Locale;

/// gettext's modifiers that aren't a variant's own name, with the script and the variant that each stands for.
const MODIFIERS: [(&str, &str, &str); 9] = [
    ("latin", "Latn", ""),
    ("latn", "Latn", ""),
    ("iqtelif", "Latn", ""),
    ("cyrillic", "Cyrl", ""),
    ("devanagari", "Deva", ""),
    ("arabic", "Arab", ""),
    ("ijekavian", "", "ijekavsk"),
    ("ijekavianlatin", "Latn", "ijekavsk"),
    ("euro", "", ""),
];

/// The tag for a name such as `pt_BR`, `sr_RS@latin` or `ca@valencia`.
pub(super) fn tag_of(name: &str) -> String {
    let name = name.trim().replace('_', "-");
    let Some((start, modifier)) = name.split_once('@') else { return name };
    let known = MODIFIERS.iter().find(|(known, ..)| known.eq_ignore_ascii_case(modifier));
    let (script, variant) = known.map_or(("", modifier), |(_, script, variant)| (script, variant));
    let (language, region) = start.split_once('-').unwrap_or((start, ""));
    let subtags: Vec<&str> = [language, script, region, variant].into_iter().filter(|part| !part.is_empty()).collect();
    subtags.join("-")
}

impl Locale {
    /// Whether a reader of one can read the other: `de-AT` and `de`, but not `sr-Latn` and `sr`.
    pub fn is_same_language(&self, other: &Self) -> bool {
        self.with_script() == other.with_script()
    }

    /// The wider languages that this is a kind of, nearest first: `es-419` and `es` for `es-MX`.
    pub fn parents(&self) -> Vec<Self> {
        let mut chain = LocaleFallbacker::new().for_config(Default::default()).fallback_for((&self.0.icu.id).into());
        let mut tags = Vec::new();
        while !chain.get().is_unknown() {
            tags.push(chain.get().to_string());
            chain.step();
        }
        // CLDR's chain leaves out the usual script, but a catalog may be named with it, as `zh-Hans` is.
        tags.push(self.with_script().to_string());
        tags.dedup();
        let locales = tags.iter().filter_map(|tag| Self::new(tag).ok());
        locales.filter(|parent| parent.tag() != self.tag() && parent.is_same_language(self)).collect()
    }

    /// The language with its script, given or likely, and nothing else.
    fn with_script(&self) -> LanguageIdentifier {
        let mut likely = self.0.icu.id.clone();
        LocaleExpander::new_extended().maximize(&mut likely);
        (likely.language, likely.script, None).into()
    }
}
