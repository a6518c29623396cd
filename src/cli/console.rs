//! Results go to stdout, and everything else to stderr.

use std::io::{ErrorKind, Write};

use crate::diagnostic::{Diagnostics, Problem};
use crate::host::runner::Tally;

/// A command gives its messages either way; `Err` is for those that stopped it early.
pub(super) type Outcome = Result<Diagnostics, Diagnostics>;

#[derive(Clone, Copy)]
pub(super) struct Console {
    pub is_quiet: bool,
}

impl Console {
    /// A reader that has gone, as `head` does, is no fault.
    pub fn print(self, text: &str) -> Outcome {
        let mut stdout = std::io::stdout().lock();
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Problem::new(format!("cannot write the results: {error}")).into())
            }
            _ => Ok(Diagnostics::default()),
        }
    }

    /// A line about what was done, unless `--quiet`.
    pub fn status(self, line: &str) {
        if !self.is_quiet {
            // There is nowhere left to report a failure to write to stderr.
            writeln!(std::io::stderr(), "{line}").unwrap_or_default();
        }
    }

    pub fn diagnostics(self, found: &Diagnostics) {
        write!(anstream::stderr(), "{}", found.styled()).unwrap_or_default();
    }
}

/// `1 point`, `2 points`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn work_done(Tally { computed, stored }: Tally) -> String {
    format!("{} run, {stored} from stored results", counted(computed, "point"))
}
