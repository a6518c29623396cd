//! Stand-ins for the locales that ICU4X would silently format like English.

use icu_locale::{LanguageIdentifier, Locale};

/// One row of `twins.tsv`.
pub(super) struct Twin {
    /// None where no shipped locale is alike.
    pub numbers: Option<Locale>,
    pub plurals: Option<Locale>,
    pub name: Option<&'static str>,
}

pub(super) fn rows() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("twins.tsv").lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('\t'))
}

/// The row for the whole tag, or else for the longest start of it that has one.
pub(super) fn find(id: &LanguageIdentifier) -> Option<Twin> {
    let tag = format!("{id}-");
    let starts_tag = |start: &str| tag.strip_prefix(start).is_some_and(|rest| rest.starts_with('-'));
    let (_, row) = rows().filter(|(start, _)| starts_tag(start)).max_by_key(|(start, _)| start.len())?;
    let mut fields = row.split('\t');
    Some(Twin { numbers: fields.next()?.parse().ok(), plurals: fields.next()?.parse().ok(), name: fields.next() })
}
