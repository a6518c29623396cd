//! A folder that we write and the user may too, such as `output/`. Only our own, unedited files are replaced or removed.

mod difference;
mod list;

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

pub use difference::{Difference, State};

use super::{Disk, atomic, is_respelling, real_path};
use crate::course::layout::portable;
use crate::diagnostic::{Diagnostics, Problem, Source, native};
use crate::machine::names::{FileNames, folded};
use crate::machine::{Files, has_extension};
use crate::maps::HashMap;
use crate::publish::{Content, File, FileSet, marker};
use list::List;

pub struct GeneratedFolder {
    path: PathBuf,
    /// In messages.
    name: String,
    /// The `deney` command that writes it.
    command: &'static str,
    /// Nothing is removed that links put outside this folder.
    boundary: PathBuf,
    list: List,
}

/// The files that were changed, each with its folder's name in front.
#[derive(Default)]
pub struct Changes {
    pub written: Vec<PathBuf>,
    pub removed: Vec<PathBuf>,
}

impl GeneratedFolder {
    /// A folder that belongs to the project at `root`, such as `output`.
    pub fn in_project(root: &Path, name: &str, command: &'static str) -> Self {
        let path = root.join(name);
        Self { list: List::read(&path), path, name: name.to_owned(), command, boundary: root.to_owned() }
    }

    /// A folder that the user named, which may be anywhere.
    pub fn chosen(path: &Path, command: &'static str) -> Self {
        let boundary = real_path(path).unwrap_or_else(|_| path.to_owned());
        Self { list: List::read(path), path: path.to_owned(), name: portable(path), command, boundary }
    }

    /// Makes the folder hold `wanted`, and none of our other files. If a file is in the way, nothing changes.
    pub fn update(&self, wanted: &FileSet, force: bool, diagnostics: &mut Diagnostics) -> Changes {
        let differences = self.compare_after(self.left_over(wanted, |_, _| false), wanted);
        let mut obstacles = Diagnostics::default();
        for difference in differences.iter().filter(|own| own.replacement(force).is_none() && !own.is_removal(force)) {
            obstacles.push(difference.describe(&self.name, self.command));
        }
        if obstacles.fails() {
            diagnostics.extend(obstacles);
            return Changes::default();
        }
        self.remove_unfinished();
        self.apply(&differences, force, diagnostics)
    }

    /// The files that we wrote there with no marker.
    pub fn unmarked_files(&self) -> impl Iterator<Item = &str> {
        self.list.files()
    }

    /// With LF line ends, whatever git checked it out with.
    pub fn read_text(&self, file: &str) -> Option<String> {
        read(&self.path.join(file)).ok().map(|bytes| normalized(&bytes))
    }

    pub fn has(&self, file: &str) -> bool {
        self.path.join(file).is_file()
    }

