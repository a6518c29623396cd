//! The server's program, and a place for its files.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::scratch::Scratch;
use super::server::Server;
use crate::diagnostic::Problem;

const PROGRAMS: [&str; 2] = ["redis-server", "valkey-server"];

pub(super) struct Installed {
    program: PathBuf,
    /// Such as `Redis 7.0.15`.
    pub name: String,
    scratch: Scratch,
}

impl Installed {
    /// Finds the program, unless one is given, and sees that it starts.
    pub fn open(program: Option<&Path>) -> Result<Self, Problem> {
        let program = find(program)?;
        let scratch = Scratch::new()?;
        let folder = scratch.folder()?;
        let name = Server::start(&program, folder.path(), false)?.name()?;
        Ok(Self { program, name, scratch })
    }

    /// For the files of one point.
    pub fn new_folder(&self) -> Result<TempDir, Problem> {
        self.scratch.folder()
    }

    pub fn start(&self, folder: &TempDir, has_log: bool) -> Result<Server, Problem> {
        Server::start(&self.program, folder.path(), has_log)
    }
}

/// The program's absolute path. Links stay unresolved, since the server acts on the name that it is called by.
fn find(given: Option<&Path>) -> Result<PathBuf, Problem> {
    let runnable = |path: &Path| {
        let is_program = path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0);
        std::path::absolute(path).ok().filter(|_| is_program)
    };
    let on_path =
        |name: &Path| std::env::split_paths(&std::env::var_os("PATH")?).find_map(|folder| runnable(&folder.join(name)));
    match given {
        Some(path) => runnable(path).or_else(|| on_path(path)).ok_or_else(|| {
            Problem::new(format!("there is no program at {}", path.display()))
                .hint("give `--server` the path of `redis-server` or `valkey-server`")
        }),
        None => PROGRAMS.iter().find_map(|name| on_path(Path::new(name))).ok_or_else(|| {
            Problem::new("neither `redis-server` nor `valkey-server` is on the PATH").hint(
                "install one (`apt install redis-server`, `dnf install valkey` or `brew install valkey`), \
                 or name it with `--server PATH`",
            )
        }),
    }
}
