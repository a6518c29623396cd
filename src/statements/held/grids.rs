//! Arranges the numbers that a program printed in rows and columns, whether or not it drew a table.
//!
//! Lines that name their numbers alike are the rows of one grid, wherever they stand. So these two blocks are a grid
//! with the rows `cold` and `warm`:
//!
//! ```text
//! [cold]
//!   hits: 5
//! [warm]
//!   hits: 7
//! ```

use super::lines::{Family, Line, families, trimmed};
use crate::maps::{HashMap, HashSet, IndexMap};
use crate::statements::printout::Printed;

pub struct Grid<'p> {
    /// The line above it, if all its rows stand under the same one.
    pub title: String,
    pub rows: Vec<GridRow<'p>>,
}

pub struct GridRow<'p> {
    pub name: String,
    /// The numbers in its name.
    pub keys: Vec<f64>,
    /// By their columns' headings.
    pub cells: IndexMap<String, &'p Printed<'p>>,
}

pub fn grids<'p>(output: &'p str, numbers: &'p [Printed<'p>]) -> Vec<Grid<'p>> {
    let (mut grids, mut totals) = (Vec::<Grid<'p>>::new(), IndexMap::default());
    // The name of each line's row, by the line's start, and the first grid that has rows of these names.
    let mut names: HashMap<usize, String> = HashMap::default();
    let mut by_rows: HashMap<Vec<String>, usize> = HashMap::default();
    for family in families(output, numbers) {
        let title_of = |line: &Line<'_>| match line.parent.and_then(|parent| names.get(&parent)) {
            Some(name) => name.clone(),
            None => line.title().to_owned(),
        };
        let titles: Vec<String> = family.lines.iter().map(title_of).collect();
        if let [line] = &family.lines[..] {
            names.insert(line.start, line.name(0));
            add_cells(&mut totals, &line.name(0), line.numbers);
            continue;
        }
        let is_of_blocks = are_distinct(titles.iter());
        let grid = if is_of_blocks {
            grid_of_blocks(&family.lines, &titles)
        } else if let Some(grid) = turned_on_its_side(&family) {
            grids.push(grid);
            continue;
        } else {
            grid_of_lines(&family, &titles)
        };
        let rows: Vec<String> = grid.rows.iter().map(|row| row.name.clone()).collect();
        names.extend(family.lines.iter().map(|line| line.start).zip(rows.clone()));
        match by_rows.get(&rows).filter(|_| is_of_blocks) {
            Some(earlier) => {
                for (row, more) in grids[*earlier].rows.iter_mut().zip(grid.rows) {
                    row.cells.extend(more.cells);
                }
            }
            None => {
                by_rows.insert(rows, grids.len());
                grids.push(grid);
            }
        }
    }
    let totals = GridRow { name: String::new(), keys: Vec::new(), cells: totals };
    grids.extend((!totals.cells.is_empty()).then(|| Grid { title: String::new(), rows: vec![totals] }));
    grids
}

fn are_distinct<T: std::hash::Hash + Eq>(mut items: impl Iterator<Item = T>) -> bool {
    let mut seen = HashSet::default();
    items.all(|item| seen.insert(item))
}

/// Each line stands under a title of its own, which names its row.
fn grid_of_blocks<'p>(lines: &[Line<'p>], titles: &[String]) -> Grid<'p> {
    let mut rows = Vec::new();
    for (line, title) in lines.iter().zip(titles) {
        let mut cells = IndexMap::default();
        add_cells(&mut cells, &line.name(0), line.numbers);
        let keys = title.split(|c: char| !c.is_ascii_digit() && c != '.').filter_map(|digits| digits.parse().ok());
        rows.push(GridRow { name: title.clone(), keys: keys.collect(), cells });
    }
    Grid { title: String::new(), rows }
}

