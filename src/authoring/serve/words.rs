//! The words of the author's tools. They are in the page's language if that is Turkish or German, and else in English.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Serialize;

use crate::locale::Locale;
use crate::statements::in_language;

static ALL: LazyLock<BTreeMap<String, [String; 3]>> =
    LazyLock::new(|| toml::from_str(include_str!("words.toml")).expect("our own words are valid TOML"));

/// Frames and scripts read them as `words.NAME`.
#[derive(Serialize)]
pub struct Words(BTreeMap<&'static str, &'static str>);

impl Words {
    pub fn new(locale: Option<&Locale>) -> Self {
        let in_locale = |texts: &'static [String; 3]| in_language(texts.each_ref().map(String::as_str), locale);
        Self(ALL.iter().map(|(name, texts)| (name.as_str(), in_locale(texts))).collect())
    }

    pub fn get(&self, name: &str) -> &'static str {
        self.0[name]
    }

    /// With the count in place of its `#`. A count of 1 takes the words `NAME_one`.
    pub fn counted(&self, name: &str, count: usize) -> String {
        let words = if count == 1 { self.get(&format!("{name}_one")) } else { self.get(name) };
        words.replace('#', &count.to_string())
    }
}
