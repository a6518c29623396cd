//! What differs between languages: how numbers are written and read, plurals, and grammar.

mod case;
mod dates;
mod family;
mod format;
mod grammar;
mod number;
#[cfg(test)]
mod tests;
mod twins;
mod typed;
mod worded;

use std::sync::{Arc, OnceLock};

use icu_locale::names::LanguageIdentifierDisplayName;
use icu_locale::{LanguageIdentifier, LocaleCanonicalizer, LocaleDirectionality};
use writeable::TryWriteable;

pub use case::fold;
pub use format::{Format, Unit};
pub use grammar::{Beside, Comparing, Phrases, Printed};
pub use typed::{PERCENT_SIGNS, TypedNumber};

use crate::diagnostic::Problem;

/// A language that CLDR has number formats for.
#[derive(Debug, Clone)]
pub struct Locale(Arc<Data>, UnitSymbols);

/// International symbols, each with the one that a language writes in its place.
type UnitSymbols = Arc<[(&'static str, String)]>;

#[derive(Debug)]
struct Data {
    tag: String,
    icu: icu_locale::Locale,
    /// The locales whose data is used. They are this one, unless it needs a twin.
    numbers: icu_locale::Locale,
    plurals: icu_locale::Locale,
    /// Without thousands separators, and with them.
    formatters: [OnceLock<number::Formatters>; 2],
    /// Kept, since every translated text is searched for numbers.
    spelling: OnceLock<typed::Spelling>,
    /// The words that numbers are made of, folded.
    number_parts: OnceLock<Vec<(String, u64)>>,
}

impl Locale {
    /// Reads a language tag in any letter case, with `-` or `_`, or gettext's name for it.
    pub fn new(tag: &str) -> Result<Self, Problem> {
        let unknown = || {
            Problem::new(format!("unknown language `{}`", tag.chars().take(60).collect::<String>()))
                .hint("use the code of a language whose number formats are known, such as `tr`, `en`, `de` or `pt-BR`")
        };
        let mut icu: icu_locale::Locale = family::tag_of(tag).parse().map_err(|_| unknown())?;
        LocaleCanonicalizer::new_common().canonicalize(&mut icu);
        let (mut numbers, mut plurals) = match twins::find(&icu.id) {
            Some(twin) => twin.numbers.zip(twin.plurals).ok_or_else(unknown)?,
            // ICU formats any tag, by the root locale if need be. Only a language that it has data for can name itself.
            None if icu.id.language.is_unknown() || own_name(&icu.id.language.into()).is_none() => {
                return Err(unknown());
            }
            None => (icu.clone(), icu.clone()),
        };
        // Plurals don't depend on the script, but with one, as in `sr-Latn`, ICU finds only the root locale's.
        plurals.id.script = None;
        if !icu.extensions.unicode.is_empty() {
            numbers.extensions.unicode = icu.extensions.unicode.clone();
        }
        Ok(Self(
            Arc::new(Data {
                tag: icu.to_string(),
                icu,
                numbers,
                plurals,
                formatters: Default::default(),
                spelling: OnceLock::new(),
                number_parts: OnceLock::new(),
            }),
            UnitSymbols::default(),
        ))
    }

    /// The same language with symbols of its own, such as the French `Mo` for `MB`.
    pub fn with_unit_symbols(&self, symbols: UnitSymbols) -> Self {
        Self(Arc::clone(&self.0), symbols)
    }

    /// The canonical tag, such as `pt-BR`.
    pub fn tag(&self) -> &str {
        &self.0.tag
    }

    /// The code of the language alone, such as `pt`.
    pub fn language(&self) -> &str {
        self.0.icu.id.language.as_str()
    }

    pub fn is_turkish(&self) -> bool {
        self.language() == "tr"
    }

    pub fn is_right_to_left(&self) -> bool {
        LocaleDirectionality::new_extended().is_right_to_left(&self.0.icu.id)
    }

    /// As HTML's `dir` attribute has it.
    pub fn direction(&self) -> &'static str {
        if self.is_right_to_left() { "rtl" } else { "ltr" }
    }

    /// What the language calls itself, or else the tag.
    pub fn native_name(&self) -> String {
        let of_twin = || Some(twins::find(&self.0.icu.id)?.name?.to_owned());
        own_name(&self.0.icu.id).or_else(of_twin).unwrap_or_else(|| self.0.tag.to_string())
    }
}

fn own_name(id: &LanguageIdentifier) -> Option<String> {
    let name = LanguageIdentifierDisplayName::try_new_tiny(id.into(), id.clone(), Default::default()).ok()?;
    let mut text = String::new();
    name.as_borrowed().try_write_to(&mut text).ok()?.ok()?;
    Some(text)
}
