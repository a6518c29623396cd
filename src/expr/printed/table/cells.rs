//! Splits the lines of a printed table into cells.

use std::ops::Range;

use super::aligned;
use crate::expr::Notation;
use crate::expr::printed::Line;

/// Each cell's bytes in its line.
pub(super) type Cells = Vec<Range<usize>>;

/// Columns of Chinese or Japanese words are padded with it.
const IDEOGRAPHIC_SPACE: char = '\u{3000}';

pub(super) fn is_bar(letter: char) -> bool {
    "|│┃║┆┇┊┋╎╏".contains(letter)
}

/// Such as `-----  ---`, `|---|:--|` or `├───┼───┤`. A row of single dashes is none.
pub(super) fn is_rule(line: &str) -> bool {
    let is_drawn = |letter: char| "-=+:|_~*—".contains(letter) || ('─'..='╿').contains(&letter);
    line.chars().all(|letter| is_drawn(letter) || letter.is_whitespace())
        && line.split_whitespace().any(|stroke| stroke.chars().count() > 1)
}

/// Without a bar at its start.
pub(in crate::expr::printed) fn without_frame(line: Line<'_>) -> Line<'_> {
    let text = line.text.trim_start().trim_start_matches(is_bar);
    Line { text, offset: line.offset + line.text.len() - text.len(), ..line }
}

/// The first line is the header. The surest way that fits every line is taken. The error is the place of a line that
/// doesn't fit.
pub(super) fn split(lines: &[&str]) -> Result<Vec<Cells>, usize> {
    let each = |split: fn(&str) -> Cells| lines.iter().map(|line| split(line)).collect::<Vec<Cells>>();
    if lines[0].contains(is_bar) {
        let cells = even(each(between_bars))?;
        return Ok(split_within_bars(lines, &cells).unwrap_or(cells));
    }
    if lines[0].contains('\t')
        && let Ok(cells) = even(each(|line| between(line, |letter| letter == '\t')))
    {
        return Ok(cells);
    }
    let (phrases, words) = (each(phrases), each(words));
    if phrases.iter().all(|cells| cells.len() == 1)
        && let Ok(cells) = even(words.clone())
    {
        return Ok(cells);
    }
    let are_columns_apart = |cells: &Vec<Cells>| !has_columns_run_together(lines, cells);
    let sure = even(phrases.clone()).ok().filter(are_columns_apart);
    if let Some(cells) = sure.or_else(|| aligned::split(lines, &words).filter(are_columns_apart)) {
        return Ok(cells);
    }
    // A cell that is too wide has pushed the others of its row aside.
    let count = phrases[0].len();
    let either =
        phrases.into_iter().zip(&words).map(|(own, words)| if own.len() == count { own } else { words.clone() });
    match even(either.collect()) {
        Ok(cells) if are_columns_apart(&cells) => Ok(cells),
        Ok(_) => even(words),
        Err(misfit) => even(words).map_err(|other| if count > 1 { misfit } else { other }),
    }
}

/// Where a bar only sets off a group of columns, such as the totals, and blanks part the others.
fn split_within_bars(lines: &[&str], cells: &[Cells]) -> Option<Vec<Cells>> {
    let has_several =
        |column: usize| lines.iter().zip(cells).all(|(line, cells)| phrases(&line[cells[column].clone()]).len() > 2);
    (0..cells[0].len()).find(|column| has_several(*column))?;
    let blank = |letter: char| if is_bar(letter) { " ".repeat(letter.len_utf8()) } else { letter.to_string() };
    let blanked: Vec<String> = lines.iter().map(|line| line.chars().map(blank).collect()).collect();
    split(&blanked.iter().map(String::as_str).collect::<Vec<_>>()).ok()
}

/// Every line must have as many cells as the header, which has two at least.
fn even(lines: Vec<Cells>) -> Result<Vec<Cells>, usize> {
    match lines.iter().position(|cells| cells.len() != lines[0].len()) {
        Some(misfit) => Err(misfit),
        None if lines[0].len() < 2 => Err(1),
        None => Ok(lines),
    }
}

/// Whether each row has as many numbers under some heading as that has words, as with `1 2` under `min max`.
fn has_columns_run_together(lines: &[&str], cells: &[Cells]) -> bool {
    (0..cells[0].len()).any(|column| {
        let words_in = |line: usize| lines[line][cells[line][column].clone()].split_whitespace();
        let count = words_in(0).count();
        let is_numbers = |line: usize| {
            words_in(line).count() == count && words_in(line).all(|word| Notation::default().parse(word).is_some())
        };
        count > 1 && (1..lines.len()).all(is_numbers)
    })
}

fn between(line: &str, is_mark: fn(char) -> bool) -> Cells {
    let (mut cells, mut start) = (Vec::new(), 0);
    let marks = line.char_indices().filter(|(_, letter)| is_mark(*letter));
    for (end, mark) in marks.chain([(line.len(), ' ')]) {
        let filled = end - line[start..end].trim_start().len();
        cells.push(filled..filled + line[filled..end].trim_end().len());
        start = end + mark.len_utf8();
    }
    cells
}

fn between_bars(line: &str) -> Cells {
    let mut cells = between(line, is_bar);
    if line.trim().starts_with(is_bar) && line.trim().ends_with(is_bar) && cells.len() > 2 {
        cells.pop();
        cells.remove(0);
    }
    cells
}

fn words(line: &str) -> Cells {
    between(line, |letter| [' ', '\t', IDEOGRAPHIC_SPACE].contains(&letter))
        .into_iter()
        .filter(|word| !word.is_empty())
        .collect()
}

/// Words that single blanks hold together.
fn phrases(line: &str) -> Cells {
    let mut phrases = Cells::new();
    for word in words(line) {
        match phrases.last_mut() {
            Some(last) if &line[last.end..word.start] == " " => last.end = word.end,
            _ => phrases.push(word),
        }
    }
    phrases
}
