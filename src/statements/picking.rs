//! Finds the shortest expression that picks one given number out of a program's output.

use std::ops::Range;

use crate::expr::Number;
use crate::expr::printed::{Notation, Pick, Table, numbers_in};

/// How far above a line its heading is looked for.
const MOST_HEADINGS_TRIED: usize = 12;
const MOST_CELLS_IN_START: usize = 3;
const MOST_WORDS_IN_START: usize = 12;
const MOST_SPELLED_OUT: usize = 3;
/// What programs draw bars with. A bar is as long as its result, so it names nothing.
pub(super) const BARS: [char; 4] = ['#', '█', '■', '*'];

/// A [`Pick`] that owns its texts.
#[derive(Debug, Clone)]
pub struct Address {
    start: String,
    /// It has one of these two.
    place: Option<i64>,
    column: Option<String>,
    under: Option<String>,
    until: Option<String>,
    notation: Notation,
}

impl Address {
    /// By its row's first cells and its column's heading, if it is in this table.
    pub fn in_column(output: &str, table: &Table<'_>, number: &Range<usize>, notation: Notation) -> Option<Self> {
        let (row, column) = table.cell_at(number.start)?;
        let single_spaced = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let heading = table.headings().nth(column).map(single_spaced).filter(|heading| !heading.is_empty())?;
        let cells = &table.rows[row].cells;
        let ends = cells.iter().take(column.clamp(1, MOST_CELLS_IN_START));
        let mut starts: Vec<String> = ends.map(|last| single_spaced(&output[cells[0].start..last.end])).collect();
        // In a table of one row, the first number is a result too, and may change.
        if table.rows.len() == 1 && is_lone_number(table.text(&cells[0]), notation) {
            starts.insert(0, "#".to_owned());
        }
        let above = output[..table.header.cells[0].start].lines().rev();
        let titles = names(&headings(above, notation), notation);
        for start in &starts {
            for under in [None].into_iter().chain(titles.iter().cloned().map(Some)) {
                let column = Some(heading.clone());
                let address = Self { start: start.clone(), place: None, column, under, until: None, notation };
                if address.pick().find(output).is_ok_and(|(found, _)| found == *number) {
                    return Some(address);
                }
            }
        }
        None
    }

    /// Nothing, if no words tell the number's line from another.
    pub fn by_place(output: &str, number: &Range<usize>, notation: Notation) -> Option<Self> {
        let line_start = output[..number.start].rfind('\n').map_or(0, |end| end + 1);
        let (above, rest) = output.split_at(line_start);
        let (line, below) = rest.split_once('\n').unwrap_or((rest, ""));
        let index = numbers_in(line, notation).iter().position(|own| line_start + own.start == number.start)?;
        let (headings, ends) = match parent(line, above.lines().rev()) {
            Some(title) => (vec![title], Vec::from_iter(parent(line, below.lines()))),
            None => (headings(above.lines().rev(), notation), headings(below.lines(), notation)),
        };
        let (headings, ends) = (names(&headings, notation), names(&ends, notation));

        let mut scopes = vec![(None, None)];
        scopes.extend(headings.iter().map(|under| (Some(under), None)));
        for until in ends.iter().take(3) {
            scopes.extend(headings.iter().take(6).map(|under| (Some(under), Some(until))));
        }

        // Words survive a new measurement and numbers may not, so a heading is tried before a number is spelled out.
        let touching = [above.lines().next_back(), below.lines().next()];
        let keys = key_count(line, touching, notation);
        for spelled_out in 0..=(index + 1).min(keys).min(MOST_SPELLED_OUT) {
            // No heading stands between two rows that touch, so what starts both is not worth trying.
            let shared: Vec<String> =
                touching.iter().flatten().flat_map(|other| starts(&regular(other), spelled_out, notation)).collect();
            let mut own = starts(line, spelled_out, notation);
            own.retain(|start| !shared.contains(&regular(start)));
            for (under, until) in &scopes {
                for start in &own {
                    let (under, until, place) =
                        (under.cloned(), until.cloned(), Some((index + 1 - spelled_out) as i64));
                    let address = Self { start: start.clone(), place, column: None, under, until, notation };
                    if address.pick().find(output).is_ok_and(|(found, _)| found == *number) {
                        return Some(address);
                    }
                }
            }
        }
        None
    }

    fn pick(&self) -> Pick<'_> {
        let (under, until) = (self.under.as_deref(), self.until.as_deref());
        Pick {
            start: &self.start,
            key: None,
            place: self.place,
            column: self.column.as_deref(),
            under,
            until,
            notation: self.notation,
            states_marks: false,
        }
    }

    pub fn number_in(&self, output: &str) -> Option<Number> {
        self.pick().find(output).ok().map(|(_, number)| number)
    }

    pub fn expression(&self, program: &str) -> String {
        self.pick().expression(program)
    }
}

