//! Starts a program that an experiment names, and says what went wrong in the experiment's terms.

use std::io;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use super::capture::{Captured, Ending, capture};
use super::ending;
use crate::diagnostic::Problem;

pub struct Invocation<'a> {
    /// The program and its arguments, which have passed [`check_words`].
    pub words: &'a [String],
    pub folder: &'a Path,
    pub timeout_s: Option<f64>,
    pub max_output_mib: usize,
}

pub fn check_words(words: &[String]) -> Result<(), Problem> {
    if words.first().is_some_and(|program| !program.is_empty()) {
        return Ok(());
    }
    Err(Problem::new("`run` names no program").hint("write, say, `run = [\"node\", \"model.mjs\"]`").field("run"))
}

impl Invocation<'_> {
    /// What `read` makes of its standard output. A problem, `read`'s too, ends with the last lines of its stderr.
    pub fn run<T>(&self, input: &[u8], read: impl FnOnce(&[u8]) -> Result<T, Problem>) -> Result<T, Problem> {
        let start = Instant::now();
        let is_overdue = |limit: f64| Duration::try_from_secs_f64(limit).is_ok_and(|limit| start.elapsed() >= limit);
        self.run_until(&|| self.timeout_s.is_some_and(is_overdue), input, read)
    }

    /// Like [`Self::run`], with the clock given, so that a test can decide when the time is up.
    pub fn run_until<T>(
        &self,
        is_overdue: &dyn Fn() -> bool,
        input: &[u8],
        read: impl FnOnce(&[u8]) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let captured = self.start(input, is_overdue).map_err(|error| self.cannot_start(&error))?;
        self.check(&captured.ending).and_then(|()| read(&captured.stdout)).map_err(|mut problem| {
            problem.message += &ending("stderr", &captured.stderr_tail);
            problem
        })
    }

    fn start(&self, input: &[u8], is_overdue: &dyn Fn() -> bool) -> io::Result<Captured> {
        let folder = std::path::absolute(self.folder.join("."))?;
        // Platforms disagree on where a relative path to the program starts from.
        let program = Path::new(&self.words[0]);
        let program = if program.components().count() > 1 { folder.join(program) } else { program.to_owned() };
        capture(
            Command::new(program).args(&self.words[1..]).current_dir(folder),
            input,
            self.max_output_mib << 20,
            is_overdue,
        )
    }

    fn cannot_start(&self, error: &io::Error) -> Problem {
        let program = &self.words[0];
        let hint = if program.contains(' ') {
            "there is no shell, so give each word by itself: `run = [\"node\", \"model.mjs\"]`"
        } else {
            "check that it is installed; a program in the experiment's folder is \"./name\", and executable"
        };
        Problem::new(format!("cannot run `{program}`: {error}")).hint(hint).field("run")
    }

    fn check(&self, ending: &Ending) -> Result<(), Problem> {
        let (field, what, hint) = match ending {
            Ending::Exited(status) if status.success() => return Ok(()),
            Ending::Exited(status) => (
                "run",
                format!("failed ({status})"),
                "try it by hand in its folder, with the params as JSON on its input",
            ),
            Ending::TimedOut => {
                let what = format!("timed out after {} s, and was stopped", self.timeout_s.unwrap_or_default());
                ("timeout_s", what, "raise `timeout_s`, or give it less to do")
            }
            Ending::PrintedTooMuch => {
                let what = format!("printed more than the limit of {} MiB", self.max_output_mib);
                ("run", what, "print only the results, and send anything else to stderr")
            }
        };
        Err(Problem::new(format!("`{}` {what}", self.words[0])).hint(hint).field(field))
    }
}
