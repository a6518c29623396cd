//! What differs between languages: how numbers are written and read, plurals, and Turkish suffixes.

mod dates;
mod number;
#[cfg(test)]
mod tests;
pub mod turkish;
mod typed;

use std::sync::Arc;

use icu_locale::names::LanguageIdentifierDisplayName;
use icu_locale::{LanguageIdentifier, LocaleCanonicalizer, LocaleDirectionality};
use writeable::TryWriteable;

pub use typed::TypedNumber;

use crate::diagnostic::Problem;

/// A language that CLDR has number formats for.
// ICU's formatters can't cross threads, and making one is a look-up in static data, so none is kept here.
#[derive(Debug, Clone)]
pub struct Locale {
    tag: Arc<str>,
    icu: Arc<icu_locale::Locale>,
}

impl Locale {
    /// Reads a language tag in any letter case, with `-` or `_`.
    pub fn new(tag: &str) -> Result<Self, Problem> {
        let unknown = || {
            Problem::new(format!("unknown language `{}`", tag.chars().take(60).collect::<String>()))
                .hint("use the code of a language whose number formats are known, such as `tr`, `en`, `de` or `pt-BR`")
        };
        let mut icu: icu_locale::Locale = tag.trim().replace('_', "-").parse().map_err(|_| unknown())?;
        LocaleCanonicalizer::new_common().canonicalize(&mut icu);
        // ICU formats any tag, by the root locale if need be. Only a language that it has data for can name itself.
        if icu.id.language.is_unknown() || own_name(&icu.id.language.into()).is_none() {
            return Err(unknown());
        }
        Ok(Self { tag: icu.to_string().into(), icu: Arc::new(icu) })
    }

    /// The canonical tag, such as `pt-BR`.
    pub fn tag(&self) -> &str {
        &self.tag
    }

    pub fn is_turkish(&self) -> bool {
        self.icu.id.language.as_str() == "tr"
    }

    pub fn is_right_to_left(&self) -> bool {
        LocaleDirectionality::new_extended().is_right_to_left(&self.icu.id)
    }

    /// What the language calls itself, or else the tag.
    pub fn native_name(&self) -> String {
        own_name(&self.icu.id).unwrap_or_else(|| self.tag.to_string())
    }
}

fn own_name(id: &LanguageIdentifier) -> Option<String> {
    let name = LanguageIdentifierDisplayName::try_new_tiny(id.into(), id.clone(), Default::default()).ok()?;
    let mut text = String::new();
    name.as_borrowed().try_write_to(&mut text).ok()?.ok()?;
    Some(text)
}
