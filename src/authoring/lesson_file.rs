//! Reads a lesson's Markdown file that was named on the command line.

use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{Diagnostics, Problem, Source};
use crate::host::Disk;
use crate::lesson::front_matter::Summary;
use crate::locale::Locale;
use crate::project::Project;

/// A Markdown file, from the current folder or else the project's, and the language that it is written in.
pub(super) fn read_lesson(
    project: &Project,
    lesson: &Path,
    language: Option<&str>,
    limit_mib: u64,
) -> Result<(Arc<Source>, Locale), Diagnostics> {
    let file = lesson.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let source = Disk::folder(Path::new("")).read_text(locate(project, lesson), &file, limit_mib)?;
    let tag = language.map(str::to_owned).or_else(|| Summary::of(source.text()).language).ok_or_else(|| {
        Problem::new(format!("{file} doesn't say which language it is in, which decides how its numbers are read"))
            .hint("pass its code, as in `--lang en`, or give `language` in its front matter")
    })?;
    Ok((source, Locale::new(&tag)?))
}

pub(super) fn locate(project: &Project, lesson: &Path) -> std::path::PathBuf {
    if lesson.exists() { lesson.to_owned() } else { project.root().join(lesson) }
}
