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

use crate::maps::{HashMap, HashSet, IndexMap};
use crate::statements::printout::Printed;

pub struct Grid<'p> {
    /// The line above it, if all its rows stand under the same one.
    pub title: &'p str,
    pub rows: Vec<GridRow<'p>>,
}

pub struct GridRow<'p> {
    pub name: String,
    /// The numbers in its name.
    pub keys: Vec<f64>,
    /// By their columns' headings.
    pub cells: IndexMap<String, &'p Printed<'p>>,
}

/// The numbers of one line.
struct Line<'p> {
    numbers: &'p [Printed<'p>],
    title: &'p str,
    /// The words before its first number, or the cells that name its row.
    label: &'p str,
}

pub fn grids<'p>(output: &'p str, numbers: &'p [Printed<'p>]) -> Vec<Grid<'p>> {
    let mut by_layout: IndexMap<Vec<&str>, Vec<Line<'p>>> = IndexMap::default();
    for numbers in numbers.chunk_by(|a, b| !output[a.range.end..b.range.start].contains('\n')) {
        let line = Line::of(output, numbers);

        let results = numbers.iter().filter(|number| !number.is_key);
        let layout: Vec<&str> = results.map(|number| number.column.as_str()).collect();
        if !layout.is_empty() {
            // With no row of its own, the first number has the row's words in its name, as in `lru hits=5, misses=7`.
            let start = usize::from(layout.len() > 1 && numbers[0].row.is_empty() && !line.label.is_empty());
            by_layout.entry(layout[start..].to_vec()).or_default().push(line);
        }
    }
    let (mut grids, mut totals) = (Vec::<Grid<'p>>::new(), IndexMap::default());
    // The grids whose rows are blocks, by the names of those.
    let mut of_blocks: HashMap<Vec<String>, usize> = HashMap::default();
    for lines in by_layout.values() {
        if let [line] = &lines[..] {
            add_cells(&mut totals, line.label, line.numbers);
            continue;
        }
        let is_of_blocks = lines.iter().map(|line| line.title).collect::<HashSet<_>>().len() == lines.len();
        let grid = if is_of_blocks { grid_of_blocks(lines) } else { grid_of_lines(lines) };
        let names: Vec<String> = grid.rows.iter().map(|row| row.name.clone()).collect();
        match of_blocks.get(&names).filter(|_| is_of_blocks) {
            Some(earlier) => {
                for (row, more) in grids[*earlier].rows.iter_mut().zip(grid.rows) {
                    row.cells.extend(more.cells);
                }
            }
            None => {
                of_blocks.extend(is_of_blocks.then_some((names, grids.len())));
                grids.push(grid);
            }
        }
    }
    let totals = GridRow { name: String::new(), keys: Vec::new(), cells: totals };
    grids.extend((!totals.cells.is_empty()).then(|| Grid { title: "", rows: vec![totals] }));
    grids
}

impl<'p> Line<'p> {
    fn of(output: &'p str, numbers: &'p [Printed<'p>]) -> Self {
        let (first, last) = (&numbers[0], &numbers[numbers.len() - 1]);
        if first.is_under_title {
            return Self { numbers, title: &first.row, label: "" };
        }
        let start = output[..first.range.start].rfind('\n').map_or(0, |end| end + 1);
        let opening = output[start..first.range.start].trim_matches(|c: char| !c.is_alphanumeric());
        let label = if last.row.is_empty() || last.row.contains('=') { opening } else { &last.row };
        Self { numbers, title: first.title.trim_matches(|c: char| !c.is_alphanumeric()), label }
    }
}

fn grid_of_blocks<'p>(lines: &[Line<'p>]) -> Grid<'p> {
    let mut rows = Vec::new();
    for line in lines {
        let mut cells = IndexMap::default();
        add_cells(&mut cells, line.label, line.numbers);
        rows.push(GridRow { name: line.title.to_owned(), keys: Vec::new(), cells });
    }
    Grid { title: "", rows }
}

fn grid_of_lines<'p>(lines: &[Line<'p>]) -> Grid<'p> {
    let titles: HashSet<&str> = lines.iter().map(|line| line.title).collect();
    let has_one_title = titles.len() == 1;
    let mut labels: HashMap<&str, usize> = HashMap::default();
    lines.iter().for_each(|line| *labels.entry(line.label).or_default() += 1);
    let mut rows = Vec::new();
    for line in lines {
        // As in `size 10: 5 hits`, where only the first number tells one line from the next.
        let shares_label = labels[line.label] > titles.len();
        let starts_with_key = shares_label && line.numbers.len() > 1 && !line.numbers[0].is_key;
        let (first, results) = line.numbers.split_at(usize::from(starts_with_key));
        let keys = first.iter().chain(results.iter().filter(|number| number.is_key));
        let keys: Vec<f64> = keys.map(|key| key.number.to_f64()).collect();
        let mut name = if has_one_title { line.label.to_owned() } else { format!("{} {}", line.title, line.label) };
        name.extend(first.iter().map(|key| format!(" {}", key.number.to_f64())));
        let mut cells = IndexMap::default();
        add_cells(&mut cells, "", results);
        rows.push(GridRow { name: name.trim().to_owned(), keys, cells });
    }
    // A column is named after the first line's number at its place.
    let headings: Vec<String> = rows[0].cells.keys().cloned().collect();
    for row in &mut rows {
        row.cells = headings.iter().cloned().zip(row.cells.values().copied()).collect();
    }
    Grid { title: if has_one_title { lines[0].title } else { "" }, rows }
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
            "[cold]\n  hits: 5\n  misses: 7\n[warm]\n  hits: 9\n  misses: 3",
            "name  runs  hits (mean/max)\ncold     -            5 / 7\nwarm     -            9 / 3",
        ] {
            let grid = arranged(output).replace(" -", "");
            assert_eq!(grid, "cold: 5 7, warm: 9 3", "{output}");
        }
    }

    #[test]
    fn a_number_in_a_name_is_no_result_and_lone_lines_are_totals() {
        let keyed = "k=1  hits=5  misses=7\nk=2  hits=9  misses=3\ntotal reads: 24\nkeys: 6";
        assert_eq!(arranged(keyed), "k 1: 5 7, k 2: 9 3 / : 24 6");
        assert_eq!(
            arranged("kind     1-bit  2-bit\nplain        5      7\nring-10      9      3"),
            "plain: 5 7, ring-10: 9 3"
        );
    }
}
