//! A `[data]` section for each table that a program prints, so that it can be drawn or shown in any language.

use std::ops::Range;

use super::experiment::{self, NewExperiment, PrintedGrid};
use super::outputs::Likeness;
use super::values::toml_text;
use crate::expr::printed::{Table, tables};
use crate::maps::HashSet;
use crate::statements::{Candidate, Names, Printout, toml_key};

/// Only those that are read with no message. `printouts` has one for each program.
pub fn offer(experiment: &NewExperiment<'_>, printouts: &[Printout<'_>], names: &mut Names) -> Vec<PrintedGrid> {
    let mut grids = Vec::new();
    for (running, printout) in experiment.running.iter().zip(printouts) {
        if running.likeness == Likeness::Same {
            grids.extend(printout.tables().iter().filter_map(|table| grid(printout, table, names)));
        }
    }
    let message_count = |grids: &[PrintedGrid]| {
        let programs = experiment.running.iter().map(|running| running.section.as_str());
        let sections = programs.chain(grids.iter().map(|grid| grid.section.as_str()));
        let text = experiment::text(&experiment.first_values, &experiment.files.params, sections);
        experiment.trial.measure(Some(&text)).ok().map(|(_, warnings)| warnings.len())
    };
    if !grids.is_empty() {
        let without = message_count(&[]);
        if message_count(&grids) != without {
            grids.retain(|grid| message_count(std::slice::from_ref(grid)) == without);
        }
    }
    grids
}

fn grid(printout: &Printout<'_>, table: &Table<'_>, names: &mut Names) -> Option<PrintedGrid> {
    let headings: Vec<&str> =
        table.headings().map(|heading| if heading.is_empty() { "row" } else { heading }).collect();
    let list =
        |items: &[&str]| format!("[{}]", items.iter().map(|item| toml_text(item)).collect::<Vec<_>>().join(", "));
    let mut settings = vec![("program", toml_text(printout.program))];
    let is_only_table = matches!(&tables(printout.text)[..], [only] if only.header.number == table.header.number);
    if !is_only_table {
        settings.push(("under", toml_text(&words_above(printout.text, table)?)));
    }
    let key_count = (1..headings.len()).find(|count| tells_rows_apart(table, *count))?;
    if key_count > 1 {
        settings.push(("keys", list(&headings[..key_count])));
    }
    let is_number = |cell: &Range<usize>| printout.notation.parse(table.text(cell)).is_some();
    let has_digits = |cell: &Range<usize>| table.text(cell).contains(|c: char| c.is_ascii_digit());
    let is_text = |column: &usize| {
        let cells = || table.rows.iter().map(|row| &row.cells[*column]);
        cells().any(has_digits) && !cells().all(is_number)
    };
    let texts: Vec<&str> = (0..headings.len()).filter(is_text).map(|column| headings[column]).collect();
    if !texts.is_empty() {
        settings.push(("text", list(&texts)));
    }
    settings.extend(printout.notation.settings().into_iter().map(|(name, mark)| (name, toml_text(&mark))));
    // A grid would ask whether `1.250` is a fraction, and the lesson's own numbers have told us.
    let has_three_decimals =
        |cell: &Range<usize>| table.text(cell).split_once('.').is_some_and(|(_, end)| end.len() == 3);
    if printout.notation.decimal == '.' && table.rows.iter().flat_map(|row| &row.cells).any(has_three_decimals) {
        settings.push(("decimal", toml_text(".")));
    }

    let name = names.take(&[format!("{} table", printout.program)]);
    let lines: String = settings.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
    let section = format!("[data.{}]\n{lines}", toml_key(&name));
    Some(PrintedGrid { name, section, program: printout.program.to_owned(), header: table.header.number })
}

fn tells_rows_apart(table: &Table<'_>, columns: usize) -> bool {
    let mut seen = HashSet::default();
    table.rows.iter().all(|row| seen.insert(Vec::from_iter(row.cells[..columns].iter().map(|cell| table.text(cell)))))
}

/// The words that pick this table. Its first heading and its title outlast a new column, so they are tried first.
fn words_above(output: &str, table: &Table<'_>) -> Option<String> {
    let headings: Vec<&str> = table.headings().filter(|heading| !heading.is_empty()).collect();
    let title = output.lines().take(table.header.number - 1).filter(|line| !line.trim().is_empty()).last();
    let title: Vec<&str> = title.unwrap_or_default().split_whitespace().collect();
    let is_number = |word: &str| crate::expr::Notation::default().parse(word).is_some();
    let any_number: Vec<&str> = title.iter().map(|word| if is_number(word) { "#" } else { word }).collect();
    let of_title = [&any_number, &title].into_iter().flat_map(|words| {
        (2..=words.len().max(2)).map(|count| words.iter().take(count).copied().collect::<Vec<_>>().join(" "))
    });
    let of_header = |count: usize| headings[..count.min(headings.len())].join(" ");
    let mut choices = [of_header(1)].into_iter().chain(of_title).chain((2..=headings.len()).map(of_header));
    choices.find(|words| Table::under(output, words).is_ok_and(|found| found.header.number == table.header.number))
}

/// The expressions for two numbers of one column, if one is its least and the other its greatest.
pub fn extremes(grids: &[PrintedGrid], ends: [&Candidate<'_>; 2]) -> Option<[String; 2]> {
    let (printout, range) = ends[0].printed()?;
    let tables = printout.tables();
    let (table, (_, column)) = tables.iter().find_map(|table| Some((table, table.cell_at(range.start)?)))?;
    let grid = grids.iter().find(|grid| grid.program == printout.program && grid.header == table.header.number)?;
    let cells = table.rows.iter().map(|row| Some(printout.notation.parse(table.text(&row.cells[column]))?.to_f64()));
    let numbers: Vec<f64> = cells.collect::<Option<_>>()?;
    let (least, greatest) = (numbers.iter().copied().reduce(f64::min)?, numbers.iter().copied().reduce(f64::max)?);
    let functions = match ends.map(|end| end.number.to_f64()) {
        ends if ends == [least, greatest] && least < greatest => ["min", "max"],
        ends if ends == [greatest, least] && least < greatest => ["max", "min"],
        _ => return None,
    };
    let heading = table.headings().nth(column).filter(|heading| !heading.contains(['\'', '\\']))?;
    Some(functions.map(|function| format!("{function}({}['{heading}'])", grid.name)))
}