/// Whether a cell holds one number, with at most a sign or a unit.
pub(super) fn is_lone_number(cell: &str, notation: Notation) -> bool {
    let [number] = &numbers_in(cell, notation)[..] else { return false };
    !cell[..number.start].contains(char::is_alphanumeric) && cell[number.end..].trim().chars().count() <= 3
}

/// Whether the last word of the text before a number names that number alone, as in `hits=` and JSON's `"hits":`. Before
/// a plain colon, it may name the whole line.
pub(super) fn ends_with_name(gap: &str) -> bool {
    gap.trim_end().ends_with('=') || gap.trim_end().ends_with("\":")
}

/// How many of a line's numbers may name it. One after a colon is a result, unless it opens a record and nothing else
/// tells that from the next, as in `{"size": 10, "hits": 5}`.
fn key_count(line: &str, touching: [Option<&str>; 2], notation: Notation) -> usize {
    let numbers = numbers_in(line, notation);
    let before_colon = numbers.iter().take_while(|own| !line[..own.start].contains(':')).count();
    let [first, second, ..] = &numbers[..] else { return before_colon };
    let is_record = ends_with_name(&line[first.end..second.start]);
    let has_like = touching.iter().flatten().any(|other| other.starts_with(&line[..first.start]));
    before_colon.max(usize::from(is_record && has_like))
}

/// Without the padding of `size= 100`, which would tell it from `size=1600` only until one of them changes.
fn regular(line: &str) -> String {
    line.split('=').map(str::trim_start).collect::<Vec<_>>().join("=")
}

/// For a line of words that is indented, the nearest of these lines that is indented less.
fn parent<'a>(line: &str, others: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_block = indent(line) > 0 && line.trim_start().starts_with(char::is_alphabetic);
    let mut near = others.take(if is_block { 4 * MOST_HEADINGS_TRIED } else { 0 });
    near.find(|other| indent(other) < indent(line) && other.contains(char::is_alphabetic))
}

/// The nearest of these lines that are more words than numbers.
fn headings<'a>(lines: impl Iterator<Item = &'a str>, notation: Notation) -> Vec<&'a str> {
    let is_heading = |line: &&str| {
        let words = line.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count();
        let numbers = numbers_in(line, notation);
        let ends_in_number = numbers.last().is_some_and(|last| !line[last.end..].contains(char::is_alphabetic));
        let has_named_number = numbers.iter().any(|number| {
            let before = &line[..number.start];
            before.trim_end().ends_with(':') || (before.contains(": ") && line.starts_with(' '))
        });
        let is_result = has_named_number
            || numbers.iter().any(|number| line[..number.start].trim_start().contains("  "))
            || (!numbers.is_empty() && line.trim_end().ends_with(BARS) && !line.starts_with(BARS))
            || (ends_in_number && (numbers.len() > 1 || line.contains(": ")));
        words >= numbers.len().max(1) && !is_result
    };
    lines.filter(|line| line.contains(char::is_alphabetic)).filter(is_heading).take(MOST_HEADINGS_TRIED).collect()
}

/// Ways to name these lines. Those that spell out no number come first.
fn names(lines: &[&str], notation: Notation) -> Vec<String> {
    let mut names = Vec::new();
    for spelled_out in 0..MOST_SPELLED_OUT {
        for line in lines {
            let mut starts = starts(line, spelled_out, notation);
            starts.retain(|start| !start.ends_with('#'));
            // A few words read better than a whole line, which is the surest to be unique.
            let is_enough = |start: &&String| spelled_out > 0 && !start.contains('#');
            let short = starts
                .first()
                .filter(is_enough)
                .cloned()
                .or(starts.last().map(|whole| whole.split(' ').take(3).collect::<Vec<_>>().join(" ")));
            // Only its bracket tells `[push]` from `[push-pull]`.
            let whole = Some(line.trim().to_owned()).filter(|line| !line.contains(char::is_numeric));
            for name in short.into_iter().chain(starts.last().cloned()).chain(whole) {
                if !names.contains(&name) {
                    names.push(name);
                }
            }
        }
    }
    names
}

