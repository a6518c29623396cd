//! Compares what `output/` should hold with what it does, and brings it up to date.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::files::portable;
use super::marker::{self, Marker};
use super::{OUTPUT, Report};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity, Source};
use crate::host::atomic;

/// A file as it should be, marker included.
pub(crate) struct Generated {
    pub text: String,
    /// The file to edit in its place.
    pub source: String,
}

/// By path under `output/`.
pub(crate) type Wanted = BTreeMap<String, Generated>;

pub(crate) fn generate(file: String, source: &str, content: &str) -> (String, Generated) {
    let generated = Generated { text: marker::mark(content, &file, source), source: source.to_owned() };
    (file, generated)
}

pub(crate) struct Output {
    folder: PathBuf,
    /// The files there that we wrote.
    pub ours: BTreeMap<String, Marker>,
}

/// One thing that is not as it should be.
pub(crate) enum Difference<'a> {
    Missing(&'a Generated),
    Stale(&'a Generated),
    /// Changed by hand, or not ours at all.
    Edited(&'a Generated),
    /// Ours, and no longer made.
    Left {
        is_edited: bool,
    },
}

impl Output {
    pub fn scan(root: &Path) -> Self {
        let mut output = Self { folder: root.join(OUTPUT), ours: BTreeMap::new() };
        for entry in WalkDir::new(&output.folder).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
            let file = portable(entry.path().strip_prefix(&output.folder).unwrap_or(entry.path()));
            if [".md", ".svg", ".json"].iter().any(|extension| file.ends_with(extension)) {
                output.ours.extend(
                    output.read(&file).and_then(|text| marker::read(&text, &file)).map(|marker| (file, marker)),
                );
            }
        }
        output
    }

    /// With LF line ends, whatever git checked it out with.
    pub fn read(&self, file: &str) -> Option<String> {
        std::fs::read(self.folder.join(file)).ok().map(|bytes| Source::normalize(&String::from_utf8_lossy(&bytes)))
    }

    /// `is_kept` says which of our files stay although they aren't wanted now.
    pub fn compare<'a>(
        &'a self,
        wanted: &'a Wanted,
        is_kept: impl Fn(&str, &Marker) -> bool,
    ) -> Vec<(&'a str, Difference<'a>)> {
        let differs = |(file, generated): (&'a String, &'a Generated)| {
            let difference = match self.read(file) {
                None => Difference::Missing(generated),
                Some(text) if text.trim_end() == Source::normalize(&generated.text).trim_end() => return None,
                Some(text) if marker::read(&text, file).is_some_and(|marker| !marker.is_edited) => {
                    Difference::Stale(generated)
                }
                Some(_) => Difference::Edited(generated),
            };
            Some((file.as_str(), difference))
        };
        let left = self.ours.iter().filter(|(file, marker)| !wanted.contains_key(*file) && !is_kept(file, marker));
        // Removals come first: on some disks a lesson renamed only in its letter case is the same file.
        left.map(|(file, marker)| (file.as_str(), Difference::Left { is_edited: marker.is_edited }))
            .chain(wanted.iter().filter_map(differs))
            .collect()
    }

    pub fn apply(&self, differences: &[(&str, Difference<'_>)], force: bool, report: &mut Report) {
        atomic::remove_unfinished(&self.folder);
        for (file, difference) in differences {
            let path = self.folder.join(file);
            let (outcome, done) = match difference {
                Difference::Edited(_) | Difference::Left { is_edited: true } if !force => {
                    report.diagnostics.push(self.describe(file, difference));
                    continue;
                }
                Difference::Missing(generated) | Difference::Stale(generated) | Difference::Edited(generated) => (
                    atomic::replace(&path, |new| std::io::Write::write_all(new, generated.text.as_bytes())),
                    &mut report.written,
                ),
                Difference::Left { .. } => (self.remove(&path), &mut report.removed),
            };
            match outcome {
                Ok(()) => done.push(Path::new(OUTPUT).join(file)),
                Err(error) => report.diagnostics.push(
                    Problem::new(format!("cannot update {OUTPUT}/{file}: {error}"))
                        .hint("it is as it was; make room or allow writing, and build again"),
                ),
            }
        }
    }

    /// With the folders that this leaves empty.
    fn remove(&self, path: &Path) -> std::io::Result<()> {
        std::fs::remove_file(path)?;
        path.ancestors()
            .skip(1)
            .take_while(|folder| *folder != self.folder)
            .try_for_each(std::fs::remove_dir)
            .or(Ok(()))
    }

    pub fn describe(&self, file: &str, difference: &Difference<'_>) -> Diagnostic {
        let keep = |generated: &Generated| {
            format!("make the change in {} instead; `deney build --force` overwrites this file", generated.source)
        };
        let (fault, hint, severity) = match difference {
            Difference::Missing(_) => ("is missing", "run `deney build`".to_owned(), Severity::Failure),
            Difference::Stale(_) => ("is stale", "run `deney build`".to_owned(), Severity::Failure),
            Difference::Edited(generated) if self.ours.contains_key(file) => {
                ("was edited by hand", keep(generated), Severity::Failure)
            }
            Difference::Edited(generated) => {
                ("was not written by deney, or has lost its marker", keep(generated), Severity::Failure)
            }
            Difference::Left { is_edited: false } => {
                ("is stale: nothing makes it any more", "run `deney build` to remove it".to_owned(), Severity::Failure)
            }
            Difference::Left { is_edited: true } => (
                "is no longer made, but was edited by hand, so it stays",
                "delete it, or delete its marker line to make it yours".to_owned(),
                Severity::Warning,
            ),
        };
        Diagnostic::from(Problem::new(format!("{OUTPUT}/{file} {fault}")).hint(hint)).with_severity(severity)
    }

    pub fn report(&self, differences: &[(&str, Difference<'_>)], found: &mut Diagnostics) {
        differences.iter().for_each(|(file, difference)| found.push(self.describe(file, difference)));
    }
}
