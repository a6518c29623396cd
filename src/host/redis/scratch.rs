//! A private temporary folder that cannot outlive its owner.

use std::fs::Permissions;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::diagnostic::Problem;

/// A socket's path holds 103 bytes on macOS and 107 on Linux, and our own folders and file take up to 40.
const LONGEST_PARENT: usize = 63;

/// Reads the folder's name and waits for its input to close, which the system does when we die, however we die. A
/// server that is being killed at that moment can still add a file, hence the further tries.
const SWEEP: &str = r#"trap '' HUP INT TERM; read -r name || exit; read -r _
for _ in 1 2 3 4 5; do rm -rf -- "$name" 2>/dev/null && exit; sleep 1; done"#;

pub(super) struct Scratch {
    top: TempDir,
    sweeper: Child,
}

impl Scratch {
    pub fn new() -> Result<Self, Problem> {
        let parent = std::path::absolute(std::env::temp_dir()).ok();
        let parent = parent.filter(|path| path.as_os_str().len() <= LONGEST_PARENT).unwrap_or(PathBuf::from("/tmp"));
        Self::inside(&parent).map_err(|error| cannot_make(&parent, &error))
    }

    fn inside(parent: &Path) -> io::Result<Self> {
        // It shares our stderr, so whoever reads that to its end finds the folder gone.
        let mut sweeper = Command::new("/bin/sh")
            .args(["-c", SWEEP])
            .env_clear()
            .current_dir(parent)
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .spawn()?;
        let top =
            tempfile::Builder::new().prefix("deney-").permissions(Permissions::from_mode(0o700)).tempdir_in(parent);
        let top = top.inspect_err(|_| _ = sweeper.wait())?;
        let line = format!("{}\n", top.path().file_name().unwrap_or_default().display());
        let told = sweeper.stdin.as_mut().map_or(Ok(()), |input| input.write_all(line.as_bytes()));
        let scratch = Self { top, sweeper };
        told.map(|()| scratch)
    }

    /// A new folder inside it.
    pub fn folder(&self) -> Result<TempDir, Problem> {
        TempDir::with_prefix_in("", &self.top).map_err(|error| cannot_make(self.top.path(), &error))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Waiting closes its input first.
        _ = self.sweeper.wait();
    }
}

fn cannot_make(parent: &Path, error: &io::Error) -> Problem {
    Problem::new(format!("cannot make a folder for the server in {}: {error}", parent.display()))
        .hint("set TMPDIR to a folder that you can write to")
}
