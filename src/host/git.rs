//! A project's files as they were at a git commit.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::diagnostic::Problem;

pub struct Commit {
    folder: PathBuf,
    id: String,
}

impl Commit {
    /// `revision` is anything that git takes for a commit, such as `HEAD~2` or a branch.
    pub fn find(folder: &Path, revision: &str) -> Result<Self, Problem> {
        let found = git(folder, &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")])?;
        if !found.status.success() {
            let said = String::from_utf8_lossy(&found.stderr);
            let problem = Problem::new(format!("git finds no commit `{revision}` here: {}", said.trim()));
            return Err(problem.hint("name a commit, a branch or a tag of the project's repository, such as HEAD"));
        }
        Ok(Self { folder: folder.to_owned(), id: String::from_utf8_lossy(&found.stdout).trim().to_owned() })
    }

    /// The bytes of a file, given by its path from the folder, if the commit has it.
    pub fn file(&self, path: &str) -> Result<Option<Vec<u8>>, Problem> {
        let found = git(&self.folder, &["cat-file", "blob", &format!("{}:./{path}", self.id)])?;
        Ok(found.status.success().then_some(found.stdout))
    }
}

fn git(folder: &Path, arguments: &[&str]) -> Result<Output, Problem> {
    let output = Command::new("git").args(arguments).current_dir(folder).stdin(Stdio::null()).output();
    output.map_err(|error| Problem::new(format!("cannot run git: {error}")).hint("`--since` needs git on the PATH"))
}
