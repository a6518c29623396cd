//! The layout of what a program printed: the row, column and title that each number stands under.

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::ops::Range;

use super::picking::{Address, BARS, ends_with_name, is_lone_number};
use crate::expr::Number;
use crate::expr::printed::{Notation, Table, Thousands, numbers_in, tables};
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
    tables_only: OnceCell<String>,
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
        Self { program, text, notation, addresses: RefCell::default(), tables_only: OnceCell::new() }
    }

    pub fn address_of(&self, number: &Range<usize>) -> Option<Address> {
        let find = || {
            let in_column =
                self.tables().iter().find_map(|table| Address::in_column(self.text, table, number, self.notation));
            in_column.or_else(|| Address::by_place(self.text, number, self.notation))
        };
        self.addresses.borrow_mut().entry(number.start).or_insert_with(find).clone()
    }

    /// Their cells' ranges are those of [`Self::text`].
    pub fn tables(&self) -> Vec<Table<'_>> {
        headed_tables(self.tables_only.get_or_init(|| tables_only(self.text)))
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
    /// Whether it is in a table's heading or in the first cell of a row, and so names a column or a row.
    pub is_key: bool,
    pub is_in_table: bool,
    pub has_percent_sign: bool,
    /// Whether its row is the title above it, as for `hits: 12`.
    pub is_under_title: bool,
}

/// What a line is to the table that it stands in.
#[derive(Clone, Copy)]
enum TablePart<'t> {
    Header,
    Row(&'t Table<'t>, &'t [Range<usize>]),
}

pub fn read(output: &str, notation: Notation) -> Vec<Printed<'_>> {
    let tables_only = tables_only(output);
    let tables = headed_tables(&tables_only);
    let mut parts = HashMap::default();
    for table in &tables {
        parts.insert(table.header.number, TablePart::Header);
        parts.extend(table.rows.iter().map(|row| (row.number, TablePart::Row(table, &row.cells))));
    }
    let mut reader = Reader { notation, printed: Vec::new(), title: "", header: None, has_rows: false };
    let mut offset = 0;
    for (index, text) in output.split('\n').enumerate() {
        if text.trim().is_empty() {
            reader.end_section();
        } else if text.contains(char::is_alphanumeric) {
            reader.read_line(index, offset, text, parts.get(&(index + 1)).copied());
        }
        offset += text.len() + 1;
    }
    reader.printed
}

fn headed_tables(tables_only: &str) -> Vec<Table<'_>> {
    let mut found = tables(tables_only);
    found.retain(|table| !starts_with_row(table) && !starts_with_title(table, tables_only));
    found
}

/// Whether its first line is only one more row, as `lru  71.1%  12ms` and `k=1  hits 5` are.
fn starts_with_row(table: &Table<'_>) -> bool {
    let without_digits = |text: &str| text.replace(|c: char| c.is_ascii_digit() || c == ' ', "");
    let below = table.rows.iter().take(1).flat_map(|row| &row.cells).map(|cell| table.text(cell));
    let is_like = |(heading, cell): (&str, &str)| match numbers_in(heading, Notation::default()).len() {
        0 => false,
        1 => without_digits(heading) == without_digits(cell),
        count => count == numbers_in(cell, Notation::default()).len() && cell.contains(char::is_alphabetic),
    };
    table.headings().any(|heading| is_lone_number(heading, Notation::default()))
        || table.headings().zip(below).any(is_like)
}

