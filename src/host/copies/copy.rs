//! One private copy. It is used again and again: after a run, only what the program changed is put right.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::alarm::Alarm;
use super::digests::{Contents, Digest};
use super::notes;
use crate::experiment::{Copied, under};
use crate::host::process::while_none_starts;
use crate::host::{real_path, stamp};
use crate::machine::EntryKind;
use crate::maps::HashMap;

/// With fewer entries, looking at each is quicker than setting an alarm.
const ENTRIES_WORTH_AN_ALARM: usize = 200;

pub struct PrivateCopy {
    top: PathBuf,
    /// All that `top` holds between runs, by place.
    placed: HashMap<PathBuf, Placed>,
    /// The hash of the contents that it holds in full, if it does.
    holds: Option<blake3::Hash>,
    alarm: Option<Alarm>,
    home: Home,
}

#[derive(Serialize, Deserialize)]
struct Placed {
    /// A file's stamp here is that of the copy.
    kind: EntryKind,
    digest: Digest,
    /// If not, a write could leave the stamp as it is, so the file is copied again.
    is_settled: bool,
}

enum Home {
    Temporary { _folder: tempfile::TempDir },
    Kept { notes: PathBuf, has_news: bool, _lock: File },
}

impl PrivateCopy {
    /// One that is deleted when it is dropped.
    pub(super) fn temporary() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("deney-").tempdir()?;
        // A program sees its folder with links followed, and macOS has its temporary files behind one.
        let path = real_path(folder.path())?;
        Self::at(&path, HashMap::default(), Home::Temporary { _folder: folder })
    }

    /// The one that is kept in `folder`, unless another build is using it.
    pub(super) fn kept(folder: &Path) -> io::Result<Option<Self>> {
        fs::create_dir_all(folder)?;
        if ["", "lock", "files"].iter().any(|name| under(folder, Path::new(name)).is_symlink()) {
            return Err(io::Error::other("a link is never written through"));
        }
        let lock = File::options().write(true).create(true).truncate(false).open(folder.join("lock"))?;
        match lock.try_lock() {
            Err(fs::TryLockError::WouldBlock) => return Ok(None),
            other => other?,
        }
        let notes = folder.join("placed");
        let mut copy = Self::at(folder, notes::read(&notes), Home::Kept { notes, has_news: false, _lock: lock })?;
        copy.undo_changes()?;
        Ok(Some(copy))
    }

    fn at(folder: &Path, placed: HashMap<PathBuf, Placed>, home: Home) -> io::Result<Self> {
        let top = folder.join("files");
        fs::create_dir_all(&top)?;
        Ok(Self { top, placed, holds: None, alarm: None, home })
    }

    pub fn top(&self) -> &Path {
        &self.top
    }

    /// Makes it hold just these contents. Says whether it does: the author may have saved a file since it was read.
    pub(super) fn fill(&mut self, contents: &Contents) -> io::Result<bool> {
        let mut is_exact = true;
        if self.holds != Some(contents.hash) {
            let wanted = || contents.workspace.contents.iter().zip(&contents.digests);
            let mut unwanted = std::mem::take(&mut self.placed);
            let mut missing = Vec::new();
            for (copied, digest) in wanted() {
                match unwanted.remove_entry(&copied.place) {
                    Some((place, placed)) if placed.is_copy_of(copied, *digest) => {
                        _ = self.placed.insert(place, placed)
                    }
                    other => {
                        unwanted.extend(other);
                        missing.push((copied, *digest));
                    }
                }
            }
            for place in unwanted.keys().filter(|place| !place.as_os_str().is_empty()) {
                self.remove(place)?;
            }
            for (copied, digest) in missing {
                is_exact &= self.place(copied, digest)?;
            }
            self.holds = is_exact.then_some(contents.hash);
        }
        if self.placed.len() >= ENTRIES_WORTH_AN_ALARM && !self.is_untouched() {
            let folders = self.placed.iter().filter(|(_, placed)| placed.kind == EntryKind::Folder);
            let alarm = self.alarm.take().or_else(Alarm::new);
            self.alarm = alarm.and_then(|alarm| alarm.set(folders.map(|(place, _)| self.top.join(place))));
        } else if !self.is_untouched() {
            self.alarm = None;
        }
        Ok(is_exact)
    }

    fn is_untouched(&self) -> bool {
        self.alarm.as_ref().is_some_and(Alarm::is_quiet)
    }

    /// Says whether the source was still as it was listed.
    fn place(&mut self, Copied { place, source, kind }: &Copied, digest: Digest) -> io::Result<bool> {
        let path = self.top.join(place);
        let mut placed = Placed { kind: kind.clone(), digest, is_settled: true };
        let mut is_as_listed = true;
        match kind {
            EntryKind::Folder => fs::create_dir_all(&path)?,
            EntryKind::Link(target) => make_link(target, &path)?,
            EntryKind::File(listed) => {
                placed.is_settled = stamp::is_settled(listed);
                let copy = || copy_file(source, &path);
                if listed.is_executable { while_none_starts(copy) } else { copy() }?;
                is_as_listed = stamp::of_file(source).as_ref() == Some(listed);
                placed.is_settled &= is_as_listed;
                placed.digest = if is_as_listed { digest } else { 0 };
                placed.kind = EntryKind::File(stamp::of(&path.metadata()?));
            }
        }
        self.placed.insert(place.clone(), placed);
        if let Home::Kept { has_news, .. } = &mut self.home {
            *has_news = true;
        }
        Ok(is_as_listed)
    }

    /// Removes whatever isn't as it was placed, and gives the places of the files that were written.
    pub(super) fn undo_changes(&mut self) -> io::Result<Vec<PathBuf>> {
        let mut written = Vec::new();
        if self.is_untouched() {
            return Ok(written);
        }
        let (mut before, mut changed) = (std::mem::take(&mut self.placed), Vec::new());
        for entry in WalkDir::new(&self.top).follow_root_links(false) {
            let entry = entry?;
            let place = entry.path().strip_prefix(&self.top).map_err(io::Error::other)?;
            let kind = match entry.file_type() {
                kind if kind.is_dir() => EntryKind::Folder,
                kind if kind.is_symlink() => EntryKind::Link(entry.path().read_link()?),
                // Not the entry's own metadata, which on Windows can be older than the file.
                _ => EntryKind::File(stamp::of(&entry.path().symlink_metadata()?)),
            };
            let is_as_placed = before.get(place).is_some_and(|placed| placed.kind == kind);
            if is_as_placed && before[place].is_settled {
                self.placed.extend(before.remove_entry(place));
            } else if entry.depth() > 0 || kind != EntryKind::Folder {
                changed.push(place.to_owned());
                written.extend((!is_as_placed && kind != EntryKind::Folder).then(|| place.to_owned()));
            }
        }
        for place in &changed {
            self.remove(place)?;
        }
        if !before.is_empty() {
            self.holds = None;
        }
        written.sort();
        Ok(written)
    }

    /// A link is itself removed. What is already gone is no fault.
    fn remove(&self, place: &Path) -> io::Result<()> {
        let path = under(&self.top, place);
        let Ok(metadata) = path.symlink_metadata() else { return Ok(()) };
        // `remove_dir_all` also takes a link to a folder, which on Windows `remove_file` doesn't.
        if metadata.is_dir() || metadata.is_symlink() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
    }
}

impl Placed {
    fn is_copy_of(&self, copied: &Copied, digest: Digest) -> bool {
        match (&self.kind, &copied.kind) {
            (EntryKind::File(own), EntryKind::File(other)) => {
                self.digest == digest && own.is_executable == other.is_executable
            }
            (own, other) => own == other,
        }
    }
}

impl Drop for PrivateCopy {
    fn drop(&mut self) {
        if let Home::Kept { notes, has_news: true, .. } = &self.home {
            notes::write(notes, &self.placed);
        }
    }
}

/// Never a link to the source, hard or soft, through which a program could write to it. Where the disk can, `fs::copy`
/// shares the blocks until one side writes. The date is kept for `make` and for Python's compiled files.
fn copy_file(source: &Path, copy: &Path) -> io::Result<()> {
    fs::copy(source, copy)?;
    // Windows has kept the date already.
    if cfg!(unix) {
        File::open(copy)?.set_modified(source.metadata()?.modified()?)?;
    }
    Ok(())
}

#[cfg(unix)]
fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// No link is listed there.
#[cfg(not(unix))]
fn make_link(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
