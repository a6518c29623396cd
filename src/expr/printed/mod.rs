//! Picks a number out of what a program printed, by the words that start its line and its place or column there.

mod column;
mod numbers;
mod table;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use numbers::numbers_in;
use numbers::{is_word, may_be_grouped};
pub use table::{Table, tables};

use super::notation::without_symbol;
pub use super::{Notation, Thousands};
use super::{Number, Value};
use crate::diagnostic::Problem;

/// The method that does it.
pub(super) const METHOD: &str = "number";
/// Its arguments. The first two may go without their names.
pub(super) const ARGUMENTS: [&str; 7] = ["start", "place", "column", "under", "until", "decimal", "thousands"];
/// In the words that start a line, it stands for any one number.
const ANY_NUMBER: char = '#';

/// Which printed number is meant.
#[derive(Debug, Clone, Copy, Default)]
pub struct Pick<'a> {
    pub start: &'a str,
    /// In place of `start`: the number that starts the line, however the program spells it.
    pub key: Option<Number>,
    /// Among the line's numbers that `start` doesn't spell out: from 1, or from -1 at the end. 0 is
    /// the last number that `start` does spell out, such as a row's key.
    pub place: Option<i64>,
    /// In place of `place`: the heading of its column, in a printed table.
    pub column: Option<&'a str>,
    /// The start of a heading. Only the lines under it are searched.
    pub under: Option<&'a str>,
    /// The start of the line at which the search ends. Without it, a heading's lines end at a blank one.
    pub until: Option<&'a str>,
    pub notation: Notation,
    /// Whether the call gives `decimal` or `thousands`.
    pub states_marks: bool,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    /// From 1.
    number: usize,
    offset: usize,
    text: &'a str,
}

/// A line that starts with the wanted words.
struct Match<'a> {
    line: Line<'a>,
    /// Those that a `#` stood for, and those after the words.
    numbers: Vec<Range<usize>>,
    /// The last number among the words themselves.
    spelled: Option<Range<usize>>,
    /// Whether a further word follows the wanted ones before any number does.
    goes_on: bool,
}

impl<'a> Pick<'a> {
    /// From the arguments of a call, each under its name in [`ARGUMENTS`].
    pub(super) fn new(argument: impl Fn(&str) -> Option<&'a Value>) -> Result<Self, Problem> {
        let text = |name: &str| match argument(name) {
            None => Ok(None),
            Some(Value::Text(text)) => Ok(Some(&**text)),
            Some(other) => Err(other.is_not(&format!("text for `{name}`")).hint("put it in quotes")),
        };
        let notation = Notation::new(text("decimal")?, text("thousands")?)
            .map_err(|(setting, allowed)| Problem::new(format!("`{setting}` must be {allowed}")))?;
        if argument("place").is_some() && argument("column").is_some() {
            return Err(Problem::new("a number has a place or a `column`, not both").hint("remove the place"));
        }
        let key = argument("start").and_then(|start| start.number().ok());
        Ok(Self {
            start: if key.is_some() { "" } else { text("start")?.unwrap_or_default() },
            key,
            place: argument("place").map(Value::whole).transpose()?,
            column: text("column")?,
            under: text("under")?,
            until: text("until")?,
            notation,
            states_marks: argument("decimal").or(argument("thousands")).is_some(),
        })
    }

    /// The number, and where it stands in `output`.
    pub fn find(&self, output: &str) -> Result<(Range<usize>, Number), Problem> {
        let lines = lines_of(output);
        if let Some(key) = self.key {
            let start = self.spelling_of(key, &lines)?;
            return Pick { start: &start, key: None, ..*self }.find(output);
        }
        let (line, range) = match self.column {
            Some(heading) => self.in_column(output, &lines, heading)?,
            None => self.by_place(output, &lines)?,
        };
        let spelling = &line.text[range.clone()];
        let is_in_doubt =
            !self.states_marks && self.notation == Notation::default() && may_be_grouped(spelling, output);
        let number = self.notation.parse_printed(spelling).filter(|_| !is_in_doubt);
        let number = number.ok_or_else(|| unreadable(&without_symbol(spelling), line))?;
        Ok((line.offset + range.start..line.offset + range.end, number))
    }

