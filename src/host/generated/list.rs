//! The list by which a folder knows those of our files that can carry no marker, such as pictures.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use crate::host::atomic;

pub(super) const FILE: &str = ".deney-files";
const HEADING: &str = "# Written by deney, which knows its own files by this list. Commit it with them.\n";
const HASH_DIGITS: usize = 16;

/// Paths, each with the hash of what we wrote there. While a file is being replaced, it has two.
#[derive(Clone, Default, PartialEq)]
pub(super) struct List(BTreeSet<(String, String)>);

fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..HASH_DIGITS].to_owned()
}

impl List {
    /// With no list, no such file counts as ours, so none is overwritten or removed.
    pub fn read(folder: &Path) -> Self {
        let path = folder.join(FILE);
        let text = if path.is_file() { std::fs::read_to_string(path).unwrap_or_default() } else { String::new() };
        let entries = text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
        Self(entries.map(|(hash, file)| (file.to_owned(), hash.to_owned())).collect())
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        let path = folder.join(FILE);
        if self.0.is_empty() {
            return std::fs::remove_file(path);
        }
        let lines: String = self.0.iter().map(|(file, hash)| format!("{hash} {file}\n")).collect();
        atomic::replace(&path, |file| file.write_all((HEADING.to_owned() + &lines).as_bytes()))
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(file, _)| file.as_str())
    }

    fn entries<'a>(&'a self, file: &'a str) -> impl Iterator<Item = &'a (String, String)> {
        self.0.range((file.to_owned(), String::new())..).take_while(move |(listed, _)| listed == file)
    }

    pub fn has(&self, file: &str) -> bool {
        self.entries(file).next().is_some()
    }

    /// Whether we wrote exactly these bytes there.
    pub fn has_version(&self, file: &str, bytes: &[u8]) -> bool {
        self.0.contains(&(file.to_owned(), hash(bytes)))
    }

    pub fn add(&mut self, file: &str, bytes: &[u8]) {
        self.0.insert((file.to_owned(), hash(bytes)));
    }

    /// Forgets the versions that a killed run announced and never wrote, or replaced and never struck off.
    pub fn tidy(&mut self, folder: &Path) {
        for file in self.files().map(str::to_owned).collect::<BTreeSet<_>>() {
            let path = folder.join(&file);
            if path.symlink_metadata().is_err_and(|error| error.kind() == io::ErrorKind::NotFound) {
                self.remove(&file);
            } else if self.entries(&file).count() > 1
                && let Ok(bytes) = super::read(&path)
                && self.has_version(&file, &bytes)
            {
                self.remove(&file);
                self.add(&file, &bytes);
            }
        }
    }

    pub fn remove(&mut self, file: &str) {
        for entry in self.entries(file).cloned().collect::<Vec<_>>() {
            self.0.remove(&entry);
        }
    }
}
