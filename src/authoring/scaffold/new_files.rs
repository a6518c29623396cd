//! Adds some files to a project, all or none, and overwrites nothing.

use std::fs::File;
use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use tempfile::TempPath;

use crate::course::layout::portable;
use crate::diagnostic::{Problem, native};
use crate::machine::names::FileNames;
use crate::maps::{IndexMap, IndexSet};

/// By path from the project's folder, in the order in which they are to appear.
#[derive(Default)]
pub struct NewFiles(IndexMap<String, Vec<u8>>);

impl NewFiles {
    pub fn add(&mut self, file: String, contents: impl Into<Vec<u8>>) {
        self.0.insert(file, contents.into());
    }

    /// Every file is written whole under a hidden name before any gets its own, so a full disk leaves none. A kill
    /// between two renames leaves the first files without the last, which should be the template that makes them a
    /// lesson. The same command then finishes the job, since a file that is just as it should be is passed over.
    pub fn create(mut self, root: &Path) -> Result<Vec<String>, Problem> {
        self.check_names(root)?;
        let last = self.0.keys().last().cloned();
        self.0.retain(|file, contents| Some(file) == last.as_ref() || !holds(&root.join(file), contents));
        if let Some(file) = self.0.keys().find(|file| root.join(file).symlink_metadata().is_ok()) {
            let problem = Problem::new(format!("{} already exists", native(file)));
            return Err(problem.hint("nothing was written; choose another name, or move that file away"));
        }
        let mut made = Vec::new();
        if let Err((file, error)) = self.write(root, &mut made) {
            for path in made.iter().rev() {
                // What stopped the writing is the fault to report, not a failure to tidy up after it.
                std::fs::remove_file(path).or_else(|_| std::fs::remove_dir(path)).unwrap_or_default();
            }
            return Err(Problem::new(format!("cannot create {}: {error}", native(root.join(file))))
                .hint("nothing was written; make room on the disk, or allow writing there"));
        }
        Ok(self.0.into_keys().collect())
    }

    /// Every system must be able to hold them, beside each other and beside what their folders have already.
    fn check_names(&self, root: &Path) -> Result<(), Problem> {
        let mut taken = FileNames::default();
        let folders: IndexSet<&Path> = self.0.keys().flat_map(|file| Path::new(file).ancestors().skip(1)).collect();
        for folder in folders {
            for entry in root.join(folder).read_dir().into_iter().flatten().flatten() {
                taken.note(&spelling_of(root, &folder.join(entry.file_name())));
            }
        }
        for file in self.0.keys() {
            let hint = "nothing was written; choose another name";
            taken.add(file).map_err(|reason| reason.problem(&native(file)).hint(hint))?;
        }
        Ok(())
    }

    /// Adds each folder and file that it makes to `made`. The error has the file at fault.
    fn write(&self, root: &Path, made: &mut Vec<PathBuf>) -> Result<(), (&str, io::Error)> {
        let mut written = Vec::new();
        for (file, contents) in &self.0 {
            written.push(write_beside(&root.join(file), contents, made).map_err(|error| (file.as_str(), error))?);
        }
        for (file, hidden) in self.0.keys().zip(written) {
            hidden.persist_noclobber(root.join(file)).map_err(|failure| (file.as_str(), failure.error))?;
            made.push(root.join(file));
        }
        Ok(())
    }
}

/// With composed letters, where the disk takes those for the same, as a Mac's does.
fn spelling_of(root: &Path, file: &Path) -> String {
    let composed = portable(file);
    if root.join(&composed).symlink_metadata().is_ok() {
        composed
    } else {
        file.to_string_lossy().replace(MAIN_SEPARATOR, "/")
    }
}

fn holds(path: &Path, contents: &[u8]) -> bool {
    let has_length = path.symlink_metadata().is_ok_and(|own| own.is_file() && own.len() == contents.len() as u64);
    has_length && std::fs::read(path).is_ok_and(|own| own == contents)
}

fn write_beside(path: &Path, contents: &[u8], made: &mut Vec<PathBuf>) -> io::Result<TempPath> {
    let folders: Vec<&Path> = path.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty()).collect();
    for folder in folders.iter().rev().filter(|folder| !folder.exists()) {
        std::fs::create_dir(folder)?;
        made.push(folder.to_path_buf());
    }
    // The hidden name follows from the file's, so that the next run clears what a killed one left.
    let name = blake3::hash(path.file_name().unwrap_or_default().as_encoded_bytes()).to_hex();
    let hidden = path.with_file_name(format!(".deney-new-{}", &name[..16]));
    std::fs::remove_file(&hidden).unwrap_or_default();
    let mut file = File::create_new(&hidden)?;
    let hidden = TempPath::try_from_path(hidden)?;
    file.write_all(contents)?;
    file.sync_all()?;
    Ok(hidden)
}