    /// The expression that picks it from this program's output.
    pub fn expression(&self, program: &str) -> String {
        let mut arguments = vec![quoted(self.start)];
        arguments.extend(self.place.map(|place| place.to_string()));
        arguments.extend(self.column.map(|column| format!("column={}", quoted(column))));
        arguments.extend(self.under.map(|under| format!("under={}", quoted(under))));
        arguments.extend(self.until.map(|until| format!("until={}", quoted(until))));
        arguments.extend(named_settings(self.notation));
        format!("{program}.{METHOD}({})", arguments.join(", "))
    }

    /// As the first line that starts with this number has it, such as `0.90`.
    fn spelling_of(&self, key: Number, lines: &[Line<'_>]) -> Result<String, Problem> {
        let spelling = self.searched(lines)?.iter().find_map(|line| {
            let text = table::without_frame(*line).text.trim_start();
            let first = &text[numbers_in(text, self.notation).first().filter(|first| first.start == 0)?.clone()];
            self.notation.parse_printed(first).filter(|number| number.compare(key).is_eq()).map(|_| first)
        });
        Ok(spelling.map_or_else(|| Value::Number(key).to_string(), str::to_owned))
    }

    fn by_place<'t>(&self, output: &str, lines: &[Line<'t>]) -> Result<(Line<'t>, Range<usize>), Problem> {
        let Match { line, numbers, spelled, .. } = self.only_match(self.searched(lines)?, self.start, self.under)?;
        match spelled {
            Some(spelled) if self.place == Some(0) => Ok((line, spelled)),
            _ => match self.at_place(&numbers, line) {
                Ok(range) => Ok((line, range)),
                Err(problem) => match numbers.last().and_then(|last| heading_over(output, line.offset + last.start)) {
                    Some(heading) => Err(problem.hint(format!("name its column, as in `column={}`", quoted(heading)))),
                    None => Err(problem),
                },
            },
        }
    }

    fn searched<'l, 't>(&self, mut lines: &'l [Line<'t>]) -> Result<&'l [Line<'t>], Problem> {
        let is_blank = |line: &Line<'_>| line.text.trim().is_empty();
        if let Some(under) = self.under {
            lines = &lines[self.only_match(lines, under, None)?.line.number..];
            lines = &lines[lines.iter().take_while(|line| is_blank(line)).count()..];
        }
        let end = match (self.until, self.under) {
            (Some(until), _) => {
                let end = lines.iter().position(|line| match_start(*line, until, self.notation).is_some());
                end.ok_or_else(|| no_line(lines, until, self.under))?
            }
            (None, Some(_)) => lines.iter().position(is_blank).unwrap_or(lines.len()),
            (None, None) => lines.len(),
        };
        Ok(&lines[..end])
    }

    fn only_match<'t>(&self, lines: &[Line<'t>], start: &str, under: Option<&str>) -> Result<Match<'t>, Problem> {
        let mut matches: Vec<Match<'t>> =
            lines.iter().filter_map(|line| match_start(*line, start, self.notation)).collect();
        // Otherwise a row `lru` could never be told from a row `lru k`.
        if matches.iter().any(|matched| !matched.goes_on) {
            matches.retain(|matched| !matched.goes_on);
        }
        if let [first, second, ..] = &matches[..] {
            let (first, second) = (first.line.number, second.line.number);
            let problem =
                Problem::new(format!("`{start}` is ambiguous: it starts lines {first} and {second} of the output"));
            return Err(problem.hint("give more of the line's words, or its heading, as in `under='HEADING'`"));
        }
        matches.pop().ok_or_else(|| no_line(lines, start, under))
    }

    fn at_place(&self, numbers: &[Range<usize>], line: Line<'_>) -> Result<Range<usize>, Problem> {
        let count = numbers.len();
        let index = match self.place {
            None if count > 1 => None,
            None => Some(0),
            Some(place) if place < 0 => usize::try_from(place + count as i64).ok(),
            Some(place) => usize::try_from(place - 1).ok(),
        };
        index.and_then(|index| numbers.get(index).cloned()).ok_or_else(|| {
            let wanted = self.place.map_or("one is needed".to_owned(), |place| format!("number {place} is needed"));
            let noun = if count == 1 { "number" } else { "numbers" };
            let (number, text) = (line.number, line.text.trim());
            Problem::new(format!("line {number} of the output has {count} {noun} where {wanted}: {text:.200}"))
                .hint("give the number's place after the line's first words, from 1, as in `.number('total', 2)`")
        })
    }
}

