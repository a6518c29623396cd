//! `translate`: writes the catalogs that the pipeline has updated.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use super::Project;
use crate::course::languages::{CatalogFile, CatalogFiles};
use crate::course::layout::{self, LOCALES};
use crate::course::translate::{Completeness, Originals, Request, Update};
use crate::diagnostic::{Diagnostics, Problem, Source};
use crate::host::atomic;
use crate::lesson::Phrase;
use crate::locale::Locale;
use crate::machine::Folder;
use crate::publish::site;
use crate::translation::MAX_CATALOG_MIB;

/// How often a catalog is merged anew because someone saved it in the meantime.
pub const MOST_ATTEMPTS: usize = 5;

pub enum Saved {
    Done,
    /// The file is no longer the one that was merged, and is left as it is.
    Overtaken,
}

/// Creates or updates catalogs. With no `locales`, every one that exists.
pub fn translate(
    project: &Project,
    locales: &[Locale],
    request: Request,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Completeness>, Diagnostics> {
    translate_and_amend(project, locales, request, |_| Ok(()), diagnostics)
}

/// `amend` may change each catalog just before it is saved. It is called again if someone else has saved that file.
pub fn translate_and_amend(
    project: &Project,
    locales: &[Locale],
    mut request: Request,
    mut amend: impl FnMut(&mut Update) -> Result<(), Diagnostics> + Send,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Completeness>, Diagnostics> {
    project.install(|| {
        let _lock = project.lock()?;
        let environment = project.environment();
        let root = &environment.root;
        let phrases = [&Phrase::OF_LESSONS[..], Phrase::OF_MODELS, site::PHRASES].concat();
        let originals = Originals::build(&environment, phrases, &mut project.runner(), diagnostics)?;
        let mut all = CatalogFile::all(root, diagnostics)?;
        let mut waiting = chosen(root, &all, locales);
        if waiting.is_empty() && !diagnostics.fails() {
            let problem = Problem::new("there is no catalog yet");
            return Err(problem.hint("name a language, as in `deney translate de`").into());
        }
        originals.check(&mut request, &waiting, &all)?;
        atomic::remove_unfinished(&root.join(LOCALES));

        let mut rows = Vec::new();
        for _ in 0..MOST_ATTEMPTS {
            let updates = originals.update(&std::mem::take(&mut waiting), &all, &request, diagnostics);
            for mut update in updates {
                amend(&mut update)?;
                match diagnostics.keep(save(root, &update)) {
                    Some(Saved::Done) => rows.extend(update.rows),
                    Some(Saved::Overtaken) => waiting.push(update.file),
                    None => {}
                }
            }
            if waiting.is_empty() {
                break;
            }
            all = CatalogFile::all(root, diagnostics)?;
        }
        for file in waiting {
            let problem = Problem::new(format!("{} keeps changing", layout::display_name(root, &file.path)));
            diagnostics.push(problem.hint("it is as it was last saved; try again when nothing else writes to it"));
        }
        Ok(rows)
    })
}

fn chosen(root: &Folder, all: &CatalogFiles, locales: &[Locale]) -> Vec<CatalogFile> {
    let mut files = all.clone();
    if !locales.is_empty() {
        files.retain(|tag, _| locales.iter().any(|locale| locale.tag() == tag));
    }
    for locale in locales {
        let path = root.join(LOCALES).join(format!("{}.po", locale.tag()));
        files.entry(locale.tag().to_owned()).or_insert(CatalogFile { locale: locale.clone(), path });
    }
    files.into_values().collect()
}

fn save(root: &Folder, update: &Update) -> Result<Saved, Problem> {
    let path = &update.file.path;
    let old_text = update.old_text.as_deref().map(Source::text);
    let mut text = update.catalog.to_string();
    if old_text == Some(&text) {
        return Ok(Saved::Done);
    }
    if has_windows_line_ends(path) {
        text = text.replace('\n', "\r\n");
    }
    replace(root, path, old_text, &text)
}

/// Gives a catalog a new text, unless it no longer has `old_text`. The caller holds the project's lock.
pub fn replace(root: &Folder, path: &Path, old_text: Option<&str>, text: &str) -> Result<Saved, Problem> {
    let name = layout::display_name(root, path);
    if text.len() as u64 > MAX_CATALOG_MIB << 20 {
        let problem = Problem::new(format!("{name} would grow past the limit of {MAX_CATALOG_MIB} MiB"));
        return Err(problem.hint("it is as it was; remove its obsolete entries, or split the course"));
    }
    // A shared catalog is updated where it really is.
    let target = if path.is_symlink() { layout::resolve_source(root, path)? } else { path.to_owned() };
    let mut saved = Saved::Done;
    let written = atomic::replace(&target, |file| {
        // Unlike output, a catalog can't be made again, so it is on the disk before it takes the old one's place.
        file.write_all(text.as_bytes())?;
        file.sync_all()?;
        // Editors take no lock, so this is asked at the last moment.
        if !still_holds(&target, old_text)? {
            saved = Saved::Overtaken;
            return Err(io::ErrorKind::Interrupted.into());
        }
        Ok(())
    });
    match (saved, written) {
        (Saved::Done, Err(error)) => Err(Problem::new(format!("cannot update {name}: {error}"))
            .hint("it is as it was; make room or allow writing, and try again")),
        (saved, _) => Ok(saved),
    }
}

fn has_windows_line_ends(path: &Path) -> bool {
    let mut first_line = Vec::new();
    let read = File::open(path).and_then(|file| BufReader::new(file).read_until(b'\n', &mut first_line));
    read.is_ok() && first_line.ends_with(b"\r\n")
}

/// Whether a file has this text or, for none, is still missing.
fn still_holds(path: &Path, text: Option<&str>) -> io::Result<bool> {
    // A large file takes a while to compare, and may be saved meanwhile.
    let stamp = || path.metadata().and_then(|metadata| Ok((metadata.len(), metadata.modified()?))).ok();
    let before = stamp();
    let bytes = match std::fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(text.is_none()),
        read => read?,
    };
    let is_same = |text: &str| text.as_bytes() == bytes || text == Source::normalize(&String::from_utf8_lossy(&bytes));
    Ok(text.is_some_and(is_same) && stamp() == before)
}
