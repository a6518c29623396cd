//! `--keep-files`: the files that a point leaves.

use std::path::PathBuf;

use crate::diagnostic::Problem;
use crate::sim::Keeper;

/// One point's folder, which is made when its first file is kept.
#[derive(Debug)]
pub struct KeptFiles(pub PathBuf);

impl Keeper for KeptFiles {
    fn keep(&self, name: &str, bytes: &[u8]) -> Result<(), Problem> {
        let Self(folder) = self;
        std::fs::create_dir_all(folder).and_then(|()| std::fs::write(folder.join(name), bytes)).map_err(|error| {
            Problem::new(format!("cannot keep the crash's files in {}: {error}", folder.display()))
                .hint("give `--keep-files` a folder that you can write to")
        })
    }
}