/// Whether its first line is a title, whose words stand over the indented lines' cells by chance.
fn starts_with_title(table: &Table<'_>, text: &str) -> bool {
    let line_at =
        |offset: usize| text[text[..offset].rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap_or_default();
    let Some(header) = table.header.cells.first().map(|cell| line_at(cell.start)) else { return false };
    let is_indented = |line: &str| line.starts_with("  ") && line.trim_start().starts_with(char::is_alphabetic);
    let mut rows = table.rows.iter().filter_map(|row| row.cells.first()).map(|cell| line_at(cell.start));
    !header.contains("  ") && !header.contains('\t') && !header.contains(RULES) && rows.all(is_indented)
}

/// The output at the same length, as the reader of tables needs it: with blanks in place of titles and sentences, which
/// may touch a table, and with tabs between the cells of a CSV.
fn tables_only(output: &str) -> String {
    let (mut lines, mut delimiter) = (Vec::new(), None);
    for line in output.split('\n') {
        let is_packed = |mark: &char| line.contains(*mark) && !line.contains(&format!("{mark} "));
        let could_be_header = numbers_in(line, Notation::default()).is_empty();
        delimiter = delimiter.filter(is_packed).or([',', ';'].into_iter().find(is_packed).filter(|_| could_be_header));
        lines.push(match delimiter {
            Some(mark) => line.replace(mark, "\t"),
            None if is_title_or_sentence(line) => " ".repeat(line.len()),
            None => without_bar(line),
        });
    }
    lines.join("\n")
}

/// With blanks in place of a bar such as `#####`, which draws the number before it.
fn without_bar(line: &str) -> String {
    let kept = line.trim_end_matches(|c| BARS.contains(&c) || c == ' ');
    if kept.contains(char::is_numeric) {
        kept.to_owned() + &" ".repeat(line.len() - kept.len())
    } else {
        line.to_owned()
    }
}

/// Such as `== cold ==`, `hits: 12`, `k=4  hits=12  misses=15` and `It took 3 steps in all.`, but not the row `k=4  12  15`.
fn is_title_or_sentence(line: &str) -> bool {
    let gaps = line.trim().split("  ").filter(|part| !part.is_empty()).count().saturating_sub(1);
    let has_cells = gaps > 1 || line.contains('\t') || line.contains(RULES);
    let is_sentence = line.trim_end().ends_with('.') && gaps == 0;
    let is_named = |number: &&Range<usize>| line[..number.start].trim_end().ends_with([':', '=']);
    // Headings such as `N=10  N=40` leave room for the rows' names.
    let leaves_room = line.starts_with("        ") && !line.contains(':');
    let names_its_numbers = !leaves_room && numbers_in(line, Notation::default()).iter().filter(is_named).count() > 1;
    names_its_numbers
        || (!has_cells && line.contains(char::is_alphanumeric) && (is_sentence || line.contains([':', '='])))
}

/// The last line that holds no results.
struct Header<'a> {
    text: &'a str,
    index: usize,
    is_of_table: bool,
}

struct Reader<'a> {
    notation: Notation,
    printed: Vec<Printed<'a>>,
    header: Option<Header<'a>>,
    /// The line of that kind before the header.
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

    fn read_line(&mut self, index: usize, offset: usize, text: &'a str, part: Option<TablePart<'_>>) {
        let numbers = numbers_in(text, self.notation);
        if numbers.len() > MOST_NUMBERS_IN_LINE {
            return;
        }
        // A line of results in words, as in `hits: 12` or `hits   12`, heads nothing.
        let words = text.trim_matches(['=', ':', ' ']);
        let ends_sentence_above = text.starts_with(' ') && words.ends_with('.');
        let may_head = !words.contains([':', '=', '\t']) && !words.contains("  ") && !ends_sentence_above;
        let is_header = match part {
            Some(part) => matches!(part, TablePart::Header),
            None => numbers.is_empty() || (may_head && numbers.len() == 1),
        };

        for (place, range) in numbers.iter().enumerate() {
            let Some(number) = self.notation.parse_printed(&text[range.clone()]) else { continue };
            let in_output = offset + range.start..offset + range.end;
            let cell = match part {
                Some(TablePart::Row(table, cells)) => self.cell(table, cells, &in_output),
                _ => None,
            };
            let (mut row_id, mut title) = (index, self.title);
            let (mut row, column) = match &cell {
                Some(cell) => (cell.row.clone(), cell.heading.to_owned()),
                None => words_around(text, &numbers, place),
            };
            match self.header.as_ref().filter(|_| !is_header) {
                _ if cell.is_some() => {}
                // Lines such as `hits: 12` under one title are the cells of one row.
                Some(header) if row.is_empty() && numbers.len() == 1 => {
                    (row, row_id, title) = (trimmed(header.text), header.index, "");
                }
                Some(header) => title = header.text,
                None => title = "",
            }
            self.printed.push(Printed {
                number,
                range: in_output,
                line: row_id,
                is_in_table: cell.is_some(),
                is_under_title: row_id != index,
                has_percent_sign: has_percent_sign(text, range) || (cell.is_some() && column.contains('%')),
                is_key: matches!(part, Some(TablePart::Header)) || cell.is_some_and(|cell| cell.is_first),
                row,
                column,
                title,
            });
        }
        if is_header {
            // A new table under the same title has only its header.
            let header = Header { text, index, is_of_table: part.is_some() };
            let above = self.header.replace(header).filter(|above| !self.has_rows || !above.is_of_table);
            self.title = above.map_or(self.title, |above| above.text);
        }
        self.has_rows = !is_header;
    }

    /// The cell that holds this number, unless that is a remark in words.
    fn cell<'t>(&self, table: &Table<'t>, cells: &[Range<usize>], number: &Range<usize>) -> Option<TableCell<'t>> {
        let place = cells.iter().position(|cell| cell.contains(&number.start))?;
        let is_number = |cell: &Range<usize>| {
            let text = table.text(cell);
            // As in `5.8 / 11`.
            let has_only_numbers = text.contains(char::is_numeric) && !text.contains(char::is_alphabetic);
            has_only_numbers || is_lone_number(text, self.notation)
        };
        // Words in the last cell are a verdict on the numbers, which changes with them.
        let is_naming = |(own, cell): &(usize, &Range<usize>)| *own == 0 || (!is_number(cell) && own + 1 < cells.len());
        let naming = cells.iter().enumerate().filter(is_naming);
        let row = naming.map(|(_, cell)| table.text(cell)).collect::<Vec<_>>().join(" ");
        let heading = table.headings().nth(place).filter(|_| place == 0 || is_number(&cells[place]))?;
        Some(TableCell { row, heading, is_first: place == 0 })
    }
}

