//! A translation with `{{bare size}} Megabyte` is true only while `size` is in megabytes. The entry's notes say which
//! unit it had when the translator saw it: as `{{size}} = 15 MB`, or where that doesn't show it, as `unit of size: MB`.

use super::po::Entry;
use crate::lesson::HiddenUnit;
use crate::locale::Unit;
use crate::template::Fragment;

const EARLIER: &str = "earlier ";

/// The names that its translation prints bare, with their units as its notes have them.
pub(super) fn of(entry: &Entry) -> Vec<HiddenUnit> {
    if !may_hide_unit(entry) {
        return Vec::new();
    }
    let fragment = Fragment::new(&entry.translation);
    let names = fragment.inline_calls().filter(|call| call.hides_unit()).filter_map(|call| call.printed());
    names.filter_map(|name| noted(&entry.extracted_comments, &name)).collect()
}

pub(super) fn may_hide_unit(entry: &Entry) -> bool {
    entry.translation.contains("bare")
}

pub(super) fn note(unit: &HiddenUnit) -> String {
    format!("unit of {}: {}", unit.name, unit.symbol.unwrap_or("none"))
}

/// None if these notes say nothing of `name`.
pub(super) fn noted(notes: &[String], name: &str) -> Option<HiddenUnit> {
    let after = |opening: String| notes.iter().find_map(|line| line.strip_prefix(&opening));
    let shown = after(format!("unit of {name}: ")).or_else(|| after(format!("{{{{{name}}}}} = ")))?;
    let shown = shown.split(" (").next()?;
    let last_word = shown.split_whitespace().next_back()?;
    let symbol = match shown.contains(['%', '٪']) {
        true => Some("%"),
        false => Unit::ALL.into_iter().flat_map(Unit::symbols).copied().find(|symbol| *symbol == last_word),
    };
    Some(HiddenUnit { name: name.to_owned(), symbol })
}

/// Makes `entry` fuzzy if its new `notes` give a hidden name another unit, and adds the old units
/// to `notes` where they would otherwise be lost.
pub(super) fn compare_with(entry: &mut Entry, notes: &mut Vec<String>) {
    for old in of(entry) {
        match noted(notes, &old.name) {
            None => notes.push(note(&old)),
            Some(new) if new.symbol != old.symbol => {
                entry.flags.set_fuzzy();
                notes.push(format!("{EARLIER}{}", note(&old)));
            }
            Some(_) => {}
        }
    }
}

pub(super) fn is_note_on_earlier_unit(line: &str) -> bool {
    line.strip_prefix(EARLIER).is_some_and(|rest| rest.starts_with("unit of "))
}
