//! Sorts the lines that a program printed into families: those that have the same words between their numbers.

use crate::maps::{HashMap, HashSet};
use crate::statements::picking::ends_with_name;
use crate::statements::printout::Printed;

/// What ends the name of a row.
const SEPARATORS: [&str; 8] = [":", "->", "→", "|", "]", "..", "  ", ", "];
/// A name has no more numbers than this.
const MOST_KEYS: usize = 2;
/// One blank may only align a name to the right.
const LEAST_INDENT: usize = 2;

/// A line that has results.
pub struct Line<'p> {
    pub numbers: &'p [Printed<'p>],
    /// Where it starts in the output.
    pub start: usize,
    text: &'p str,
    /// The start of the line that it is indented under, if that has numbers too.
    pub parent: Option<usize>,
}

pub struct Family<'p> {
    pub lines: Vec<Line<'p>>,
    /// How many numbers, from the end, all its lines have alike. Any before them are a part of a row's name.
    pub shared: usize,
}

/// In the order of their first lines.
pub fn families<'p>(output: &'p str, numbers: &'p [Printed<'p>]) -> Vec<Family<'p>> {
    let titles: HashSet<&str> =
        numbers.iter().map(|own| if own.is_under_title { &own.row } else { own.title }).collect();
    let titles: HashSet<&str> = titles.into_iter().map(trimmed).collect();
    let (mut families, mut by_layout) = (Vec::<Family<'p>>::new(), HashMap::<Vec<String>, usize>::default());
    let mut above: Option<Above> = None;
    for numbers in numbers.chunk_by(|a, b| !output[a.range.end..b.range.start].contains('\n')) {
        let mut line = Line::of(output, numbers);
        if numbers.iter().all(|number| number.is_key) || titles.contains(trimmed(line.text)) {
            above = None;
            continue;
        }
        let (layout, adjacent) = (line.layout(), above.take().filter(|above| above.end + 1 == line.start));
        let like_above = adjacent
            .as_ref()
            .filter(|_| !line.is_in_table())
            .and_then(|above| Some((above.family, shared(&above.layout, &layout)?)));
        let known = by_layout.get(&layout).map(|family| (*family, numbers.len()));
        let (family, shared) = known.or(like_above).unwrap_or((families.len(), numbers.len()));
        if family == families.len() {
            families.push(Family { lines: Vec::new(), shared });
        }
        by_layout.insert(layout.clone(), family);

        let indent = line.text.len() - line.text.trim_start().len();
        line.parent = match adjacent {
            Some(above) if indent >= above.indent + LEAST_INDENT && above.family != family && !line.is_in_table() => {
                Some(above.start)
            }
            Some(above) if indent >= above.indent => above.parent,
            _ => None,
        };
        let (start, end) = (line.start, line.start + line.text.len());
        above = Some(Above { start, end, indent, parent: line.parent, family, layout });
        families[family].shared = families[family].shared.min(shared).min(numbers.len());
        families[family].lines.push(line);
    }
    families
}

/// What a line needs to know of the one before it.
struct Above {
    start: usize,
    end: usize,
    indent: usize,
    parent: Option<usize>,
    family: usize,
    layout: Vec<String>,
}

/// How many numbers two lines end with alike, if they differ only in their names, as `off  5 hits, 7 misses` and
/// `k=2  9 hits, 3 misses` do.
fn shared(one: &[String], other: &[String]) -> Option<usize> {
    let alike = one.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a == b).count();
    let worded = one.iter().rev().take(alike).filter(|words| !words.is_empty()).count();
    (worded >= 2 && one.len().max(other.len()) <= alike + MOST_KEYS).then_some(alike)
}

impl<'p> Line<'p> {
    fn of(output: &'p str, numbers: &'p [Printed<'p>]) -> Self {
        let start = output[..numbers[0].range.start].rfind('\n').map_or(0, |end| end + 1);
        Self { numbers, start, text: output[start..].split('\n').next().unwrap_or_default(), parent: None }
    }

    pub fn is_in_table(&self) -> bool {
        self.numbers.iter().any(|number| number.is_in_table)
    }

    /// The words before its first number.
    pub fn opening(&self) -> &'p str {
        self.gap_before(0).trim_matches(|c: char| c.is_whitespace() || ":=[|.".contains(c))
    }

    /// The line with no results that it stands under.
    pub fn title(&self) -> &'p str {
        let first = &self.numbers[0];
        trimmed(if first.is_under_title { &first.row } else { first.title })
    }

    /// The name of its row, if so many of its numbers are a part of that.
    pub fn name(&self, keys: usize) -> String {
        if self.is_in_table() {
            return self.numbers[self.numbers.len() - 1].row.clone();
        }
        let with_keys = keys.checked_sub(1).map_or(0, |last| self.numbers[last].range.end - self.start);
        let rest = if keys == 0 { self.gap_before(0).trim_start_matches([' ', '|']) } else { self.gap_before(keys) };
        let separator = SEPARATORS.iter().filter_map(|mark| rest.find(mark)).min();
        let end = match separator {
            _ if self.is_json() => rest.rfind(',').unwrap_or(0),
            Some(separator) => separator,
            // In `size=10 hits=5` and `lru hits=5`, the last words are the next number's.
            None if self.text[..with_keys].contains('=') => 0,
            None if ends_with_name(rest) && self.numbers.len() > 1 => rest.trim_end().rfind(' ').unwrap_or(rest.len()),
            None => rest.len(),
        };
        let mut name = format!("{}{}", &self.text[..with_keys], &rest[..end]);
        if self.is_json() {
            name = name.replace(['"', ':', ','], " ");
        }
        trimmed(&name.split_whitespace().collect::<Vec<_>>().join(" ")).to_owned()
    }

    fn is_json(&self) -> bool {
        self.text.trim_start().starts_with("{\"")
    }

    pub fn has_words_between_numbers(&self) -> bool {
        (1..=self.numbers.len()).any(|place| self.gap_before(place).contains(char::is_alphabetic))
    }

    /// The same for the lines of one family. Only the opening words tell `hits: 5` from `misses: 7`.
    fn layout(&self) -> Vec<String> {
        if self.is_in_table() {
            return self.numbers.iter().filter(|own| !own.is_key).map(|own| format!("|{}", own.column)).collect();
        }
        let count = self.numbers.len();
        let is_named_by_opening =
            count == 1 || (count == 2 && self.gap_before(0).contains(':') && !self.has_words_between_numbers());
        let letters = |place: usize| self.gap_before(place).matches(char::is_alphabetic).collect();
        (usize::from(!is_named_by_opening)..=count).map(letters).collect()
    }

    /// Past the last number, it is the rest of the line.
    fn gap_before(&self, place: usize) -> &'p str {
        let start = place.checked_sub(1).map_or(0, |before| self.numbers[before].range.end - self.start);
        &self.text[start..self.numbers.get(place).map_or(self.text.len(), |own| own.range.start - self.start)]
    }
}

pub fn trimmed(text: &str) -> &str {
    text.trim_start_matches(|c: char| !c.is_alphanumeric()).trim_end_matches(|c: char| !c.is_alphanumeric() && c != ')')
}