/// That of the column which holds this byte, if it is in a table.
fn heading_over(output: &str, offset: usize) -> Option<&str> {
    tables(output).iter().find_map(|table| table.headings().nth(table.cell_at(offset)?.1))
}

fn lines_of(output: &str) -> Vec<Line<'_>> {
    let (mut lines, mut offset) = (Vec::new(), 0);
    for text in output.split('\n') {
        lines.push(Line { number: lines.len() + 1, offset, text });
        offset += text.len() + 1;
    }
    lines
}

/// Any run of blanks matches any other, and the words must end where a word or a number of the line does.
fn match_start<'a>(line: Line<'a>, start: &str, notation: Notation) -> Option<Match<'a>> {
    let text = line.text;
    let first_letter = text.trim_start().chars().next()?;
    if start.trim_start().starts_with(|wanted| wanted != ANY_NUMBER && wanted != first_letter) {
        return None;
    }
    let all_numbers = numbers_in(text, notation);
    let (mut numbers, mut at) = (Vec::new(), 0);
    for (index, word) in start.split_whitespace().enumerate() {
        let blanks = text[at..].len() - text[at..].trim_start().len();
        if blanks == 0 && index > 0 {
            return None;
        }
        at += blanks;
        for letter in word.chars() {
            match all_numbers.iter().find(|number| letter == ANY_NUMBER && number.start == at) {
                Some(number) => {
                    numbers.push(number.clone());
                    at = number.end;
                }
                None if text[at..].starts_with(letter) => at += letter.len_utf8(),
                None => return None,
            }
        }
    }
    let cuts_word = text[..at].ends_with(is_word) && text[at..].starts_with(is_word);
    let cuts_number = all_numbers.iter().any(|number| number.start < at && at < number.end);
    if cuts_word || cuts_number {
        return None;
    }
    let spelled = all_numbers.iter().rfind(|number| number.end <= at && !numbers.contains(number)).cloned();
    let after: Vec<Range<usize>> = all_numbers.into_iter().filter(|number| number.start >= at).collect();
    let next_number = after.first().map_or(text.len(), |number| number.start);
    let goes_on = at == 0 || text[at..next_number].contains(char::is_alphanumeric);
    numbers.extend(after);
    Some(Match { line, numbers, spelled, goes_on })
}

fn no_line(lines: &[Line<'_>], start: &str, under: Option<&str>) -> Problem {
    let place = under.map_or("of the output".to_owned(), |under| format!("under `{under}`"));
    let problem = Problem::new(format!("no line {place} starts with `{start}`"));
    let word_count = start.split_whitespace().count();
    let beginning = |line: &Line<'_>| line.text.split_whitespace().take(word_count).collect::<Vec<_>>().join(" ");
    let beginnings: crate::maps::IndexSet<String> =
        lines.iter().map(beginning).filter(|words| !words.is_empty()).collect();
    match Problem::unknown("", start, &beginnings).hint {
        Some(hint) if !beginnings.is_empty() => problem.hint(hint),
        _ => problem.hint("nothing is printed there"),
    }
}

fn unreadable(spelling: &str, line: Line<'_>) -> Problem {
    let mut options = Vec::new();
    for notation in Notation::that_read(spelling) {
        let number = notation.parse(spelling).map(|number| Value::Number(number).to_string()).unwrap_or_default();
        let settings =
            if notation == Notation::default() { vec!["decimal='.'".to_owned()] } else { named_settings(notation) };
        options.push(format!("`{}` if it is {number}", settings.join(", ")));
    }
    options.push("`thousands=''` if it is several numbers".to_owned());
    Problem::new(format!("cannot read `{spelling:.60}`, in line {} of the output, as a number", line.number))
        .hint(format!("give `{METHOD}` {}", options.join(", or ")))
}

fn named_settings(notation: Notation) -> Vec<String> {
    notation.settings().into_iter().map(|(name, mark)| format!("{name}={}", quoted(&mark))).collect()
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"))
}
