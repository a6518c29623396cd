//! Runs a program to its end, keeping a bounded part of what it prints.

use std::io::{self, Read, Seek, Write};
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::guarded::Guarded;

const STDERR_TAIL_BYTES: usize = 4096;

/// How long to wait for a pipe to close. Only a process that left the group can hold it open.
const PIPE_PATIENCE: Duration = Duration::from_secs(2);

pub(super) enum Ending {
    Exited(ExitStatus),
    TimedOut,
    PrintedTooMuch,
}

pub(super) struct Captured {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr_tail: Vec<u8>,
}

/// The last bytes from a pipe, which a thread keeps empty so that the program never blocks on it.
struct Tail {
    bytes: Arc<Mutex<Vec<u8>>>,
    closed: Receiver<()>,
}

fn lock(bytes: &Mutex<Vec<u8>>) -> MutexGuard<'_, Vec<u8>> {
    bytes.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Tail {
    fn follow(mut pipe: io::PipeReader, kept: usize) -> io::Result<Self> {
        let (open, closed) = channel();
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let shared = Arc::clone(&bytes);
        std::thread::Builder::new().spawn(move || {
            let mut chunk = [0; 8192];
            while let Ok(count @ 1..) = pipe.read(&mut chunk) {
                let mut bytes = lock(&shared);
                bytes.extend_from_slice(&chunk[..count]);
                let excess = bytes.len().saturating_sub(kept);
                bytes.drain(..excess);
            }
            drop(open);
        })?;
        Ok(Self { bytes, closed })
    }

    fn finish(self, deadline: Instant) -> Vec<u8> {
        _ = self.closed.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        std::mem::take(&mut lock(&self.bytes))
    }
}

/// With `joins_stderr` both go through one pipe, which keeps them in the order in which they were written.
pub(super) fn capture(
    mut command: Command,
    input: &[u8],
    joins_stderr: bool,
    max_stdout_bytes: usize,
    is_overdue: &dyn Fn() -> bool,
) -> io::Result<Captured> {
    // A file, unlike a pipe, cannot block us when the program ignores it.
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input)?;
    stdin.rewind()?;
    let ((stdout, into_stdout), (stderr, into_stderr)) = (io::pipe()?, io::pipe()?);
    command.stderr(if joins_stderr { into_stdout.try_clone()? } else { into_stderr.try_clone()? });
    command.stdin(stdin).stdout(into_stdout);
    let mut process = Guarded::spawn(command)?;
    // A pipe ends only when our own ends of it are closed too. The command has taken the others with it.
    drop(into_stderr);
    let stdout = Tail::follow(stdout, max_stdout_bytes + 1)?;
    let stderr = Tail::follow(stderr, STDERR_TAIL_BYTES)?;

    let start = Instant::now();
    let ending = loop {
        if let Some(status) = process.try_wait()? {
            break Ending::Exited(status);
        } else if lock(&stdout.bytes).len() > max_stdout_bytes {
            break Ending::PrintedTooMuch;
        } else if is_overdue() {
            break Ending::TimedOut;
        }
        std::thread::sleep((start.elapsed() / 20).clamp(Duration::from_micros(200), Duration::from_millis(20)));
    };
    // Whatever it left running dies here, which closes the pipes.
    drop(process);
    let deadline = Instant::now() + PIPE_PATIENCE;
    let (stdout, stderr_tail) = (stdout.finish(deadline), stderr.finish(deadline));
    let ending = if stdout.len() > max_stdout_bytes { Ending::PrintedTooMuch } else { ending };
    Ok(Captured { ending, stdout, stderr_tail })
}

/// The end of what a program printed, as lines to add to a message; nothing if it printed nothing.
pub fn ending(name: &str, output: &[u8]) -> String {
    const SHOWN: usize = 20;
    let text = String::from_utf8_lossy(output);
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    let shown = lines[lines.len().saturating_sub(SHOWN)..]
        .iter()
        .map(|line| format!("\n  {}", line.replace(char::is_control, " ")));
    if lines.is_empty() { String::new() } else { format!("\nits {name} ends with:{}", shown.collect::<String>()) }
}
