//! The layout of what a program printed: the row, column and title that each number stands under.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::picking::Address;
use crate::expr::Number;
use crate::expr::printed::{Notation, Thousands, numbers_in};
use crate::locale::TypedNumber;
use crate::maps::{HashMap, HashSet};

const RULES: [char; 3] = ['|', '│', '║'];
/// Bounds the work for one line. A longer one is a dump that no sentence quotes by its place.
const MOST_NUMBERS_IN_LINE: usize = 100;

/// The ways in which programs write numbers, the plainest first.
const NOTATIONS: [Notation; 5] = [
    Notation { decimal: '.', thousands: Thousands::Unstated },
    Notation { decimal: '.', thousands: Thousands::Mark(',') },
    Notation { decimal: ',', thousands: Thousands::Unstated },
    Notation { decimal: ',', thousands: Thousands::Mark('.') },
    Notation { decimal: '.', thousands: Thousands::None },
];

/// What a program printed.
pub struct Printout<'a> {
    pub program: &'a str,
    pub text: &'a str,
    pub notation: Notation,
    /// Those that were asked for, by where their numbers start. Finding one reads the whole output.
    addresses: RefCell<HashMap<usize, Option<Address>>>,
}

impl<'a> Printout<'a> {
    /// Takes the notation in which it has the most of the numbers that the lesson quotes.
    pub fn new<'t>(program: &'a str, text: &'a str, quoted: impl Iterator<Item = &'t TypedNumber>) -> Self {
        let is_telling = |number: &&TypedNumber| !number.percent && (number.decimals > 0 || number.value() >= 100.0);
        let quoted: HashSet<u64> = quoted.filter(is_telling).map(|number| number.quantity().to_bits()).collect();
        let misfit = |notation: &Notation| {
            let (mut found, mut unreadable) = (HashSet::default(), 0);
            for line in text.lines() {
                for range in numbers_in(line, *notation) {
                    match notation.parse_printed(&line[range]) {
                        Some(number) => found.extend(quoted.get(&number.to_f64().to_bits()).copied()),
                        None => unreadable += 1,
                    }
                }
            }
            // Every text can be read as digits between commas, so that needs the lesson's numbers to speak for it.
            (Reverse(found.len()), notation.thousands == Thousands::None, unreadable)
        };
        let notation = NOTATIONS.into_iter().min_by_key(misfit).unwrap_or_default();
        Self { program, text, notation, addresses: RefCell::default() }
    }

    pub fn address_of(&self, number: &Range<usize>) -> Option<Address> {
        let find = || Address::of(self.text, number, self.notation);
        self.addresses.borrow_mut().entry(number.start).or_insert_with(find).clone()
    }
}

/// A number in a program's output. Its texts may be empty.
pub struct Printed<'a> {
    pub number: Number,
    /// Its bytes in the output.
    pub range: Range<usize>,
    /// The index of its line, or of the title that makes one row of several lines.
    pub line: usize,
    /// What its line is about: the cells that name a table's row, or the words that open a sentence.
    pub row: String,
    /// Its column's heading, or else the words on both sides of it.
    pub column: String,
    /// The last line above it that names what follows.
    pub title: &'a str,
    /// Whether it is the first thing on a table's row, and so tells that row from the others.
    pub is_key: bool,
    pub has_percent_sign: bool,
}

/// A line's text, and its cells if it is a row of a table.
struct Line<'a> {
    text: &'a str,
    cells: Vec<Range<usize>>,
}

pub fn read(output: &str, notation: Notation) -> Vec<Printed<'_>> {
    let mut reader = Reader { notation, printed: Vec::new(), title: "", header: None, header_line: 0, has_rows: false };
    let mut offset = 0;
    for (index, text) in output.split('\n').enumerate() {
        if text.trim().is_empty() {
            reader.end_section();
        } else if text.contains(char::is_alphanumeric) {
            reader.read_line(index, offset, text);
        }
        offset += text.len() + 1;
    }
    reader.printed
}

struct Reader<'a> {
    notation: Notation,
    printed: Vec<Printed<'a>>,
    /// The last line that holds no results and its index, and the one of that kind before it.
    header: Option<Line<'a>>,
    header_line: usize,
    title: &'a str,
    /// Whether results have followed the header.
    has_rows: bool,
}

impl<'a> Reader<'a> {
    /// A blank line may also stand between a title and what it names.
    fn end_section(&mut self) {
        if self.has_rows {
            (self.header, self.title, self.has_rows) = (None, "", false);
        }
    }

