//! Reads labels off a page's tables and the descriptions of its charts.

use super::blocks::Block;
use super::marks::label_of;
use crate::markdown::{Kind, Tree};
use crate::text::single_spaced;

/// A heading is seldom made of more labels, and each one multiplies the ways to read it.
const MOST_LABELS: usize = 8;
const LONGEST_TEXT: usize = 1000;

/// A label as the page has it in one place.
pub struct Sighting {
    /// Its place among the lesson's units.
    pub unit: usize,
    pub text: String,
    /// In the page's body.
    pub at: usize,
    pub doubts: Vec<String>,
}

/// A table's row or a chart in the reference, and its partner on the page.
pub struct Partners<'a> {
    pub source: &'a Block,
    pub page: &'a Block,
    pub doubt: Option<&'static str>,
}

/// `rows` are those of one table, or one chart. A label is sure only beside or above the source's own numbers, since
/// the translator may have put the rows or the columns in another order.
pub fn sightings(rows: &[Partners<'_>], starts_with_headings: bool) -> Vec<Sighting> {
    let agrees = |row: &Partners<'_>, column: usize| {
        let (ours, theirs) = (&row.source.parts[column].text, &row.page.parts[column].text);
        has_label(ours) || digits(ours) == digits(theirs)
    };
    let mut sightings = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let columns = 0..row.source.parts.len();
        for column in columns.clone().filter(|column| has_label(&row.source.parts[*column].text)) {
            let mut doubts: Vec<String> = row.doubt.iter().map(|doubt| (*doubt).to_owned()).collect();
            let has_same_numbers = match index == 0 && starts_with_headings {
                true => rows[1..].iter().all(|row| column < row.source.parts.len() && agrees(row, column)),
                false => columns.clone().all(|column| agrees(row, column)),
            };
            if !has_same_numbers {
                doubts.push("the page's table has other numbers under or beside this label".to_owned());
            }
            let cell = &row.page.parts[column];
            let (pattern, text) = (as_read(&row.source.parts[column].text), as_read(&cell.text));
            if pattern.chars().filter_map(label_of).count() > MOST_LABELS || text.len() > LONGEST_TEXT {
                continue;
            }
            let mut ways = Ways { found: Vec::new(), tries_left: 10_000 };
            ways.search(&pattern, &text, &mut Vec::new());
            if ways.found.len() > 1 || ways.tries_left == 0 {
                doubts.push(format!("which part of \"{text}\" this label is, is a guess"));
            }
            for (unit, text) in ways.found.into_iter().next().unwrap_or_default() {
                sightings.push(Sighting { unit, text: text.to_owned(), at: cell.range.start, doubts: doubts.clone() });
            }
        }
    }
    sightings
}

fn has_label(text: &str) -> bool {
    text.chars().any(|c| label_of(c).is_some())
}

fn digits(text: &str) -> String {
    text.chars().filter(|c| c.is_numeric()).collect()
}

/// A cell's plain text, or a picture's description, with plain spaces.
fn as_read(markdown: &str) -> String {
    // The letter in front keeps a cell such as `1. row` from being read as a list.
    let tree = Tree::parse(&format!("x {markdown}"));
    let text = match tree.nodes().find(|node| matches!(node.kind, Kind::Picture(_))) {
        Some(picture) => tree.description(picture),
        None => tree.blocks.first().map(|line| tree.text(&line.children)).unwrap_or_default().replacen('x', "", 1),
    };
    single_spaced(&text)
}

/// The first two ways in which a text fits a pattern, each as the words for its labels.
struct Ways<'a> {
    found: Vec<Vec<(usize, &'a str)>>,
    tries_left: usize,
}

impl<'a> Ways<'a> {
    fn search(&mut self, pattern: &str, text: &'a str, so_far: &mut Vec<(usize, &'a str)>) {
        let Some((at, mark, unit)) = pattern.char_indices().find_map(|(at, c)| Some((at, c, label_of(c)?))) else {
            self.found.extend((pattern == text).then(|| so_far.clone()));
            return;
        };
        let Some(text) = text.strip_prefix(&pattern[..at]) else { return };
        let rest = &pattern[at + mark.len_utf8()..];
        for end in text.char_indices().map(|(at, c)| at + c.len_utf8()) {
            let words = &text[..end];
            if self.found.len() > 1 || self.tries_left == 0 {
                return;
            }
            if words.trim() == words && words.matches('(').count() == words.matches(')').count() {
                self.tries_left -= 1;
                so_far.push((unit, words));
                self.search(rest, &text[end..], so_far);
                so_far.pop();
            }
        }
    }
}
