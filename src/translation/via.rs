//! An entry shows its text in the `--via` language as a note, such as `en: Misses fall.` Its translator worked from that
//! note, so when the English is corrected, the entry has to be reviewed.

use super::Translations;
use super::po::Entry;

/// Follows the language's tag in the note that keeps the text which the translator saw.
const BEFORE: &str = ", before: ";

/// The entry of a fallback whose translation is shown. One that a reviewer has only flagged is still shown, so that
/// its correction is noticed. One that was suggested from another source is not.
pub(super) fn shown_entry<'a>(fallback: &'a Translations, context: &str, source: &str) -> Option<&'a Entry> {
    let entry = fallback.entry(context, source).filter(|entry| entry.is_filled())?;
    (!entry.is_fuzzy() || entry.previous_source.is_none()).then_some(entry)
}

pub(super) fn note(tag: &str, shown: &Entry) -> String {
    let state = if shown.is_fuzzy() { " (fuzzy)" } else { "" };
    format!("{tag}{state}: {}", shown.translation.trim())
}

/// The language and the text that the translator saw, if this note keeps them.
pub(super) fn earlier_text_in(line: &str) -> Option<(&str, &str)> {
    line.split_once(BEFORE).filter(|(tag, _)| !tag.contains(' '))
}

pub(super) fn is_note_on_earlier_text(line: &str) -> bool {
    earlier_text_in(line).is_some()
}

pub(super) fn with_outdated_entries_marked(own: &Translations, fallbacks: &[&Translations]) -> Option<Translations> {
    let mut marked: Option<Translations> = None;
    for (at, entry) in own.catalog.entries.iter().enumerate().filter(|(_, entry)| entry.is_filled() && !entry.obsolete)
    {
        let is_marked = entry.is_fuzzy() && entry.extracted_comments.iter().any(|line| is_note_on_earlier_text(line));
        let notes: Vec<String> = fallbacks.iter().filter_map(|fallback| earlier_text(entry, fallback)).collect();
        if !is_marked && !notes.is_empty() {
            let entry = &mut marked.get_or_insert_with(|| own.clone()).catalog.entries[at];
            entry.flags.set_fuzzy();
            entry.extracted_comments.retain(|line| !is_note_on_earlier_text(line));
            entry.extracted_comments.extend(notes);
        }
    }
    marked
}

/// A note with the text that `entry` shows from `fallback`, if that now says something else.
fn earlier_text(entry: &Entry, fallback: &Translations) -> Option<String> {
    let tag = fallback.locale.tag();
    let mut lines = entry.extracted_comments.iter();
    let noted = lines.find_map(|line| line.strip_prefix(tag)?.trim_start_matches(" (fuzzy)").strip_prefix(": "))?;
    let today = letters(&shown_entry(fallback, entry.context.as_deref()?, &entry.source)?.translation);
    // Some tools wrap a long note, so it may go on in the lines below.
    let mut joined = letters(noted);
    while joined.len() < today.len()
        && let Some(line) = lines.next()
    {
        joined += &letters(line);
    }
    (joined != today).then(|| format!("{tag}{BEFORE}{noted}"))
}

fn letters(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || c.is_control(), "")
}