/// Ever longer beginnings of a line, with `#` for each number after the first `spelled_out`.
fn starts(line: &str, spelled_out: usize, notation: Notation) -> Vec<String> {
    let numbers = numbers_in(line, notation);
    let mut text =
        spelled_out.checked_sub(1).and_then(|last| numbers.get(last)).map_or("", |last| &line[..last.end]).to_owned();
    let mut starts = Vec::new();
    let mut from = text.len();
    let mut note = |text: &str| {
        let words: Vec<&str> = text.split_whitespace().take(MOST_WORDS_IN_START).collect();
        starts.push(words.join(" "));
    };
    if !text.is_empty() {
        note(&text);
    }
    for number in numbers.iter().skip(spelled_out).chain([&(line.len()..line.len())]) {
        let gap = &line[from..number.start];
        // At the start of a line, the same marks open a title or an item.
        let marks = if text.is_empty() { gap.len() - gap.trim_start().trim_start_matches(BARS).len() } else { 0 };
        let bar = gap[marks..].find(BARS);
        let gap = bar.map_or(gap, |bar| &gap[..marks + bar]);
        if gap.contains(char::is_alphabetic) {
            note(&(text.clone() + gap.trim_end_matches(|c: char| !c.is_alphanumeric())));
        }
        if bar.is_some() {
            break;
        }
        text += gap;
        text.push('#');
        from = number.end;
    }
    // Only what follows the words tells `misses  49` from `misses %  9.8`.
    if let Some(first) = numbers.first().filter(|_| spelled_out == 0 && !starts.is_empty()) {
        let opening = line[..first.start].split_whitespace().collect::<Vec<_>>().join(" ");
        let is_words = opening.contains(char::is_alphabetic) && !opening.ends_with(BARS);
        starts.extend((is_words && line[..first.start].ends_with(' ')).then(|| opening + " #"));
    }
    starts.dedup();
    // An output of one line needs no words.
    if starts.is_empty() {
        starts.push(String::new());
    }
    starts
}

#[cfg(test)]
mod tests {
    use super::*;

    const OUTPUT: &str = "812 keys moved in 9 steps\n\ncold start\nname  hits\nlru   101\nlru k 102\n\n\
        warm start\nname  hits\nlru   103\n\nsize  hits\n10    104\n100   105\n\nsame 106\nsame 107\n\n\
        run 1\nlost: 108\nrun 2\nlost: 109\n\nlate    110\nlate %  111\n";

    fn expression(number: &str) -> Option<String> {
        let start = OUTPUT.find(number).unwrap();
        Some(Address::by_place(OUTPUT, &(start..start + number.len()), Notation::default())?.expression("p"))
    }

    #[test]
    fn an_indented_line_is_found_by_its_title_and_never_by_a_result() {
        let output = "2 ways x 1 slot -> 640 keys\n  size 1.5 MB\n  kicks: mean 0.32\n\
            2 ways x 4 slots -> 950 keys\n  size 2.5 MB\n  kicks: mean 0.57\n";
        let remeasured =
            output.replace("640", "655").replace("1.5", "1.6").replace("0.32", "0.41").replace("950", "901");
        for (number, now) in [("0.32", 0.41), ("0.57", 0.57)] {
            let start = output.find(number).unwrap();
            let address = Address::by_place(output, &(start..start + number.len()), Notation::default()).unwrap();
            assert_eq!(address.number_in(&remeasured).map(Number::to_f64), Some(now), "{}", address.expression("p"));
        }
    }

    #[test]
    fn no_bar_and_no_result_above_names_a_line() {
        for (output, number, changes) in [
            ("old ### 30% 12 pages\nnew ##### 50% 44 pages\n", "44", [("##### 50", "# 10"), ("12", "13")]),
            ("G=1 |###  | sent 19.9\nG=2 |#####| sent 30.3\n", "30.3", [("#####|", "#### |"), ("19.9", "18.1")]),
            (
                "[off]\n  wait : mean 97 ms\n[every 50]\n  wait : mean 61 ms\n[every 20]\n",
                "50",
                [("97", "80"), ("61", "7")],
            ),
        ] {
            let start = output.find(number).unwrap();
            let address = Address::by_place(output, &(start..start + number.len()), Notation::default()).unwrap();
            let remeasured = changes.iter().fold(output.to_owned(), |text, (old, new)| text.replace(old, new));
            assert_eq!(address.number_in(&remeasured).map(Number::to_f64), number.parse().ok());
        }
    }

    #[test]
    fn a_line_is_named_by_its_words_then_its_heading_then_its_key() {
        for (number, expected) in [
            ("812", "p.number('# keys moved in', 1)"),
            ("102", "p.number('lru k', 1)"),
            ("103", "p.number('lru', 1, under='warm start')"),
            ("105", "p.number('100', 1)"),
            ("109", "p.number('lost', 1, under='run 2')"),
            ("110", "p.number('late #', 1)"),
            ("111", "p.number('late % #', 1)"),
        ] {
            assert_eq!(expression(number).as_deref(), Some(expected));
        }
    }
}
