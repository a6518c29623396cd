//! Writes the adopted lessons. What an earlier `adopt` wrote is replaced, as long as nobody has edited it; nothing
//! else is ever overwritten.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::adopted::Adopted;
use crate::authoring::scaffold::NewFiles;
use crate::course::layout::{STORE, template_of};
use crate::course::locks;
use crate::diagnostic::{Problem, native};
use crate::host::atomic;
use crate::machine::starts_here;
use crate::maps::HashSet;
use crate::project::Project;

/// What `adopt` wrote for one lesson.
#[derive(Default, Serialize, Deserialize)]
struct Receipt {
    /// The hash of each file. Pictures are left out, since other lessons may show them too.
    files: BTreeMap<String, String>,
    /// The lessons that were given its files or its numbers.
    used_by: BTreeSet<String>,
}

impl Receipt {
    fn path(project: &Project, name: &str) -> PathBuf {
        project.root().join(STORE).join(format!("adopted-{}.json", &hash(name.as_bytes())[..16]))
    }

    fn read(project: &Project, name: &str) -> Option<Self> {
        let receipt: Self = serde_json::from_slice(&std::fs::read(Self::path(project, name)).ok()?).ok()?;
        // It could have come with someone else's project.
        let is_inside = |file: &String| starts_here(Path::new(file)) && !file.contains("..");
        receipt.files.keys().all(is_inside).then_some(receipt)
    }

    fn edited_file(&self, root: &Path) -> Option<&String> {
        let is_edited = |file: &String| std::fs::read(root.join(file)).is_ok_and(|now| hash(&now) != self.files[file]);
        self.files.keys().find(|file| is_edited(file))
    }

    /// The files of a lesson that may be replaced. `build` keeps the lock, so no change of that is the author's.
    fn replaceable(project: &Project, name: &str) -> Vec<String> {
        let receipt = Self::read(project, name).filter(|receipt| receipt.edited_file(project.root()).is_none());
        receipt.into_iter().flat_map(|receipt| receipt.files.into_keys().chain([lock_of(name)])).collect()
    }
}

fn hash(contents: &[u8]) -> String {
    blake3::hash(contents).to_hex().to_string()
}

fn lock_of(name: &str) -> String {
    crate::course::layout::portable(&locks::path_of(Path::new(&template_of(name))))
}

/// `together` are the lessons that are adopted with it.
pub fn check_is_free(project: &Project, name: &str, together: &HashSet<String>) -> Result<(), Problem> {
    let exists = |name: &str| project.root().join(template_of(name)).symlink_metadata().is_ok();
    if !exists(name) {
        return Ok(());
    }
    let (template, hint) =
        (native(template_of(name)), "give the lesson another name with `--name`, or move its files away");
    let Some(receipt) = Receipt::read(project, name) else {
        return Err(Problem::new(format!("{template} already exists")).hint(hint));
    };
    if let Some(edited) = receipt.edited_file(project.root()).map(native) {
        let problem = format!("{template} already exists, and {edited} has been edited since it was adopted");
        return Err(Problem::new(problem).hint(hint));
    }
    match receipt.used_by.iter().find(|user| !together.contains(*user) && exists(user)) {
        Some(user) => Err(Problem::new(format!("{template} already exists, and the lesson `{user}` builds on it"))
            .hint("adopt them again together")),
        None => Ok(()),
    }
}

/// Whether the file is in the way of this lesson.
pub fn is_taken(project: &Project, name: &str, file: &str) -> bool {
    project.root().join(file).symlink_metadata().is_ok()
        && !Receipt::replaceable(project, name).iter().any(|own| own == file)
}

/// Gives the files' paths from the project's folder.
pub fn write(project: &Project, lessons: &[Adopted<'_>]) -> Result<Vec<String>, Problem> {
    let (mut files, mut receipts) = (NewFiles::default(), Vec::new());
    for lesson in lessons {
        let name = &lesson.report.name;
        let mut receipt = Receipt { used_by: lesson.used_by.clone(), ..Receipt::default() };
        for (file, bytes) in &lesson.attachments {
            files.add(file.clone(), bytes.clone());
        }
        if let Some(lock) = &lesson.lock {
            files.add(lock_of(name), lock.clone());
        }
        for (file, text) in lesson.sources() {
            receipt.files.insert(file.clone(), hash(text.as_bytes()));
            files.add(file, text);
        }
        receipts.push((Receipt::path(project, name), receipt));
    }

    let old_files = lessons.iter().flat_map(|lesson| Receipt::replaceable(project, &lesson.report.name));
    let mut removed = Vec::new();
    for path in old_files.map(|file| project.root().join(file)) {
        if let Ok(contents) = std::fs::read(&path)
            && std::fs::remove_file(&path).is_ok()
        {
            removed.push((path, contents));
        }
    }
    let created = files.create(project.root());
    if created.is_err() {
        // What stopped the writing is the fault to report.
        removed.iter().for_each(|(path, contents)| std::fs::write(path, contents).unwrap_or_default());
    } else if !receipts.is_empty() && project.lock().is_ok() {
        for (path, receipt) in receipts {
            // Without its receipt, a lesson is only kept from being adopted again.
            let text = serde_json::to_vec(&receipt).unwrap_or_default();
            atomic::replace(&path, |file| file.write_all(&text)).unwrap_or_default();
        }
    }
    created
}