    /// The wanted files that aren't there as they should be.
    pub fn compare<'a>(&self, wanted: &'a FileSet) -> Vec<Difference<'a>> {
        let mut taken = FileNames::default();
        let checked: Vec<_> = wanted.iter().map(|(path, file)| (path, file, taken.add(path))).collect();
        let differences = checked.into_par_iter().filter_map(|(path, file, name)| {
            let state = match name {
                Ok(()) => self.state(path, file)?,
                Err(reason) => State::Unportable(file, reason),
            };
            Some(Difference { path: path.clone(), state })
        });
        differences.collect()
    }

    /// `left_over`, and then what [`Self::compare`] will find once those are removed. On Windows and macOS, a file that
    /// was renamed only in its letter case goes with its old name.
    pub fn compare_after<'a>(&self, left_over: Vec<Difference<'a>>, wanted: &'a FileSet) -> Vec<Difference<'a>> {
        let removed = left_over.iter().filter(|old| old.is_removal(false));
        let removed: HashMap<String, PathBuf> =
            removed.map(|old| (folded(&old.path), self.path.join(&old.path))).collect();
        let goes_too =
            |path: &str| removed.get(&folded(path)).is_some_and(|old| is_respelling(old, &self.path.join(path)));
        let mut differences = left_over;
        differences.extend(self.compare(wanted).into_iter().filter(|difference| !goes_too(&difference.path)));
        for (path, file) in wanted.iter().filter(|(path, _)| goes_too(path)) {
            differences.push(Difference { path: path.clone(), state: State::Missing(file) });
        }
        differences
    }

    /// Gives nothing for a file that is as it should be.
    fn state<'a>(&self, path: &str, file: &'a File) -> Option<State<'a>> {
        let place = self.path.join(path);
        let bytes = match read(&place) {
            Ok(bytes) => bytes,
            Err(_) if place.is_symlink() => return Some(State::Link(file)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Some(State::Missing(file)),
            Err(error) => return Some(State::Unreadable(error.to_string())),
        };
        let is_current = match &file.content {
            Content::Marked(text) | Content::Text(text) => {
                text.as_bytes() == bytes || normalized(&bytes).trim_end() == Source::normalize(text).trim_end()
            }
            Content::CopyOf(source) => read(source).is_ok_and(|source| source == bytes),
            Content::Bytes(own) => as_checked_out(&bytes).any(|form| *form == **own),
        };
        if is_current {
            return None;
        }
        Some(match self.ownership(path, &bytes) {
            _ if place.is_symlink() => State::Link(file),
            Some(Ownership { is_edited: false, .. }) => State::Stale(file),
            Some(Ownership { is_edited: true, .. }) => State::Edited(file),
            None => State::Foreign(file),
        })
    }

    fn ownership(&self, path: &str, bytes: &[u8]) -> Option<Ownership> {
        if self.list.has(path) {
            let is_intact = as_checked_out(bytes).any(|form| self.list.has_version(path, &form))
                || self.list.has_version(path, normalized(bytes).as_bytes());
            return Some(Ownership { source: None, is_edited: !is_intact });
        }
        let marker = marker::read(&normalized(bytes), path)?;
        Some(Ownership { source: Some(marker.source), is_edited: marker.is_edited })
    }

    /// Our files that aren't wanted now. `is_kept` gets each one's path and the source in its marker, and may spare it.
    pub fn left_over(
        &self,
        wanted: &FileSet,
        is_kept: impl Fn(&str, Option<&str>) -> bool,
    ) -> Vec<Difference<'static>> {
        let mut differences = Vec::new();
        for place in self.walk().filter(|place| !place.is_symlink()) {
            let path = portable(place.strip_prefix(&self.path).unwrap_or(&place));
            let may_be_ours =
                self.list.has(&path) || ["md", "svg", "json"].iter().any(|own| has_extension(&place, own));
            if wanted.contains_key(&path) || !may_be_ours {
                continue;
            }
            let Some(ownership) = read(&place).ok().and_then(|bytes| self.ownership(&path, &bytes)) else { continue };
            if is_kept(&path, ownership.source.as_deref()) {
                continue;
            }
            let state = match ownership.is_edited {
                _ if !self.is_within_boundary(&place) => State::LeftOutside,
                true => State::LeftAndEdited,
                false => State::Left,
            };
            differences.push(Difference { path, state });
        }
        differences
    }

    /// Its files. A link to a folder is followed at the top, where it stands for a language.
    fn walk(&self) -> impl Iterator<Item = PathBuf> {
        let mut top: Vec<PathBuf> =
            self.path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        top.retain(|path| !path.ends_with(".git"));
        top.sort();
        let entries = top.into_iter().flat_map(|path| WalkDir::new(path).sort_by_file_name()).flatten();
        entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
    }

    fn is_within_boundary(&self, place: &Path) -> bool {
        real_path(place).is_ok_and(|resolved| resolved.starts_with(&self.boundary))
    }

    /// Clears what killed builds left. The caller holds the project's lock.
    pub fn remove_unfinished(&self) {
        for place in self.walk().filter(|place| atomic::is_unfinished(place)) {
            // What can't be cleared now is tried again next time.
            std::fs::remove_file(place).unwrap_or_default();
        }
    }

    pub fn report(&self, differences: &[Difference<'_>], diagnostics: &mut Diagnostics) {
        for difference in differences {
            diagnostics.push(difference.describe(&self.name, self.command));
        }
    }

    /// Removals should come first, as [`Self::compare_after`] gives them.
    pub fn apply(&self, differences: &[Difference<'_>], force: bool, diagnostics: &mut Diagnostics) -> Changes {
        let mut changes = Changes::default();
        // New versions are listed before they are written, so that after a kill both old and new are known as ours.
        let mut list = self.list.clone();
        for difference in differences {
            if let Some(Ok(bytes)) = difference.replacement(force).and_then(unmarked_bytes) {
                list.add(&difference.path, &bytes);
            }
        }
        let announced = list.clone();
        if diagnostics.keep(self.save_list(&list, &self.list)).is_none() {
            return changes;
        }

        for difference in differences {
            let path = &difference.path;
            let (outcome, done) = if let Some(file) = difference.replacement(force) {
                (self.write(path, file, &mut list), &mut changes.written)
            } else if difference.is_removal(force) {
                (self.remove(path, &mut list), &mut changes.removed)
            } else {
                diagnostics.push(difference.describe(&self.name, self.command));
                continue;
            };
            match outcome {
                Ok(()) => done.push(native(Path::new(&self.name).join(path)).into()),
                Err(error) => diagnostics.push(self.cannot_update(path, &error)),
            }
        }
        list.tidy(&self.path);
        diagnostics.keep(self.save_list(&list, &announced));
        changes
    }

    fn save_list(&self, list: &List, saved: &List) -> Result<(), Problem> {
        if list == saved {
            Ok(())
        } else {
            list.write(&self.path).map_err(|error| self.cannot_update(list::FILE, &error))
        }
    }

    fn write(&self, path: &str, file: &File, list: &mut List) -> io::Result<()> {
        let bytes = bytes_of(file)?;
        atomic::replace(&self.path.join(path), |new| new.write_all(&bytes))?;
        list.remove(path);
        if !matches!(file.content, Content::Marked(_)) {
            list.add(path, &bytes);
        }
        Ok(())
    }

    /// With the folders that this leaves empty.
    fn remove(&self, path: &str, list: &mut List) -> io::Result<()> {
        let place = self.path.join(path);
        std::fs::remove_file(&place)?;
        list.remove(path);
        for folder in place.ancestors().skip(1).take_while(|folder| *folder != self.path) {
            if std::fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }

    fn cannot_update(&self, path: &str, error: &io::Error) -> Problem {
        Problem::new(format!("cannot update {}: {error}", native(Path::new(&self.name).join(path))))
            .hint("it is as it was; make room or allow writing, and try again")
    }
}

/// What is known of a file that we wrote.
struct Ownership {
    /// The one in its marker, if it has a marker.
    source: Option<String>,
    is_edited: bool,
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    Disk.size(path)?;
    std::fs::read(path)
}

fn normalized(bytes: &[u8]) -> String {
    Source::normalize(&String::from_utf8_lossy(bytes))
}

/// These bytes and, if they are text, the same with each kind of line end, since git changes those between systems.
fn as_checked_out(bytes: &[u8]) -> impl Iterator<Item = Cow<'_, [u8]>> {
    let respelt = ["\n", "\r\n"].into_iter().filter_map(|line_end| {
        let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))?;
        Some(Cow::Owned(text.replace("\r\n", "\n").replace('\n', line_end).into_bytes()))
    });
    std::iter::once(Cow::Borrowed(bytes)).chain(respelt)
}

fn bytes_of(file: &File) -> io::Result<Cow<'_, [u8]>> {
    match &file.content {
        Content::Marked(text) | Content::Text(text) => Ok(text.as_bytes().into()),
        Content::CopyOf(source) => read(source).map(Cow::Owned),
        Content::Bytes(bytes) => Ok(Cow::Borrowed(bytes)),
    }
}

fn unmarked_bytes(file: &File) -> Option<io::Result<Cow<'_, [u8]>>> {
    (!matches!(file.content, Content::Marked(_))).then(|| bytes_of(file))
}
