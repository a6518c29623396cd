//! Brings a catalog up to date with its sources, as `msgmerge --previous` does.

mod similar;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use self::similar::Similar;
use super::po::{Catalog, Entry, FUZZY};

/// Starts the comment that holds a fuzzy entry's [`fingerprint`] from when it was last approved.
const APPROVED: &str = "last approved as ";
/// How many entries with the same source are compared, since a label may be in every lesson.
const MOST_NAMESAKES: usize = 16;

impl Catalog {
    /// The catalog for `wanted`, which are fresh entries in their final order, with all the work that is in this one.
    pub fn merge(&self, wanted: Vec<Entry>) -> Self {
        let old = folded(&self.entries);
        let by_key: HashMap<_, usize> = old.iter().enumerate().map(|(at, entry)| (entry.key(), at)).collect();
        let exact: Vec<Option<usize>> = wanted.iter().map(|entry| by_key.get(&entry.key()).copied()).collect();
        let kept: HashSet<usize> = exact.iter().flatten().copied().collect();
        let donors = Donors::new(&old, &kept, &wanted);
        let mut used = kept.clone();
        let mut entries = Vec::with_capacity(wanted.len());
        for (fresh, exact) in wanted.iter().zip(exact) {
            entries.push(match exact.or_else(|| donors.find(fresh)) {
                None => fresh.clone(),
                Some(at) if exact.is_some() => renewed(old[at].clone(), fresh),
                Some(at) => {
                    used.insert(at);
                    renewed(offered(&old[at], kept.contains(&at)), fresh)
                }
            });
        }
        let removed = old.iter().enumerate().filter(|(at, entry)| !used.contains(at) && holds_work(entry));
        entries.extend(removed.map(|(_, entry)| Entry {
            obsolete: true,
            references: Vec::new(),
            extracted_comments: approval(entry).into_iter().collect(),
            span: None,
            ..entry.clone()
        }));
        Self { header: self.header.clone(), entries }
    }
}

fn translations(entry: &Entry) -> impl Iterator<Item = &String> {
    std::iter::once(&entry.translation).chain(&entry.plural_translations).filter(|text| !text.is_empty())
}

fn holds_work(entry: &Entry) -> bool {
    translations(entry).next().is_some() || !entry.translator_comments.is_empty()
}

/// One entry for each key. Other tools can leave an obsolete twin of an entry, which gettext refuses.
fn folded(entries: &[Entry]) -> Vec<Entry> {
    let mut twins: IndexMap<_, Vec<&Entry>> = IndexMap::new();
    entries.iter().for_each(|entry| twins.entry(entry.key()).or_default().push(entry));
    let fold = |mut twins: Vec<&Entry>| {
        twins.sort_by_key(|entry| (translations(entry).next().is_none(), entry.obsolete));
        let mut entry = twins[0].clone();
        for twin in &twins[1..] {
            let others = translations(twin).filter(|text| **text != twins[0].translation);
            entry.translator_comments.extend(twin.translator_comments.iter().cloned());
            entry.translator_comments.extend(others.map(|text| format!("another translation: {text}")));
        }
        entry
    };
    twins.into_values().map(fold).collect()
}

/// Stands for a source and its translation together. If a source is changed back, an equal fingerprint proves that
/// the translation was approved for it and has not been touched since, which the previous source alone does not.
fn fingerprint(entry: &Entry) -> String {
    let parts = [entry.context.as_deref().unwrap_or_default(), &entry.source, &entry.translation];
    format!("{APPROVED}{}", &blake3::hash(parts.join("\0").as_bytes()).to_hex()[..12])
}

fn approval(entry: &Entry) -> Option<String> {
    entry.extracted_comments.iter().find(|comment| entry.is_fuzzy() && comment.starts_with(APPROVED)).cloned()
}

/// The translation of `donor` as a suggestion. A donor that stays in the catalog keeps its comments to itself.
fn offered(donor: &Entry, stays: bool) -> Entry {
    let mut entry = donor.clone();
    if !donor.is_fuzzy() || donor.previous_source.is_none() {
        (entry.previous_context, entry.previous_source) = (donor.context.clone(), Some(donor.source.clone()));
    }
    if !donor.is_fuzzy() {
        entry.flags.insert(0, FUZZY.to_owned());
        entry.extracted_comments = vec![fingerprint(donor)];
    }
    if stays {
        entry.translator_comments.clear();
        entry.extracted_comments.clear();
    }
    entry
}

