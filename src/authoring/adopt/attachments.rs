//! The pictures and downloads that lie beside an old lesson, which go beside its template.

use std::path::Path;
use std::sync::Arc;

use crate::course::layout::{self, TEMPLATES, template_of};
use crate::course::links::address::{Address, follow};
use crate::diagnostic::{Diagnostics, Problem, Severity, Source};
use crate::host::{Disk, real_path};
use crate::lesson::front_matter;
use crate::markdown::Tree;

const MAX_MIB: u64 = 100;
/// Links to these lead to other lessons, or would become a part of the project's sources.
const NOT_COPIED: [&str; 5] = ["md", "markdown", "hbs", "po", ""];

/// Only files in or under `folder`, the old lesson's own, are taken. Gives each one's new path and its bytes.
pub fn gather(
    lesson: &Arc<Source>,
    folder: &Path,
    name: &str,
    diagnostics: &mut Diagnostics,
) -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    let Ok(folder) = real_path(folder).map(|folder| Disk::folder(&folder)) else { return files };
    let start = front_matter::body_start(lesson.text());
    for link in Tree::parse(&lesson.text()[start..]).links() {
        let Some(Address { path, .. }) = Address::parse(&link.destination) else { continue };
        if NOT_COPIED.contains(&super::blocks::extension(&path).as_str()) || !folder.has_file(&path) {
            continue;
        }
        let is_beside = real_path(&folder.join(&path)).is_ok_and(|file| layout::is_public(&folder, &file));
        let copy =
            follow(&template_of(name), &path).filter(|copy| is_beside && copy.starts_with(&format!("{TEMPLATES}/")));
        let problem = match copy.map(|copy| (copy, folder.read_bytes(&path, &path, MAX_MIB))) {
            Some((copy, Ok(bytes))) => {
                files.push((copy, bytes));
                continue;
            }
            Some((_, Err(problem))) => problem,
            None => Problem::new(format!("{path} is hidden or outside the lesson's folder, so it is not copied"))
                .hint("copy it into the project, and link to it from the template"),
        };
        let place = lesson.span(start + link.range.start..start + link.range.end);
        diagnostics.push(problem.at(&place).with_severity(Severity::Warning));
    }
    files
}
