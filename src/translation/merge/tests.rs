use std::collections::{BTreeSet, HashSet};

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;

use crate::translation::po::tests::{parse, seeded};
use crate::translation::po::{Catalog, Entry};

const WAITS: &str = "Eşik büyüdükçe daha az istek bekler.";
const WAITS_REWORDED: &str = "Eşik büyüdükçe çok daha az istek bekler.";
const DISK: &str = "Günlük her saniye diske yazılır.";

fn fresh(context: &str, source: &str) -> Entry {
    Entry {
        context: Some(context.to_owned()),
        source: source.to_owned(),
        references: vec![format!("templates/{context}")],
        ..Entry::default()
    }
}

fn translated(entries: &[(&str, &str, &str)]) -> Catalog {
    let entry = |&(context, source, text): &(_, _, &str)| Entry { translation: text.into(), ..fresh(context, source) };
    Catalog { entries: entries.iter().map(entry).collect(), ..Catalog::new("en", "course") }
}

/// Merges, saves and reads again, as a run of the program does.
fn update(catalog: &Catalog, wanted: &[(&str, &str)]) -> Catalog {
    parse(
        &catalog
            .clone()
            .merge(wanted.iter().map(|(context, source)| fresh(context, source).into()).collect())
            .to_string(),
    )
}

/// Each translation, after `~` if it is obsolete and `?` if it is fuzzy.
fn states(catalog: &Catalog) -> Vec<String> {
    let mark = |on: bool, mark| if on { mark } else { "" };
    let state = |e: &Entry| format!("{}{}{}", mark(e.obsolete, "~"), mark(e.is_fuzzy(), "?"), e.translation);
    catalog.entries.iter().map(state).collect()
}

#[test]
fn a_reworded_source_turns_fuzzy_and_keeps_the_source_that_was_translated() {
    let mut catalog = translated(&[("a", DISK, "disk"), ("a", WAITS, "waits")]);
    catalog.entries[1].translator_comments.push("note".to_owned());
    let once = update(&catalog, &[("a", WAITS_REWORDED), ("a", "Bambaşka bir konu.")]);
    assert_eq!(states(&once), ["?waits", "", "~disk", "~waits"]);
    let twice = update(&once, &[("a", "Eşik büyüdükçe çok daha az okuma bekler."), ("a", DISK)]);
    assert_eq!(states(&twice), ["?waits", "disk", "~waits"]);
    assert_eq!(twice.entries[0].previous_source.as_deref(), Some(WAITS));
    assert_eq!(twice.entries[0].translator_comments, ["note"]);
    assert_eq!(twice.header_field("Language"), Some("en"));
}

#[test]
fn a_wholly_reworded_label_turns_fuzzy() {
    let catalog = translated(&[("a:title", "Önden Tazeleme", "Refresh-ahead")]);
    assert_eq!(states(&update(&catalog, &[("a:title", "Beklemeyen okuma")])), ["?Refresh-ahead", "~Refresh-ahead"]);
}

#[test]
fn a_moved_source_keeps_its_approval_and_a_repeated_one_is_offered() {
    let catalog = translated(&[("a:x", "ıska", "misses"), ("a:y", "ıska", "missed")]);
    assert_eq!(states(&update(&catalog, &[("b:y", "ıska"), ("b:x", "ıska")])), ["missed", "misses"]);
    assert_eq!(states(&update(&catalog, &[("a:x", "ıska"), ("a:y", "ıska"), ("b:x", "ıska")]))[2], "?misses");
}

#[test]
fn a_source_changed_back_gets_its_approved_translation_and_no_draft_is_lost() {
    let catalog = translated(&[("a", WAITS, "waits")]);
    let mut reworded = update(&catalog, &[("a", WAITS_REWORDED)]);
    assert_eq!(update(&reworded, &[("a", WAITS)]).to_string(), catalog.to_string());
    reworded.entries[0].translation = "far fewer wait".to_owned();
    assert_eq!(states(&update(&reworded, &[("a", WAITS)])), ["waits", "~?far fewer wait"]);

    let mut doubted = catalog;
    doubted.entries[0].flags.set_fuzzy();
    assert_eq!(states(&update(&update(&doubted, &[("a", WAITS_REWORDED)]), &[("a", WAITS)])), ["?waits"]);
}