    fn read_line(&mut self, index: usize, offset: usize, text: &'a str) {
        let numbers = numbers_in(text, self.notation);
        if numbers.len() > MOST_NUMBERS_IN_LINE {
            return;
        }
        let line = Line::new(text, &numbers);
        let is_row = numbers.iter().any(|number| line.cell_filled_by(number).is_some());
        // A line of results in words, as in `hits: 12`, heads nothing.
        let may_head = !is_row && !text.trim_matches(['=', ':', ' ']).contains([':', '=']);
        let is_header = numbers.is_empty() || may_head && (numbers.len() == 1 || line.cells.len() > 1);

        for (place, range) in numbers.iter().enumerate() {
            let Some(number) = self.notation.parse_printed(&text[range.clone()]) else { continue };
            let header = self.header.as_ref().filter(|_| !is_header);
            let cell = line.cell_filled_by(range);
            let heading = cell.zip(header).and_then(|(cell, header)| header.heading_over(&line, cell));
            let (mut row_id, mut title) = (index, self.title);
            let (mut row, column) = match heading {
                Some(heading) => (line.row_name(&numbers), heading.to_owned()),
                None => words_around(text, &numbers, place),
            };
            match header {
                // Lines such as `hits: 12` under one title are the cells of one row.
                Some(header) if heading.is_none() && row.is_empty() && numbers.len() == 1 => {
                    (row, row_id, title) = (trimmed(header.text), self.header_line, "");
                }
                Some(header) if heading.is_none() => title = header.text,
                None => title = "",
                Some(_) => {}
            }
            self.printed.push(Printed {
                number,
                range: offset + range.start..offset + range.end,
                line: row_id,
                has_percent_sign: has_percent_sign(text, range) || heading.is_some_and(|words| words.contains('%')),
                is_key: heading.is_some() && cell == Some(0),
                row,
                column,
                title,
            });
        }
        if is_header {
            // A new table under the same title has only its header.
            let above = self.header.replace(line).filter(|above| !self.has_rows || above.cells.len() == 1);
            self.title = above.map_or(self.title, |above| above.text);
            self.header_line = index;
        }
        self.has_rows = !is_header;
    }
}

fn has_percent_sign(line: &str, number: &Range<usize>) -> bool {
    let after = &line[number.end..];
    let after = after.strip_prefix([' ', '\u{a0}']).unwrap_or(after);
    let follows = after.strip_prefix('%').is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()));
    follows || line[..number.start].ends_with('%')
}

/// The row and column of a number in a sentence. In `lru: hits=5 misses=7` a name comes before its number, and in
/// `lru: 5 hits, 7 misses` after it.
fn words_around(line: &str, numbers: &[Range<usize>], place: usize) -> (String, String) {
    let gap_before = |place: usize| {
        let start = place.checked_sub(1).map_or(0, |previous| numbers[previous].end);
        &line[start..numbers.get(place).map_or(line.len(), |number| number.start)]
    };
    let is_break = |c: char| ",;(>→".contains(c) || RULES.contains(&c);
    let has_words = |text: &&str| text.contains(char::is_alphabetic);
    let last_part = |gap: &'_ str| {
        let part = gap.trim_end_matches(|c: char| !c.is_alphanumeric()).rsplit(|c| is_break(c) || c == ':').next();
        part.unwrap_or_default().rsplit("  ").next().unwrap_or_default().trim().to_owned()
    };
    let (gap, next_gap) = (gap_before(place), gap_before(place + 1));
    let before = if gap.trim_end().ends_with([',', ';']) { String::new() } else { last_part(gap) };
    let names_next = place + 1 < numbers.len() && next_gap.trim_end().ends_with(['=', ':']);
    let after = match next_gap.split_once(is_break).or_else(|| next_gap.split_once("  ")) {
        Some((after, _)) => after,
        None if names_next => "",
        None => next_gap,
    };
    let after = Some(after.trim_matches(|c: char| !c.is_alphanumeric())).filter(has_words).unwrap_or_default();

    let opening = gap_before(0).trim_end_matches(|c: char| !c.is_alphanumeric());
    let first_name = last_part(opening);
    let subject = opening.strip_suffix(first_name.as_str()).filter(has_words);
    let is_named = gap.trim_end().ends_with(['=', ':']);
    match subject {
        Some(subject) => (trimmed(subject), trimmed(&format!("{before} {after}"))),
        // The words that open the line are its subject, unless they name its first number.
        None if place == 0 && (after.is_empty() || is_named && numbers.len() == 1) => {
            (String::new(), trimmed(&format!("{before} {after}")))
        }
        None if place == 0 && gap.trim_end().ends_with('=') => (String::new(), before),
        None if place == 0 => (trimmed(opening), after.to_owned()),
        None if gap_before(0).trim_end().ends_with('=') => {
            (trimmed(&line[..numbers[0].end]), trimmed(&format!("{before} {after}")))
        }
        None => (trimmed(opening), trimmed(&format!("{before} {after}"))),
    }
}

fn trimmed(text: &str) -> String {
    text.trim_matches(|c: char| !c.is_alphanumeric()).to_owned()
}

