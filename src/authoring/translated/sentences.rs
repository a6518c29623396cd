//! Where a place in a text is likely to be in its translation, going by their sentences.

const STOPS: [char; 6] = ['.', '!', '?', '…', '؟', '।'];
/// No space follows these.
const WIDE_STOPS: [char; 3] = ['。', '！', '？'];
const CLOSING_MARKS: [char; 11] = ['*', '_', ')', '"', '\'', '”', '“', '’', '»', '«', '」'];
const PAUSES: [char; 4] = [',', ';', ':', '、'];

/// Where each sentence starts, and then where the last one ends.
pub fn boundaries(text: &str) -> Vec<usize> {
    let mut boundaries = vec![0];
    for (at, stop) in text.char_indices().filter(|(_, c)| STOPS.contains(c) || WIDE_STOPS.contains(c)) {
        let after = text[at + stop.len_utf8()..].trim_start_matches(CLOSING_MARKS);
        let next = after.trim_start();
        let has_gap = next.len() < after.len() || WIDE_STOPS.contains(&stop);
        if has_gap && next.starts_with(|c: char| !c.is_lowercase()) {
            boundaries.push(text.len() - next.len());
        }
    }
    boundaries.push(text.len());
    boundaries
}

/// The start of a word in `translation`, or its end, that stands for the place `at` in `source`.
pub fn counterpart(source: &str, at: usize, translation: &str) -> usize {
    let (ours, theirs) = (boundaries(source), boundaries(translation));
    let is_in_step = ours.len() == theirs.len();
    let has_no_words = |boundary: &usize| !source[at.min(*boundary)..at.max(*boundary)].contains(char::is_alphanumeric);
    let boundary = ours.iter().position(has_no_words);
    if let Some(index) = boundary.filter(|_| is_in_step) {
        return theirs[index];
    }

    let sentence = ours.partition_point(|start| *start <= at).clamp(1, ours.len() - 1);
    let (from, to) = match is_in_step {
        true => (ours[sentence - 1]..ours[sentence], theirs[sentence - 1]..theirs[sentence]),
        false => (0..source.len(), 0..translation.len()),
    };
    let expected = to.start + (at - from.start) * to.len() / from.len().max(1);
    let words = translation.match_indices(' ').map(|(space, _)| space + 1).filter(|start| to.contains(start));
    let follows_pause = |text: &str, at: usize| text[..at].trim_end().ends_with(PAUSES);
    let clauses: Vec<usize> = words.clone().filter(|start| follows_pause(translation, *start)).collect();
    let places = match boundary {
        Some(index) if index == 0 || index == ours.len() - 1 || theirs.len() > 2 => theirs,
        _ if !clauses.is_empty() && (boundary.is_some() || follows_pause(source, at)) => clauses,
        _ => words.collect(),
    };
    places.into_iter().min_by_key(|place| place.abs_diff(expected)).unwrap_or(to.start)
}