/// The translator's part of `old` with our part of `fresh`.
fn renewed(old: Entry, fresh: &Entry) -> Entry {
    let (approval, old_fingerprint) = (approval(&old), old.is_fuzzy().then(|| fingerprint(&old)));
    let mut entry = Entry {
        context: fresh.context.clone(),
        source: fresh.source.clone(),
        references: fresh.references.clone(),
        extracted_comments: fresh.extracted_comments.clone(),
        obsolete: false,
        span: None,
        ..old
    };
    // If the old entry had that fingerprint too, then it was a translator who marked it fuzzy.
    if approval.as_ref().is_some_and(|approved| *approved == fingerprint(&entry)) && approval != old_fingerprint {
        entry.flags.retain(|flag| flag != FUZZY);
    }
    if entry.is_fuzzy() {
        entry.extracted_comments.extend(approval);
    } else {
        (entry.previous_context, entry.previous_source, entry.previous_plural_source) = (None, None, None);
    }
    let missing: Vec<String> = fresh.flags.iter().filter(|flag| !entry.flags.contains(flag)).cloned().collect();
    entry.flags.extend(missing);
    entry
}

/// The old translations that a new entry may start from, each by its place in `old`.
struct Donors<'a> {
    old: &'a [Entry],
    kept: &'a HashSet<usize>,
    by_previous: HashMap<(Option<&'a str>, &'a str), usize>,
    /// For a context that had one entry and has one, as a label's or a title's does.
    sole: HashMap<Option<&'a str>, usize>,
    by_context: HashMap<Option<&'a str>, Similar>,
    by_source: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Donors<'a> {
    fn new(old: &'a [Entry], kept: &'a HashSet<usize>, wanted: &[Entry]) -> Self {
        let mut sizes: HashMap<Option<&str>, (usize, usize)> = HashMap::new();
        wanted.iter().for_each(|entry| sizes.entry(entry.key().0).or_default().1 += 1);
        old.iter().filter(|entry| !entry.obsolete).for_each(|entry| sizes.entry(entry.key().0).or_default().0 += 1);
        let mut donors = Self {
            old,
            kept,
            by_previous: HashMap::new(),
            sole: HashMap::new(),
            by_context: HashMap::new(),
            by_source: HashMap::new(),
        };
        let mut usable: Vec<usize> =
            (0..old.len()).filter(|at| !old[*at].translation.is_empty() && old[*at].plural_source.is_none()).collect();
        usable.sort_by_key(|at| (old[*at].is_fuzzy(), kept.contains(at), old[*at].obsolete));
        for at in usable {
            let (entry, (context, source)) = (&old[at], old[at].key());
            donors.by_source.entry(source).or_default().push(at);
            let Some(size) = sizes.get(&context).filter(|(_, wanted)| *wanted > 0 && !kept.contains(&at)) else {
                continue;
            };
            donors.by_context.entry(context).or_default().add(at, source);
            if let Some(previous) = entry.previous_source.as_deref().filter(|_| entry.is_fuzzy()) {
                donors.by_previous.entry((context, previous)).or_insert(at);
            }
            if *size == (1, 1) && !entry.obsolete {
                donors.sole.insert(context, at);
            }
        }
        donors
    }

    fn find(&self, fresh: &Entry) -> Option<usize> {
        let (context, source) = fresh.key();
        let certain = self.by_previous.get(&(context, source)).or_else(|| self.sole.get(&context));
        certain.copied().or_else(|| self.by_context.get(&context)?.nearest(source)).or_else(|| self.namesake(fresh))
    }

    /// The same source under another context. A renamed lesson changes only the start of its contexts.
    fn namesake(&self, fresh: &Entry) -> Option<usize> {
        let backwards = |entry: &Entry| entry.key().0.unwrap_or_default().bytes().rev().collect::<Vec<u8>>();
        self.by_source.get(fresh.source.as_str())?.iter().take(MOST_NAMESAKES).copied().min_by_key(|at| {
            let donor = &self.old[*at];
            let shared_end = backwards(donor).into_iter().zip(backwards(fresh)).take_while(|(a, b)| a == b).count();
            (donor.is_fuzzy(), self.kept.contains(at), std::cmp::Reverse(shared_end))
        })
    }
}
