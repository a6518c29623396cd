//! The old translations that a new or reworded entry may start from.

use std::cmp::Reverse;

use super::Wanted;
use super::similar::Similar;
use crate::maps::HashMap;
use crate::translation::po::Entry;

/// How many entries with the same source are compared, since a label may be in every lesson.
const MOST_COMPARED: usize = 16;

/// Names old entries by their places.
pub(super) struct Suggestions<'a> {
    old: &'a [Entry],
    is_kept: &'a [bool],
    by_context: HashMap<Option<&'a str>, Context<'a>>,
    by_source: HashMap<&'a str, Vec<usize>>,
}

#[derive(Default)]
struct Context<'a> {
    /// How many entries it had, not counting the obsolete, and how many it is to have.
    had: usize,
    wants: usize,
    /// Its translations whose source is gone.
    similar: Similar<'a>,
    /// One of those that was still in use.
    replaced: Option<usize>,
}

impl<'a> Suggestions<'a> {
    /// For the entries at the places `needy` in `wanted`.
    pub fn new(old: &'a [Entry], is_kept: &'a [bool], wanted: &'a [Wanted], needy: &[usize]) -> Self {
        let keys = || needy.iter().map(|place| wanted[*place].entry.key());
        let mut by_context: HashMap<_, Context<'_>> =
            keys().map(|(context, _)| context).chain([None]).map(|context| (context, Context::default())).collect();
        let mut by_source: HashMap<_, Vec<usize>> = keys().map(|(_, source)| (source, Vec::new())).collect();
        for fresh in wanted {
            by_context.entry(fresh.entry.key().0).and_modify(|context| context.wants += 1);
        }
        for entry in old.iter().filter(|entry| !entry.obsolete) {
            by_context.entry(entry.key().0).and_modify(|context| context.had += 1);
        }
        let mut usable: Vec<usize> =
            (0..old.len()).filter(|at| !old[*at].translation.is_empty() && old[*at].plural_source.is_none()).collect();
        usable.sort_by_key(|at| (old[*at].is_fuzzy(), is_kept[*at], old[*at].obsolete));
        for at in usable {
            let (context, source) = old[at].key();
            by_source.entry(source).and_modify(|places| places.push(at));
            if let Some(context) = by_context.get_mut(&context).filter(|_| !is_kept[at]) {
                context.similar.add(at, source);
                if !old[at].obsolete {
                    context.replaced = Some(at);
                }
            }
        }
        Self { old, is_kept, by_context, by_source }
    }

    pub fn find(&self, fresh: &Entry) -> Option<usize> {
        let context = self.by_context.get(&fresh.key().0)?;
        // A label or a title is its context's only entry, however much it was reworded.
        let sole = context.replaced.filter(|_| (context.had, context.wants) == (1, 1));
        sole.or_else(|| context.similar.nearest(&fresh.source))
            .or_else(|| self.same_source_elsewhere(fresh))
            // Another tool's entries have no context, and may be for any lesson.
            .or_else(|| self.by_context.get(&None)?.similar.nearest(&fresh.source))
    }

    /// Of several, the one whose context ends most alike.
    fn same_source_elsewhere(&self, fresh: &Entry) -> Option<usize> {
        let shared_end = |entry: &Entry| {
            let [one, other] = [entry, fresh].map(|entry| entry.key().0.unwrap_or_default().bytes().rev());
            one.zip(other).take_while(|(a, b)| a == b).count()
        };
        let places = self.by_source.get(fresh.source.as_str())?.iter().take(MOST_COMPARED).copied();
        places.min_by_key(|at| (self.old[*at].is_fuzzy(), self.is_kept[*at], Reverse(shared_end(&self.old[*at]))))
    }
}