fn grid_of_lines<'p>(family: &Family<'p>, titles: &[String]) -> Grid<'p> {
    let has_one_title = titles.iter().all(|title| *title == titles[0]);
    let is_table = family.lines[0].is_in_table();
    // As in `size 10: 5 hits`, where only the first number tells one line from the next.
    let key_count = |line: &Line<'_>, more: usize| line.numbers.len() - family.shared + more;
    let tells_rows_apart = |more: &usize| {
        are_distinct(family.lines.iter().zip(titles).map(|(line, title)| (title, line.name(key_count(line, *more)))))
    };
    let more = (0..family.shared.min(3)).find(tells_rows_apart).filter(|_| !is_table).unwrap_or(0);
    let mut rows = Vec::new();
    for (line, title) in family.lines.iter().zip(titles) {
        let (first, results) = line.numbers.split_at(if is_table { 0 } else { key_count(line, more) });
        let keys = first.iter().chain(results.iter().filter(|number| number.is_key));
        let (own_name, mut cells) = (line.name(first.len()), IndexMap::default());
        add_cells(&mut cells, "", results);
        // The first number's heading may have begun with the row's name.
        let cells =
            cells.into_iter().map(|(heading, number)| match trimmed(&heading).strip_prefix(&own_name).map(trimmed) {
                Some(rest) if rest.contains(char::is_alphabetic) && !is_table => (rest.to_owned(), number),
                _ => (heading, number),
            });
        let name = if has_one_title { own_name.clone() } else { format!("{title} {own_name}").trim().to_owned() };
        rows.push(GridRow { name, keys: keys.map(|key| key.number.to_f64()).collect(), cells: cells.collect() });
    }
    drop_ranks(&mut rows);
    // A column is named after the first line's number at its place.
    let headings: Vec<String> = rows[0].cells.keys().cloned().collect();
    for row in &mut rows {
        row.cells = headings.iter().cloned().zip(row.cells.values().copied()).collect();
    }
    Grid { title: if has_one_title { titles[0].clone() } else { String::new() }, rows }
}

/// In `1. lru`, `2. fifo`, the number is a result, and a row is the same row at any rank.
fn drop_ranks(rows: &mut [GridRow<'_>]) {
    let unranked = |(row, rank): (&GridRow<'_>, usize)| {
        Some(row.name.strip_prefix(&rank.to_string())?.strip_prefix(['.', ')'])?.strip_prefix(' ')?.to_owned())
    };
    let names: Option<Vec<String>> = rows.iter().zip(1..).map(unranked).collect();
    for (row, name) in rows.iter_mut().zip(names.into_iter().flatten()) {
        row.name = name;
        row.keys = row.keys.iter().skip(1).copied().collect();
    }
}

/// Where a rising line of numbers heads the others, those numbers name the rows, and each line is a column.
fn turned_on_its_side<'p>(family: &Family<'p>) -> Option<Grid<'p>> {
    let (head, columns) = family.lines.split_first()?;
    let keys: Vec<f64> = head.numbers.iter().map(|own| own.number.to_f64()).collect();
    let is_series = keys.len() > 2 && keys.is_sorted_by(|a, b| a < b);
    if !is_series
        || head.is_in_table()
        || head.has_words_between_numbers()
        || columns.iter().any(|own| own.numbers.len() != keys.len())
    {
        return None;
    }
    let row = |(place, key): (usize, &f64)| {
        let cells = columns.iter().map(|line| (line.opening().to_owned(), &line.numbers[place]));
        GridRow { name: key.to_string(), keys: vec![*key], cells: cells.collect() }
    };
    let are_named = are_distinct(family.lines.iter().map(Line::opening));
    are_named.then(|| Grid { title: head.opening().to_owned(), rows: keys.iter().enumerate().map(row).collect() })
}

