//! The lessons that are to be adopted: their texts, their new names, and the links between them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::Options;
use super::template::Edit;
use super::writing;
use crate::authoring::lesson_file::{locate, read_lesson};
use crate::authoring::scaffold::check_name;
use crate::course::layout::{SITE_INDEX, portable};
use crate::course::links::address::{Address, follow, relative};
use crate::diagnostic::{Diagnostics, Problem, Source};
use crate::experiment::MAX_FILE_MIB;
use crate::lesson::front_matter;
use crate::locale::Locale;
use crate::machine::{names, simplified};
use crate::maps::{HashMap, HashSet};
use crate::markdown::{Tree, escape};
use crate::project::Project;

/// What a `README.md` is called, since the table of contents has that name.
const FOR_README: &str = "introduction";

pub struct OldLesson {
    pub source: Arc<Source>,
    pub locale: Locale,
    pub name: String,
    /// Its place among several, from 1.
    pub order: Option<usize>,
    pub folder: PathBuf,
    /// Its path from the folder that holds them all.
    file: String,
}

pub struct OldLessons {
    pub lessons: Vec<OldLesson>,
    /// Each one's new name, by its file.
    names: HashMap<String, String>,
}

impl OldLessons {
    /// One that can't be read, or whose name is taken, is reported before any program runs, and left out.
    pub fn read(project: &Project, options: &Options<'_>, diagnostics: &mut Diagnostics) -> Result<Self, Problem> {
        let are_several = options.lessons.len() > 1;
        if are_several && options.name.is_some() {
            return Err(Problem::new("`--name` is for one lesson").hint("several are named after their files"));
        }
        let whole = |lesson: &PathBuf| simplified(&std::path::absolute(locate(project, lesson)).unwrap_or_default());
        let paths: Vec<PathBuf> = options.lessons.iter().map(whole).collect();
        let top = common_folder(&paths);
        let (mut lessons, mut taken) = (Vec::new(), HashSet::default());
        for (index, (typed, path)) in options.lessons.iter().zip(&paths).enumerate() {
            let Some((source, locale)) = diagnostics.keep(read(project, typed, options.language)) else { continue };
            let file = portable(path.strip_prefix(top).unwrap_or(path));
            let name = options.name.map_or_else(|| name_for(&file), |name| name.nfc().collect());
            if diagnostics.keep(check_new(&name, typed, &mut taken)).is_some() {
                let (order, folder) = (are_several.then_some(index + 1), path.parent().unwrap_or(path).to_owned());
                lessons.push(OldLesson { source, locale, name, order, folder, file });
            }
        }
        let names: HashSet<String> = lessons.iter().map(|lesson| lesson.name.clone()).collect();
        lessons.retain(|lesson| diagnostics.keep(writing::check_is_free(project, &lesson.name, &names)).is_some());
        let names = lessons.iter().map(|lesson| (lesson.file.clone(), lesson.name.clone())).collect();
        Ok(Self { lessons, names })
    }

    /// For each link to a lesson whose name is not that of its old file.
    pub fn link_edits(&self, lesson: &OldLesson) -> Vec<Edit> {
        let text = lesson.source.text();
        let start = front_matter::body_start(text);
        let mut edits = Vec::new();
        for link in Tree::parse(&text[start..]).links() {
            let Some(address) = Address::parse(&link.destination).filter(|own| !own.path.is_empty()) else { continue };
            let Some(name) = follow(&lesson.file, &address.path).and_then(|file| self.names.get(&file)) else {
                continue;
            };
            let target = format!("{name}.md");
            if follow(&lesson.name, &address.path).as_ref() != Some(&target) {
                let text = address.with(&escape::path(&relative(&lesson.name, &target)), address.fragment);
                edits.push(Edit { range: start + link.range.start..start + link.range.end, text, keeps_text: false });
            }
        }
        edits
    }
}

fn read(project: &Project, lesson: &Path, language: Option<&str>) -> Result<(Arc<Source>, Locale), Diagnostics> {
    let (source, locale) = read_lesson(project, lesson, language, MAX_FILE_MIB)?;
    if source.text().trim().is_empty() {
        return Err(Problem::new(format!("{} is empty", source.name())).hint("name the lesson's Markdown file").into());
    }
    Ok((source, locale))
}

fn common_folder(files: &[PathBuf]) -> &Path {
    let mut top = files.first().and_then(|file| file.parent()).unwrap_or(Path::new(""));
    for file in files {
        top = top.ancestors().find(|folder| file.starts_with(folder)).unwrap_or(Path::new(""));
    }
    top
}

/// The file's path without its extension, and with a dash for whatever a name can't have.
fn name_for(file: &str) -> String {
    let stem = portable(&Path::new(file).with_extension(""));
    if check_name(&stem).is_ok() {
        return stem;
    }
    if stem.eq_ignore_ascii_case(crate::course::layout::CONTENTS) {
        return FOR_README.to_owned();
    }
    if stem.eq_ignore_ascii_case(SITE_INDEX) {
        return SITE_INDEX.to_owned();
    }
    let dashed = |part: &str| {
        let words = part.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c));
        let dashed = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        if names::is_device(&dashed) { dashed + "-lesson" } else { dashed }
    };
    stem.split('/').map(dashed).collect::<Vec<_>>().join("/")
}

fn check_new(name: &str, file: &Path, taken: &mut HashSet<String>) -> Result<(), Problem> {
    check_name(name)?;
    // Some disks don't tell `A` from `a`.
    if taken.insert(names::folded(name)) {
        return Ok(());
    }
    let problem = Problem::new(format!("{} would be a second lesson called `{name}`", file.display()));
    Err(problem.hint("rename it, or adopt it alone with `--name`"))
}
