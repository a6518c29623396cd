//! Starts a program that an experiment names, and says what went wrong in the experiment's terms.

use std::io;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value as Json;

use super::capture::{Captured, Ending, capture, ending};
use super::{lookup, variables};
use crate::diagnostic::Problem;
use crate::sim::Run;

pub struct Invocation<'a> {
    /// The program and its arguments. These and `env` have passed [`check_settings`].
    pub words: &'a [String],
    pub env: &'a [String],
    /// Says where it starts, and takes what it writes to stderr.
    pub run: &'a Run<'a>,
    pub timeout_s: Option<f64>,
    pub max_output_mib: usize,
    /// Whether stderr is part of the output.
    pub joins_stderr: bool,
    /// The one that it must end with.
    pub exit_status: u32,
    /// What to do about a message on stderr.
    pub stderr_hint: &'static str,
}

pub fn check_settings(words: &[String], env: &[String]) -> Result<(), Problem> {
    if words.first().is_none_or(String::is_empty) {
        let problem = Problem::new("`run` names no program");
        return Err(problem.hint("write, say, `run = [\"node\", \"model.mjs\"]`").field("run"));
    }
    match env.iter().find(|name| name.is_empty() || name.contains(['=', '\0'])) {
        Some(name) => Err(Problem::new(format!("`{name}` is not the name of a variable"))
            .hint("list names alone, as in `env = [\"THREADS\"]`; the values are those that `deney` is started with")
            .field("env")),
        None => Ok(()),
    }
}

/// The point's params and seed, as one line of JSON.
pub fn params_line(run: &Run<'_>) -> String {
    let mut input = run.params().clone();
    input.insert("seed".to_owned(), run.seed().into());
    format!("{}\n", Json::from(input))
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
        let last_words = match self.joins_stderr {
            true => ending("output", &captured.stdout),
            false => ending("stderr", &captured.stderr_tail),
        };
        let result = self.check(&captured.ending).and_then(|()| read(&captured.stdout));
        if let Some(remark) = self.run.remark.filter(|_| !self.joins_stderr && !last_words.is_empty()) {
            let message = format!("`{}` wrote to stderr{last_words}", self.words[0]);
            remark.get_or_init(|| Problem::new(message).hint(self.stderr_hint).field("run"));
        }
        result.map_err(|problem| Problem { message: problem.message + &last_words, ..problem })
    }

    fn start(&self, input: &[u8], is_overdue: &dyn Fn() -> bool) -> io::Result<Captured> {
        let folder = std::path::absolute(self.run.folder.join("."))?;
        let found = lookup::find_program(&self.words[0], &folder)?;
        let mut command = Command::new(found.program);
        command.args(&self.words[1..]).current_dir(folder);
        command.env_clear().envs(variables::with_named(self.env)).envs(found.variable);
        capture(command, input, self.joins_stderr, self.max_output_mib << 20, is_overdue)
    }

    fn cannot_start(&self, error: &io::Error) -> Problem {
        let program = &self.words[0];
        let hint = if program.contains(' ') {
            "there is no shell, so give each word by itself: `run = [\"node\", \"model.mjs\"]`"
        } else {
            lookup::advice(program).unwrap_or(
                "check that it is installed; a program in the experiment's folder is \"./name\", and executable",
            )
        };
        Problem::new(format!("cannot run `{program}`: {error}")).hint(hint).field("run")
    }

    fn check(&self, ending: &Ending) -> Result<(), Problem> {
        let (field, what, hint) = match ending {
            Ending::Exited(status) if status.code().map(i32::cast_unsigned) == Some(self.exit_status) => return Ok(()),
            Ending::Exited(status) if self.exit_status != 0 => {
                let what = format!("ended otherwise than `exit_status = {}` says ({status})", self.exit_status);
                ("exit_status", what, "if it is right as it is now, change `exit_status` and read the lesson again")
            }
            Ending::Exited(status) => (
                "run",
                format!("failed ({status})"),
                "it runs in a copy of its folder; list files from elsewhere in `inputs`, and its variables in `env`",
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
