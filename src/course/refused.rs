//! Lessons and experiments whose names some system can't hold. They are still read, so they can be run, used and
//! translated, and only their own files aren't written.

use std::collections::BTreeMap;

use super::layout::{self, LESSON_EXTENSION, NamedFiles, SITE_INDEX};
use crate::diagnostic::Problem;
use crate::machine::Folder;
use crate::machine::names::{self, FileNames, Unportable};

const HINT: &str = "rename its template and its experiment; its lock and its translations follow";

/// Why each is refused, by its name. Of twins, the first is not.
pub(super) fn find(root: &Folder, experiments: &NamedFiles, lessons: &NamedFiles) -> BTreeMap<String, Problem> {
    let (mut refused, mut taken) = (BTreeMap::new(), FileNames::default());
    let mut refuse = |name: &String, path, reason: Unportable| {
        refused.insert(name.clone(), reason.problem(&layout::display_name(root, path)).hint(HINT));
    };
    for (name, path) in experiments {
        if let Err(reason) = taken.add(&format!("{name}.toml")) {
            refuse(name, path, reason);
        }
    }
    let mut taken = FileNames::default();
    for (name, path) in lessons {
        if let Err(reason) = check_lesson(name).and_then(|()| taken.add(&format!("{name}{LESSON_EXTENSION}"))) {
            refuse(name, path, reason);
        }
    }
    refused
}

/// On the site, a lesson's name is that of a folder too, and its page lies beside the list of lessons.
pub fn check_lesson(name: &str) -> Result<(), Unportable> {
    names::check(name)?;
    let mut pages = FileNames::default();
    pages.add(&format!("{SITE_INDEX}.html"))?;
    pages.add(&format!("{name}.html"))
}
