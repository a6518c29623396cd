//! Brings a catalog that an earlier release wrote into today's form, as it is read. No other file knows the old forms:
//!
//! 1. The course's name had an entry for each lesson, under `LESSON:course`.
//! 2. An entry held a whole CommonMark block with other tools' markup in it, such as `!!! tip "Title" Body.` Today
//!    `Title` and `Body.` are texts of their own.
//! 3. A reworded entry had a `last approved as` comment, where today its approved form stays as an obsolete entry.

use std::collections::BTreeMap;
use std::ops::Range;

use super::SourceTexts;
use super::po::{Catalog, Entry};
use crate::lesson::{COURSE_CONTEXT, Unit};
use crate::maps::{HashMap, HashSet};
use crate::markdown::lines::unwrap_lines;

/// Each part may keep a copy of the whole translation.
const MOST_PARTS: usize = 32;

pub(super) fn migrate(catalog: &mut Catalog, texts: &SourceTexts<'_>) {
    restore_approved_entries(catalog);
    share_course_name(catalog);
    divide_blocks(catalog, texts);
}

fn restore_approved_entries(catalog: &mut Catalog) {
    let restored: Vec<Entry> = catalog.entries.iter().filter_map(as_last_approved).collect();
    catalog.entries.extend(restored);
}

/// The comment holds a hash of the approved entry, so it also shows that the translation hasn't been touched since.
fn as_last_approved(entry: &Entry) -> Option<Entry> {
    let recorded = entry.extracted_comments.iter().find_map(|line| line.strip_prefix("last approved as "))?;
    let (context, source) =
        (entry.previous_context.as_ref().or(entry.context.as_ref())?, entry.previous_source.as_ref()?);
    let hash = blake3::hash(format!("{context}\0{source}\0{}", entry.translation).as_bytes()).to_hex();
    (entry.is_fuzzy() && *source != entry.source && recorded == &hash[..12]).then(|| Entry {
        context: Some(context.clone()),
        source: source.clone(),
        translation: entry.translation.clone(),
        translator_comments: entry.translator_comments.clone(),
        obsolete: true,
        ..Entry::default()
    })
}

/// This leaves several entries with one key. The best of them is used, and a merge folds them into one.
fn share_course_name(catalog: &mut Catalog) {
    for context in catalog.entries.iter_mut().filter_map(|entry| entry.context.as_mut()) {
        *context = context_today(context).to_owned();
    }
}

pub(super) fn context_today(context: &str) -> &str {
    if context.split_once(':').is_some_and(|(_, key)| key == COURSE_CONTEXT) { COURSE_CONTEXT } else { context }
}

/// Gives each part of a block its share of the block's translation. The block's own entry stays as it is.
fn divide_blocks(catalog: &mut Catalog, texts: &SourceTexts<'_>) {
    let mut by_context: HashMap<&str, Vec<&Entry>> = HashMap::default();
    for entry in catalog.entries.iter().filter(|entry| entry.is_filled() && !entry.obsolete) {
        by_context.entry(entry.context.as_deref().unwrap_or_default()).or_default().push(entry);
    }
    let mut parts = Vec::new();
    for (context, units) in &texts.by_context {
        let Some(entries) = by_context.get(context.as_str()) else { continue };
        let wanted: HashSet<&str> = units.iter().map(|unit| unit.source).collect();
        let unused = entries.iter().filter(|entry| !wanted.contains(entry.source.as_str()));
        let unused: BTreeMap<&str, &Entry> = unused.map(|entry| (entry.source.as_str(), *entry)).collect();
        if !unused.is_empty() {
            let mut translated: HashSet<&str> = entries.iter().map(|entry| entry.source.as_str()).collect();
            let found = JoinedTemplate::new(units).parts_of(&unused);
            parts.extend(found.into_iter().filter(|(source, _)| translated.insert(source)).map(|(_, part)| part));
        }
    }
    // A part may have an empty entry already. The filled one is used, and a merge folds the two.
    catalog.entries.extend(parts);
}

/// A template's lines joined with spaces, as the old sources were, so that each of those is a piece of it.
#[derive(Default)]
struct JoinedTemplate<'a> {
    text: String,
    /// Where each of today's texts is in it, with that text's source.
    units: Vec<(Range<usize>, &'a str)>,
}