#[test]
fn entries_that_lost_their_contexts_keep_their_own_states() {
    let mut catalog =
        translated(&[("a", DISK, ""), ("b", DISK, "doubted"), ("c", DISK, "disk"), ("c", WAITS, "waits")]);
    catalog.entries[1].flags.set_fuzzy();
    catalog.entries.iter_mut().for_each(|entry| entry.context = entry.references.first().cloned());
    catalog.entries[3].context = None;
    let merged = update(&catalog, &[("c", DISK), ("b", DISK), ("a", DISK), ("c", WAITS), ("d", WAITS)]);
    assert_eq!(states(&merged), ["disk", "?doubted", "", "waits", "waits"]);
}

#[test]
fn a_removed_paragraph_returns_after_a_similar_one_was_translated_in_its_place() {
    let mut replaced = update(&translated(&[("a", WAITS, "waits")]), &[("a", WAITS_REWORDED)]);
    replaced.entries[0].translation = "far fewer wait".to_owned();
    replaced.entries[0].flags.clear_fuzzy();
    let later = update(&replaced, &[("a", WAITS_REWORDED)]);
    assert_eq!(states(&update(&later, &[("a", WAITS), ("a", WAITS_REWORDED)])), ["waits", "far fewer wait"]);
}

#[test]
fn an_obsolete_twin_is_folded_into_its_entry() {
    let mut catalog = translated(&[("a", DISK, "old"), ("a", DISK, "new")]);
    catalog.entries[0].obsolete = true;
    let merged = update(&catalog, &[("a", DISK)]);
    assert_eq!(states(&merged), ["new"]);
    assert_eq!(merged.entries[0].translator_comments, ["another translation: old"]);
}

#[test]
fn ten_thousand_reworded_entries_each_find_their_own_translation() {
    let source =
        |n: usize, verb| format!("Bu paragraf {} anahtarını {verb}.", &blake3::hash(&n.to_le_bytes()).to_hex()[..12]);
    let entries = (0..10_000).map(|n| Entry { translation: n.to_string(), ..fresh("a", &source(n, "anlatır")) });
    let catalog = Catalog { header: None, entries: entries.collect() };
    let merged = catalog.merge((0..10_000).map(|n| fresh("a", &source(n, "açıklar")).into()).collect());
    assert!(states(&merged).into_iter().take(10_000).eq((0..10_000).map(|n| format!("?{n}"))));
}

fn keys() -> impl Strategy<Value = BTreeSet<(String, String)>> {
    btree_set(("[abc]", "(istek |bekler |disk ){1,3}"), 0..8)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_work_is_lost_and_a_second_merge_changes_nothing(rounds in vec((keys(), vec(0..6, 8)), 1..5)) {
        let mut catalog = Catalog::new("en", "course");
        let mut approved = HashSet::new();
        for (round, (keys, actions)) in rounds.iter().enumerate() {
            let wanted: Vec<(&str, &str)> = keys.iter().map(|(context, source)| (&**context, &**source)).collect();
            let mut merged = update(&catalog, &wanted);
            prop_assert_eq!(update(&merged, &wanted).to_string(), merged.to_string());
            let live = merged.entries.iter().filter(|entry| !entry.obsolete);
            prop_assert!(live.map(Entry::key).eq(wanted.iter().map(|(context, source)| (Some(*context), *source))));
            for old in &catalog.entries {
                let new = || merged.entries.iter();
                prop_assert!(old.translation.is_empty() || new().any(|new| new.translation == old.translation));
                prop_assert!(old.translator_comments.iter().all(|c| new().any(|new| new.translator_comments.contains(c))));
            }
            let pair = |entry: &Entry| (entry.source.clone(), entry.translation.clone());
            let mut counted = merged.entries.iter().filter(|entry| !entry.is_fuzzy() && !entry.translation.is_empty());
            prop_assert!(counted.all(|entry| approved.contains(&pair(entry))));
            for (at, (entry, action)) in merged.entries.iter_mut().zip(actions).enumerate() {
                match action {
                    0..=2 => {
                        entry.translation = format!("text {round} {at}");
                        entry.flags.clear_fuzzy();
                        approved.insert(pair(entry));
                    }
                    3 => {
                        entry.translation = format!("draft {round} {at}");
                        entry.flags.set_fuzzy();
                    }
                    4 => entry.translator_comments.push(format!("note {round} {at}")),
                    _ => {}
                }
            }
            catalog = merged;
        }
    }
}
