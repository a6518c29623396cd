//! What a program printed, beside what the lesson had pasted.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::programs::Program;
use crate::expr::Notation;
use crate::maps::HashSet;
use crate::results::Results;
use crate::statements::{Printout, Prose};

const MOST_LINES_SHOWN: usize = 3;

/// A program of the lesson that ran.
pub struct Running {
    pub program: Program,
    /// Its part of the experiment file.
    pub section: String,
    pub output: String,
    pub notation: Notation,
    pub likeness: Likeness,
}

/// How a program's output compares with what was pasted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    Same,
    /// It fails with the error that the lesson shows, under a traceback of another form. The pasted one stays.
    SameError,
    Changed,
}

/// Spaces at a line's end and blank lines at either end are lost when output is pasted.
fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).skip_while(|line| line.is_empty()).collect()
}

/// Pasting may also change the kind or number of spaces, and the Unicode form of accents.
fn read_alike(one: &str, other: &str) -> bool {
    let words = |line: &str| line.split_whitespace().map(|word| word.nfc().collect()).collect::<Vec<String>>();
    lines(one).into_iter().map(words).eq(lines(other).into_iter().map(words))
}

impl Running {
    pub fn new(program: &Program, section: String, results: &Results) -> Self {
        let output = results.output(&program.name).unwrap_or_default().to_owned();
        let likeness = if read_alike(&output, &program.pasted.text) { Likeness::Same } else { Likeness::Changed };
        let notation = Printout::new(&program.name, &output, std::iter::empty()).notation;
        Self { program: program.clone(), section, output, notation, likeness }
    }

    /// What the lesson's numbers were copied from.
    pub fn printout(&self, prose: &Prose) -> Printout<'_> {
        let text = if self.likeness == Likeness::Changed { &self.program.pasted.text } else { &self.output };
        Printout::new(&self.program.name, text, prose.numbers())
    }

    /// Whether `{{output}}` gives the pasted text back to the byte.
    pub fn prints_pasted(&self) -> bool {
        self.output.trim_end_matches('\n') == self.program.pasted.text
    }

    pub fn lacks_pasted_lines(&self) -> bool {
        self.likeness == Likeness::Changed && lines(&self.output).len() < lines(&self.program.pasted.text).len()
    }

    /// Newer versions add advice to an error, so only its start is compared.
    pub fn prints_pasted_error(&self) -> bool {
        let pasted = lines(&self.program.pasted.text);
        let errors = pasted.iter().filter(|line| line.contains("Error: ") || line.contains("error: "));
        errors.chain(pasted.last()).any(|error| self.output.lines().any(|line| line.trim().starts_with(error.trim())))
    }

    /// A block with none of the output's words is something else, such as a drawing.
    pub fn resembles_pasted(&self) -> bool {
        let words = |text| str::split(text, |c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        let pasted: HashSet<&str> = words(&self.program.pasted.text).collect();
        !self.output.trim().is_empty() && (pasted.is_empty() || words(&self.output).any(|word| pasted.contains(word)))
    }

    pub fn differences(&self) -> String {
        let (pasted, printed) = (lines(&self.program.pasted.text), lines(&self.output));
        let pairs = (0..pasted.len().max(printed.len())).map(|line| (pasted.get(line), printed.get(line)));
        let mut text = String::new();
        for (count, (old, new)) in pairs.filter(|(old, new)| old != new).enumerate() {
            if count == MOST_LINES_SHOWN {
                return text + "\n…";
            }
            let [old, new] = [old, new].map(|line| line.copied().unwrap_or("(no line)"));
            text += &format!("\npasted: {old:.160}\nnow:    {new:.160}");
        }
        text
    }
}

/// Whether a source has a printed number with the words beside it, as in `print("crash at 55000")`.
pub fn has_in_text(source: &str, output: &str, number: &Range<usize>) -> bool {
    const REACH: usize = 6;
    let with_before = &output[output.floor_char_boundary(number.start.saturating_sub(REACH))..number.end];
    let with_after = &output[number.start..output.ceil_char_boundary(number.end + REACH)];
    let is_text = |text: &&str| text.contains(char::is_alphabetic) && !text.contains('\n');
    let texts: Vec<&str> = [with_before, with_after].into_iter().filter(is_text).collect();
    let is_printing = |line: &&str| line.contains(['"', '\'', '`']);
    !texts.is_empty() && source.lines().filter(is_printing).any(|line| texts.iter().all(|text| line.contains(text)))
}
