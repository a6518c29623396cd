//! Runs a lesson's programs, and reports those that fail or print something else.

use std::ops::Range;
use std::sync::Arc;

use super::experiment::{self, NewExperiment};
use super::outputs::{Likeness, Running};
use super::programs::Program;
use super::values::toml_text;
use crate::course::layout::experiment_of;
use crate::course::links::address::relative;
use crate::diagnostic::{Diagnostics, Problem, Severity, Source};
use crate::results::Results;
use crate::statements::toml_key;

/// A lesson may show a server, which never ends.
const TIMEOUT_S: u32 = 60;
const STAYS_TYPED: &str = "its blocks stay as they are typed; to adopt them, mend that and run `adopt` again";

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
        if !own.lacks_pasted_lines() {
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