impl<'a> JoinedTemplate<'a> {
    fn new(units: &[Unit<'a>]) -> Self {
        let mut blocks: Vec<&Unit<'a>> = units.iter().filter(|unit| unit.key.is_none()).collect();
        blocks.sort_by_key(|unit| unit.span.range().start);
        let mut joined = Self::default();
        let Some(source) = blocks.first().map(|unit| unit.span.source()) else { return joined };
        let mut from = 0;
        for unit in blocks {
            let range = unit.span.range();
            if range.start < from || unit.span.source().name() != source.name() {
                continue;
            }
            joined.add_markup(&source.text()[from..range.start]);
            let start = joined.text.len();
            joined.text += &unwrap_lines(unit.span.text());
            joined.units.push((start..joined.text.len(), unit.source));
            from = range.end;
        }
        joined.add_markup(&source.text()[from..]);
        joined
    }

    fn add_markup(&mut self, markup: &str) {
        // The dots keep its first and last line ends from being trimmed before they are unwrapped.
        let unwrapped = unwrap_lines(&format!(".{markup}."));
        self.text += &unwrapped[1..unwrapped.len() - 1];
    }

    /// An entry, after its source, for each text that lies within the source of one of these.
    fn parts_of(&self, entries: &BTreeMap<&str, &Entry>) -> Vec<(&'a str, Entry)> {
        let mut parts = Vec::new();
        let word_starts = self.text.match_indices(' ').map(|(at, _)| at + 1);
        for start in std::iter::once(0).chain(word_starts) {
            let rest = &self.text[start..];
            // In sorted order, a source that `rest` starts with comes just before it.
            if let Some((source, entry)) = entries.range(..=rest).next_back()
                && rest.starts_with(source)
            {
                parts.extend(self.divide(start..start + source.len(), entry).unwrap_or_default());
            }
        }
        parts
    }

    /// None unless `block` is whole texts with markup between or around them.
    fn divide(&self, mut block: Range<usize>, whole: &Entry) -> Option<Vec<(&'a str, Entry)>> {
        // A closing `[link][]` was cut short.
        if whole.source.ends_with(']') && self.text[block.end..].starts_with("[]") {
            block.end += 2;
        }
        let first = self.units.partition_point(|(range, _)| range.end <= block.start);
        let units = &self.units[first..self.units.partition_point(|(range, _)| range.start < block.end).max(first)];
        if units.len() > MOST_PARTS || units.first()?.0.start < block.start || units.last()?.0.end > block.end {
            return None;
        }
        let (mut markup, mut from) = (Vec::new(), block.start);
        for (range, _) in units {
            markup.push(self.text[from..range.start].trim());
            from = range.end;
        }
        markup.push(self.text[from..block.end].trim());
        if units.len() > 1 && markup.iter().all(|markup| markup.is_empty()) {
            return None;
        }

        let sources: Vec<&str> = units.iter().map(|(_, source)| *source).collect();
        let translation = unwrap_lines(&whole.translation);
        let shares = shares_of(&translation, &sources, &markup);
        let mut parts = Vec::new();
        for (index, source) in sources.into_iter().enumerate() {
            let mut part = Entry { source: source.to_owned(), ..whole.clone() };
            match shares.as_ref().map(|shares| shares[index].trim()).filter(|share| !share.is_empty()) {
                Some(share) => part.translation = share.to_owned(),
                None => {
                    part.flags.set_fuzzy();
                    (part.previous_context, part.previous_source) = (whole.context.clone(), Some(whole.source.clone()));
                }
            }
            parts.push((source, part));
        }
        Some(parts)
    }
}

/// Cuts a translation where it has the source's `markup`, which is what comes before each source and after the last.
fn shares_of<'t>(translation: &'t str, sources: &[&'t str], markup: &[&str]) -> Option<Vec<&'t str>> {
    let mut rest = translation.strip_prefix(markup[0])?.strip_suffix(markup[sources.len()])?;
    let mut shares = Vec::new();
    for (source, next_markup) in sources.iter().zip(&markup[1..sources.len()]) {
        let (share, after) = match rest.trim_start().strip_prefix(source) {
            _ if !next_markup.is_empty() => rest.split_once(next_markup)?,
            // With no markup after it, a part ends where it was left untranslated, or at a hard line break.
            Some(after) if after.starts_with(' ') => (*source, after),
            _ => rest.split_once('\n')?,
        };
        shares.push(share);
        rest = after;
    }
    shares.push(rest);
    Some(shares)
}