/// A number with no words of its own, as the last in `5 of 20 (25%)`, is named after the one before it.
fn add_cells<'p>(cells: &mut IndexMap<String, &'p Printed<'p>>, label: &str, numbers: &'p [Printed<'p>]) {
    let mut words = "";
    for number in numbers.iter().filter(|number| !number.is_key) {
        if !number.column.is_empty() {
            words = &number.column;
        }
        let mut heading = if words.contains(label) { words.to_owned() } else { format!("{label} {words}") };
        if cells.contains_key(&heading) {
            heading += &format!(" ({})", cells.len() + 1);
        }
        cells.insert(heading, number);
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::expr::printed::Notation;
    use crate::statements::printout::read;

    /// Each row as its name and its numbers, and a `/` between grids.
    fn arranged(output: &str) -> String {
        let numbers = read(output, Notation::default());
        let row = |row: &GridRow<'_>| {
            let cells: Vec<String> = row.cells.values().map(|cell| cell.number.to_f64().to_string()).collect();
            format!("{}: {}", row.name, cells.join(" "))
        };
        let grid = |grid: &Grid<'_>| grid.rows.iter().map(row).collect::<Vec<_>>().join(", ");
        grids(output, &numbers).iter().map(grid).collect::<Vec<_>>().join(" / ")
    }

    #[test]
    fn every_layout_of_two_rows_gives_the_same_grid() {
        for output in [
            "name  hits  misses\ncold     5       7\nwarm     9       3",
            "cold: 5 hits, 7 misses\nwarm: 9 hits, 3 misses",
            "cold  hits=5  misses=7\nwarm  hits=9  misses=3",
            "cold hits=5 misses=7\nwarm hits=9 misses=3",
            "[cold]\n  hits: 5\n  misses: 7\n[warm]\n  hits: 9\n  misses: 3",
            "name  hits  misses  verdict\ncold     5       7  bad\nwarm     9       3  good",
            "1. cold -> 5 hits (7 misses)\n2. warm -> 9 hits (3 misses)",
            "cold  #####      5  (7)\nwarm  #########  9  (3)",
            "cold.... hits 5, misses 7 #####\nwarm.... hits 9, misses 3 #########",
            "name  runs  hits (mean/max)\ncold     -            5 / 7\nwarm     -            9 / 3",
        ] {
            let grid = arranged(output).replace(" -", "");
            assert_eq!(grid, "cold: 5 7, warm: 9 3", "{output}");
        }
    }

    #[test]
    fn a_line_of_json_is_a_row() {
        let named = "{\"cache\":\"cold\",\"hits\":5,\"misses\":7}\n{\"cache\":\"warm\",\"hits\":9,\"misses\":3}";
        assert_eq!(arranged(named), "cache cold: 5 7, cache warm: 9 3");
        let keyed = "{\"size\": 1, \"hits\": 5, \"misses\": 7}\n{\"size\": 4, \"hits\": 9, \"misses\": 3}";
        assert_eq!(arranged(keyed), "size 1: 5 7, size 4: 9 3");
    }

    #[test]
    fn a_line_belongs_to_the_row_that_it_is_indented_under() {
        let output = "16 slots: 5 hits\n  error 4.5, bound 6\n64 slots: 9 hits\n  error 2.5, bound 3";
        assert_eq!(arranged(output), "16 slots: 5 4.5 6, 64 slots: 9 2.5 3");
    }

    #[test]
    fn rows_may_have_names_of_different_shapes_or_run_across_the_page() {
        assert_eq!(arranged("off: 5 hits, 7 misses\n2 copies: 9 hits, 3 misses"), "off: 5 7, 2 copies: 9 3");
        let across = "size      1   4  10\nhits      5   9  12\nmisses    7   3   0";
        assert_eq!(arranged(across), "1: 5 7, 4: 9 3, 10: 12 0");
    }

    const PIECES: &[&str] =
        &["hits ", "ms ", "ölçü", "5 ", "0.25", "%7 ", ": ", "=", ", ", "  ", "\n", "\n", "\n  ", "##", "|", "("];

    proptest! {
        #![proptest_config(crate::sim::testing::cases(2000))]

        #[test]
        fn in_any_output_a_number_is_in_at_most_one_cell(pieces in vec(select(PIECES), 0..60)) {
            let output = pieces.concat();
            let numbers = read(&output, Notation::default());
            let grids = grids(&output, &numbers);
            let cells = grids.iter().flat_map(|grid| &grid.rows).flat_map(|row| row.cells.values());
            prop_assert!(are_distinct(cells.map(|cell| cell.range.start)));
        }
    }

    #[test]
    fn a_short_line_under_one_that_ends_alike_keeps_its_number() {
        assert!(arranged("a: 5 hits 7 ms 9 ms\nms 3 ms").contains('3'));
    }

    #[test]
    fn a_number_in_a_name_is_no_result_and_lone_lines_are_totals() {
        let keyed = "k=1  hits=5  misses=7\nk=2  hits=9  misses=3\ntotal reads: 24\nkeys: 6";
        assert_eq!(arranged(keyed), "k=1: 5 7, k=2: 9 3 / : 24 6");
        assert_eq!(
            arranged("kind     1-bit  2-bit\nplain        5      7\nring-10      9      3"),
            "plain: 5 7, ring-10: 9 3"
        );
    }
}
