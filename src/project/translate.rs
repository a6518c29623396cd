//! `translate`: writes the catalogs that the pipeline has updated.

use std::io::Write;
use std::path::Path;

use super::Project;
use crate::course::languages::CatalogFile;
use crate::course::layout::{self, LOCALES};
use crate::course::translate::{Completeness, Originals};
use crate::diagnostic::{Diagnostics, Problem, Source};
use crate::host::atomic;
use crate::locale::Locale;
use crate::machine::{Folder, in_parallel};
use crate::translation::{Catalog, MAX_CATALOG_MIB};

/// Creates or updates catalogs. With no `tags`, every one that exists.
pub fn translate(
    project: &Project,
    tags: &[String],
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Completeness>, Diagnostics> {
    project.install(|| {
        let asked = tags.iter().map(|tag| Locale::new(tag)).collect::<Result<Vec<_>, _>>()?;
        let _lock = project.lock()?;
        let environment = project.environment();
        let root = &environment.root;
        let originals = Originals::build(&environment, &mut project.runner(), diagnostics)?;
        let files = chosen(root, asked, diagnostics)?;
        atomic::remove_unfinished(&root.join(LOCALES));
        let units = originals.units();
        let rows = in_parallel(environment.workers, &files, diagnostics, |file, diagnostics| {
            let exists = file.path.symlink_metadata().is_ok();
            let old = if exists { file.read(root, diagnostics)?.catalog } else { Catalog::default() };
            let (language, rows) = crate::course::translate::update(&file.locale, old, &units);
            diagnostics.keep(save(root, &file.path, &language.catalog.to_string()))?;
            Some(rows)
        });
        Ok(rows.into_iter().flatten().flatten().collect())
    })
}

fn chosen(root: &Folder, asked: Vec<Locale>, diagnostics: &mut Diagnostics) -> Result<Vec<CatalogFile>, Diagnostics> {
    let mut files = CatalogFile::all(root, diagnostics)?;
    if !asked.is_empty() {
        files.retain(|tag, _| asked.iter().any(|locale| locale.tag() == tag));
    }
    for locale in asked {
        let path = root.join(LOCALES).join(format!("{}.po", locale.tag()));
        files.entry(locale.tag().to_owned()).or_insert(CatalogFile { locale, path });
    }
    if files.is_empty() && !diagnostics.fails() {
        return Err(Problem::new("there is no catalog yet").hint("name a language, as in `deney translate de`").into());
    }
    Ok(files.into_values().collect())
}

fn save(root: &Folder, path: &Path, text: &str) -> Result<(), Problem> {
    if std::fs::read_to_string(path).is_ok_and(|old| Source::normalize(&old) == text) {
        return Ok(());
    }
    if text.len() as u64 > MAX_CATALOG_MIB << 20 {
        let problem = Problem::new(format!(
            "{} would grow past the limit of {MAX_CATALOG_MIB} MiB",
            layout::display_name(root, path)
        ));
        return Err(problem.hint("it is as it was; remove its obsolete entries, or split the course"));
    }
    // A shared catalog is updated where it really is.
    let target = if path.is_symlink() { layout::resolve_source(root, path)? } else { path.to_owned() };
    // Unlike output, a catalog can't be made again, so it is on the disk before it takes the old one's place.
    atomic::replace(&target, |file| file.write_all(text.as_bytes()).and_then(|()| file.sync_all())).map_err(|error| {
        Problem::new(format!("cannot update {}: {error}", layout::display_name(root, path)))
            .hint("it is as it was; make room or allow writing, and try again")
    })
}