impl<'a> Line<'a> {
    fn new(text: &'a str, numbers: &[Range<usize>]) -> Self {
        let is_in_number = |at: usize| numbers.iter().any(|number| number.contains(&at));
        let is_packed = !text.contains(", ") && !text.contains("; ");
        let touches_numbers = |at: usize| {
            numbers.iter().any(|number| number.end == at) && numbers.iter().any(|number| number.start == at + 1)
        };
        let parts_cells = |at: usize, letter: char| match letter {
            '\t' => true,
            ',' | ';' => is_packed && !is_in_number(at),
            ' ' => text[..at].ends_with(' ') || text[at + 1..].starts_with(' ') || touches_numbers(at),
            _ => RULES.contains(&letter),
        };
        let (mut cells, mut start) = (Vec::new(), 0);
        for (at, letter) in text.char_indices().chain([(text.len(), '\t')]) {
            if parts_cells(at, letter) {
                let cell = &text[start..at];
                if !cell.trim().is_empty() {
                    cells.push(at - cell.trim_start().len()..start + cell.trim_end().len());
                }
                start = at + letter.len_utf8();
            }
        }
        Self { text, cells }
    }

    /// The cell that holds this number and at most a sign or a unit, in a line of several cells.
    fn cell_filled_by(&self, number: &Range<usize>) -> Option<usize> {
        let index = self.cells.iter().position(|cell| cell.contains(&number.start))?;
        let cell = &self.cells[index];
        let (before, after) = (&self.text[cell.start..number.start], self.text.get(number.end..cell.end)?);
        let is_filled = !before.contains(char::is_alphanumeric) && after.trim().chars().count() <= 3;
        (is_filled && self.cells.len() > 1).then_some(index)
    }

    /// The first cell, and each other that holds no number.
    fn row_name(&self, numbers: &[Range<usize>]) -> String {
        let is_number = |cell: usize| numbers.iter().any(|number| self.cell_filled_by(number) == Some(cell));
        let naming = (0..self.cells.len()).filter(|cell| *cell == 0 || !is_number(*cell));
        naming.map(|cell| &self.text[self.cells[cell].clone()]).collect::<Vec<_>>().join(" ")
    }

    /// This header's words over a cell of a row: by counting where that is sure, and else by their place on screen.
    fn heading_over(&self, row: &Line<'_>, cell: usize) -> Option<&'a str> {
        if self.cells.len() == row.cells.len() {
            return Some(&self.text[self.cells[cell].clone()]);
        }
        let is_word_for_cell = self.cells.len() == 1 && self.text.split_whitespace().count() == row.cells.len();
        if is_word_for_cell && !self.text.trim_end().ends_with(':') {
            return self.text.split_whitespace().nth(cell);
        }
        let wanted = row.on_screen(cell);
        let overlap = |own: &usize| {
            let own = self.on_screen(*own);
            own.end.min(wanted.end) as isize - own.start.max(wanted.start) as isize
        };
        let nearest = (0..self.cells.len()).max_by_key(overlap).filter(|_| self.cells.len() > 1)?;
        Some(&self.text[self.cells[nearest].clone()])
    }

    fn on_screen(&self, cell: usize) -> Range<usize> {
        self.text[..self.cells[cell].start].width()..self.text[..self.cells[cell].end].width()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn described(output: &str) -> Vec<String> {
        let describe = |found: &Printed<'_>| format!("{}/{}", found.row, found.column);
        read(output, Notation::default()).iter().map(describe).collect()
    }

    #[test]
    fn a_cell_is_named_by_its_row_and_heading_in_any_kind_of_table() {
        for table in [
            "policy    hit count  p99\n--------  ---------  ---\nlru k           812   17",
            "| policy | hit count | p99 |\n|---|---|---|\n| lru k | 812 | 17 |",
            "policy|hit count|p99\nlru k|812|17",
            "policy\thit count\tp99\nlru k\t812\t17 ms",
            "        hit count  p99\nlru k         812   17",
        ] {
            assert_eq!(described(table), ["lru k/hit count", "lru k/p99"], "{table}");
        }
    }

    #[test]
    fn a_number_in_a_sentence_is_named_by_the_words_beside_it() {
        assert_eq!(described("lru: hits=5 misses=7"), ["lru/hits", "lru/misses"]);
        assert_eq!(described("lru: 5 hits, 7 misses"), ["lru/hits", "lru/misses"]);
        assert_eq!(described("size=10 hits=5"), ["/size", "size=10/hits"]);
        assert_eq!(described("size= 10 -> hit %5"), ["/size", "size= 10/hit"]);
        assert_eq!(described("== cold ==\nhits : 5\n\n== warm ==\n\nhits : 7"), ["cold/hits", "warm/hits"]);
        assert_eq!(described("total time: 12 ms\n40 keys left"), ["/total time ms", "/keys left"]);
    }
}
