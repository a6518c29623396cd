//! Brings the lessons' locks up to date. The caller holds the project's lock.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Project, Report};
use crate::course::layout::TEMPLATES;
use crate::course::locks::{LockFile, MAX_LOCK_MIB};
use crate::course::{Built, Course};
use crate::diagnostic::{Problem, native};
use crate::host::{Disk, atomic, is_respelling};
use crate::statements::Lock;

pub fn update(project: &Project, course: &Course, report: &mut Report) {
    atomic::remove_unfinished(&project.root().join(TEMPLATES));
    update_lessons(project, course.built.values().map(|built| &**built), report);
    remove_orphans(project, course, report);
}

/// Records the new sentences of these lessons, also where others are false or held.
pub fn update_lessons<'a>(project: &Project, lessons: impl Iterator<Item = &'a Built>, report: &mut Report) {
    for built in lessons {
        let Some(file) = &built.lock_file else { continue };
        let written = report.diagnostics.keep(write(project, file, &built.verdict.lock));
        report.written.extend(written.flatten());
    }
}

/// A renamed lesson has taken its records over by now, unless some lesson could not be built.
fn remove_orphans(project: &Project, course: &Course, report: &mut Report) {
    let has_lock = |name: &String| course.built.get(name).is_some_and(|built| built.lock_file.is_some());
    if !course.sources.lesson_files.keys().all(has_lock) || report.has_errors() {
        return;
    }
    for path in &course.sources.orphans.paths {
        let mut in_use = course.built.values().flat_map(|built| &built.lock_file).map(|file| &file.path);
        if let Some(own) = in_use.find(|own| is_respelling(path, own)) {
            // Its lesson was renamed only in letter case. If this fails, it is still found under either name.
            std::fs::rename(path, own).unwrap_or_default();
        } else if std::fs::remove_file(path).is_ok() {
            report.removed.push(in_project(project, path));
        }
    }
}

/// Gives its path if it was written. One that has changed since it was read is left for the next build.
pub fn write(project: &Project, file: &LockFile, lock: &Lock) -> Result<Option<PathBuf>, Problem> {
    let Some(text) = file.text_for(lock).filter(|_| file.is_current(&Disk::folder(project.root()))) else {
        return Ok(None);
    };
    let path = in_project(project, &file.path);
    let name = native(&path);
    if text.len() as u64 > MAX_LOCK_MIB << 20 {
        let problem = Problem::new(format!("{name} would grow past the limit of {MAX_LOCK_MIB} MiB"));
        return Err(problem.hint("it is as it was; split the lesson"));
    }
    let written = atomic::replace(&file.path, |new| {
        new.write_all(text.as_bytes())?;
        // The old records can't be made again, so the new file is on the disk before it takes their place.
        if file.stored.is_some() { new.sync_all() } else { Ok(()) }
    });
    written.map_err(|error| {
        Problem::new(format!("cannot update {name}: {error}"))
            .hint("it is as it was, with nothing recorded or accepted; make room or allow writing, and try again")
    })?;
    Ok(Some(path))
}

fn in_project(project: &Project, path: &Path) -> PathBuf {
    path.strip_prefix(project.root()).unwrap_or(path).to_owned()
}