struct TableCell<'t> {
    /// Its row's first cell, and each other that holds no number, but for the last.
    row: String,
    heading: &'t str,
    is_first: bool,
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
        None if place == 0 && ends_with_name(gap) => (String::new(), before),
        None if place == 0 => (trimmed(opening), after.to_owned()),
        None if ends_with_name(gap_before(0)) => {
            (trimmed(&line[..numbers[0].end]), trimmed(&format!("{before} {after}")))
        }
        None => (trimmed(opening), trimmed(&format!("{before} {after}"))),
    }
}

fn trimmed(text: &str) -> String {
    text.trim_matches(|c: char| !c.is_alphanumeric()).to_owned()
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
            "policy,hit count,p99\nlru k,812 ,17",
            "cold start:\npolicy  hit count  p99\nlru k         812   17\nAll is done.",
            "policy|hit count|p99\nlru k|812|17",
            "policy\thit count\tp99\nlru k\t812\t17 ms",
            "        hit count  p99\nlru k         812   17",
        ] {
            assert_eq!(described(table), ["lru k/hit count", "lru k/p99"], "{table}");
        }
    }

    #[test]
    fn a_row_or_a_title_is_no_header() {
        for output in [
            "G=0.25 | sent %19.9  idle %77.7\nG=0.50 | sent %30.3  idle %60.0",
            "   mixed -> merge (2948), quick (3540)\nin order -> quick (1121), merge (2027)",
            "No real effect\n  looks=1     6.7%\n  looks=2    10.2%",
        ] {
            assert!(headed_tables(&tables_only(output)).is_empty(), "{output}");
        }
    }

    #[test]
    fn headings_that_one_blank_parts_are_told_apart() {
        let table = "policy  retry peak last served\nfixed          380          14";
        assert_eq!(described(table), ["fixed/retry peak", "fixed/last served"]);
    }

    #[test]
    fn a_number_in_a_sentence_is_named_by_the_words_beside_it() {
        assert_eq!(described("lru: hits=5 misses=7"), ["lru/hits", "lru/misses"]);
        assert_eq!(described("lru: 5 hits, 7 misses"), ["lru/hits", "lru/misses"]);
        assert_eq!(described("a  k=1  hits=5\nb  k=2  hits=6"), ["a/k", "a/hits", "b/k", "b/hits"]);
        assert_eq!(described("size=10 hits=5"), ["/size", "size=10/hits"]);
        assert_eq!(described("size= 10 -> hit %5"), ["/size", "size= 10/hit"]);
        assert_eq!(described("== cold ==\nhits : 5\n\n== warm ==\n\nhits : 7"), ["cold/hits", "warm/hits"]);
        assert_eq!(described("total time: 12 ms\n40 keys left"), ["/total time ms", "/keys left"]);
    }
}
