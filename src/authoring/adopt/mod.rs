//! `adopt`: turns lessons with typed numbers into experiments and templates.
//!
//! A lesson's code blocks become programs, which are run, and their constants become params. Its numbers are matched
//! with those params and with the output that was pasted, since that is what they were copied from. The rest are
//! explained from those, where one explanation stands out. The new lesson is built on trial, and only written if it
//! gives the old one back.

mod adopted;
mod attachments;
mod binding;
mod blocks;
mod commands;
mod derivations;
mod draft;
mod earlier;
mod evidence;
mod experiment;
mod files;
mod grids;
mod lesson;
mod old_lessons;
mod outputs;
mod params;
mod program_file;
mod programs;
mod reconsidering;
mod running;
mod template;
mod trial;
mod values;
mod wording;
mod writing;

use std::path::PathBuf;

pub use self::binding::Proposal;
use self::earlier::Earlier;
use self::old_lessons::OldLessons;
use crate::diagnostic::Diagnostics;
use crate::project::Project;

pub struct Options<'a> {
    /// In the course's order.
    pub lessons: &'a [PathBuf],
    /// For a single lesson.
    pub name: Option<&'a str>,
    /// An existing experiment, whose numbers are used too.
    pub experiment: Option<&'a str>,
    pub language: Option<&'a str>,
}

/// What `adopt` did.
#[derive(Default)]
pub struct Adoption {
    /// From the project's folder.
    pub files: Vec<String>,
    pub lessons: Vec<LessonReport>,
}

pub struct LessonReport {
    pub name: String,
    pub needs_commands: bool,
    /// Whether the first build gives the old lesson word for word.
    pub keeps_text: bool,
    pub params: Vec<String>,
    pub grids: Vec<String>,
    /// Where a program has a param's number typed inside a text.
    pub notes: Vec<String>,
    /// Those worth telling of, in order.
    pub numbers: Vec<Finding>,
}

/// What became of one typed number.
pub struct Finding {
    /// In the new template.
    pub line: usize,
    pub typed: String,
    /// What took its place, if anything did.
    pub tag: Option<String>,
    pub is_in_doubt: bool,
    /// What else it equals.
    pub others: Vec<String>,
    pub notes: Vec<String>,
    pub proposal: Option<Proposal>,
}

/// A lesson that can't be adopted stops no other. That and all else that is found on the way goes to `diagnostics`.
/// The files of the others are all written, or none.
pub fn adopt(project: &Project, options: &Options<'_>, diagnostics: &mut Diagnostics) -> Result<Adoption, Diagnostics> {
    let old_lessons = OldLessons::read(project, options, diagnostics)?;
    let mut earlier = Earlier::default();
    for old in &old_lessons.lessons {
        let adopted = lesson::adopt(project, old, &old_lessons, options.experiment, &earlier, diagnostics);
        if let Some(adopted) = diagnostics.keep(adopted) {
            earlier.add(adopted);
        }
    }
    let files = writing::write(project, &earlier.lessons)?;
    Ok(Adoption { files, lessons: earlier.lessons.into_iter().map(|adopted| adopted.report).collect() })
}
