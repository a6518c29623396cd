//! Runs a lesson's programs, and compares what they print with what was pasted.

use std::ops::Range;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::experiment::{self, NewExperiment};
use super::programs::Program;
use super::values::toml_text;
use crate::course::layout::experiment_of;
use crate::course::links::address::relative;
use crate::diagnostic::{Diagnostics, Problem, Severity, Source};
use crate::expr::Notation;
use crate::maps::HashSet;
use crate::results::Results;
use crate::statements::{Printout, Prose, toml_key};

const MOST_LINES_SHOWN: usize = 3;
/// A lesson may show a server, which never ends.
const TIMEOUT_S: u32 = 60;
const STAYS_TYPED: &str = "its blocks stay as they are typed; to adopt them, mend that and run `adopt` again";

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

/// One that fails is reported and stays typed, and leaves the others.
pub fn run(
    experiment: &NewExperiment<'_>,
    programs: &[Program],
    lesson: &Arc<Source>,
    diagnostics: &mut Diagnostics,
) -> Vec<Running> {
    let runner = Runner { experiment };
    let sections: Vec<String> = programs.iter().map(|program| runner.section(program)).collect();
    let together = runner.measure(sections.iter().map(String::as_str)).ok();
    let mut running: Vec<Running> = Vec::new();
    for (program, section) in programs.iter().zip(sections) {
        let ran = match &together {
            Some(results) => Ok(Running::new(program, section, results)),
            None => runner.alone(program, section, &running),
        };
        let ran = ran.map(|own| runner.with_stderr_if_pasted(own, &running));
        let (problem, is_kept) = match &ran {
            Err(cause) => (Problem::new(format!("`{}` did not run: {cause}", program.command())), false),
            Ok(own) if own.likeness == Likeness::Changed => {
                let message = format!("`{}` no longer prints this{}", program.command(), own.differences());
                (Problem::new(message), own.resembles_pasted())
            }
            Ok(_) => {
                running.extend(ran);
                continue;
            }
        };
        let hint = "the lesson will show what it prints now, so read the sentences about it again";
        let severity = if program.is_step && !is_kept { Severity::Warning } else { Severity::Failure };
        let Range { start, .. } = program.pasted.range;
        let place = lesson.span(start..start + program.pasted.text.lines().next().map_or(0, str::len));
        diagnostics.push(problem.hint(if is_kept { hint } else { STAYS_TYPED }).at(&place).with_severity(severity));
        running.extend(ran.ok().filter(|_| is_kept));
    }
    running
}

struct Runner<'a> {
    experiment: &'a NewExperiment<'a>,
}

impl Runner<'_> {
    fn section(&self, program: &Program) -> String {
        let files = &self.experiment.files;
        let folder = files.folder(program.version);
        let mut section = format!("[programs.{}]\n", toml_key(&program.name));
        section +=
            &format!("folder = {}\n", toml_text(&relative(&experiment_of(&self.experiment.trial.name), &folder)));
        section +=
            &format!("run = [{}]\n", program.run.iter().map(|word| toml_text(word)).collect::<Vec<_>>().join(", "));
        let mut borrows = Vec::new();
        for file in files.borrowed_by(program) {
            borrows.push(format!(
                "{} = {}",
                toml_text(&file.name),
                toml_text(&relative(&format!("{folder}/"), &file.path))
            ));
        }
        if !borrows.is_empty() {
            section += &format!("borrows = {{ {} }}\n", borrows.join(", "));
        }
        section + &format!("timeout_s = {TIMEOUT_S}\n")
    }

    /// The error is the messages' text.
    fn measure<'s>(&self, sections: impl Iterator<Item = &'s str>) -> Result<Arc<Results>, String> {
        let text = experiment::text(&self.experiment.first_values, &self.experiment.files.params, sections);
        let measured = self.experiment.trial.measure(Some(&text)).map(|(results, _)| results);
        measured.map_err(|faults| {
            let faults = faults.iter().filter(|fault| fault.severity() > Severity::Warning);
            faults.map(|fault| fault.message()).collect::<Vec<_>>().join("\n")
        })
    }

    /// After those of its folder that work, since it may read what they write.
    fn after(&self, program: &Program, section: String, earlier: &[Running]) -> Result<Running, String> {
        let earlier = earlier.iter().filter(|earlier| earlier.program.version == program.version);
        let results = self.measure(earlier.map(|earlier| earlier.section.as_str()).chain([section.as_str()]))?;
        Ok(Running::new(program, section, &results))
    }

    /// A failure is what the lesson means to show, if the pasted text has the program's error.
    fn alone(&self, program: &Program, section: String, earlier: &[Running]) -> Result<Running, String> {
        let cause = match self.after(program, section.clone(), earlier) {
            Ok(running) => return Ok(running),
            Err(cause) => cause,
        };
        let Some(status) = exit_status_in(&cause) else { return Err(cause) };
        let failing = self.after(program, format!("{section}stderr = true\nexit_status = {status}\n"), earlier);
        match failing {
            Ok(own) if own.likeness == Likeness::Same => Ok(own),
            Ok(own) if own.prints_pasted_error() => Ok(Running { likeness: Likeness::SameError, ..own }),
            _ => Err(cause),
        }
    }

    /// A terminal shows stderr too, so that may be what the output lacks.
    fn with_stderr_if_pasted(&self, own: Running, earlier: &[Running]) -> Running {
        if own.likeness != Likeness::Changed || lines(&own.output).len() >= lines(&own.program.pasted.text).len() {
            return own;
        }
        let joined = self.after(&own.program, format!("{}stderr = true\n", own.section), earlier);
        joined.ok().filter(|joined| joined.likeness == Likeness::Same).unwrap_or(own)
    }
}

/// From the message of a program that failed.
fn exit_status_in(message: &str) -> Option<u32> {
    message.split_once("failed (exit ")?.1.split_once(')')?.0.rsplit(' ').next()?.parse().ok()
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
    fn new(program: &Program, section: String, results: &Results) -> Self {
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

    /// Newer versions add advice to an error, so only its start is compared.
    fn prints_pasted_error(&self) -> bool {
        let pasted = lines(&self.program.pasted.text);
        let errors = pasted.iter().filter(|line| line.contains("Error: ") || line.contains("error: "));
        errors.chain(pasted.last()).any(|error| self.output.lines().any(|line| line.trim().starts_with(error.trim())))
    }

    /// A block with none of the output's words is something else, such as a drawing.
    fn resembles_pasted(&self) -> bool {
        let words = |text| str::split(text, |c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        let pasted: HashSet<&str> = words(&self.program.pasted.text).collect();
        !self.output.trim().is_empty() && (pasted.is_empty() || words(&self.output).any(|word| pasted.contains(word)))
    }

    fn differences(&self) -> String {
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
