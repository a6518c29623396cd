//! Waits for a change in anything that a build reads.
//!
//! It compares the files' metadata, where the system's change events would differ with each way of saving, and miss
//! links, network drives and folders that don't exist yet.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use crate::experiment::MAX_FILE_MIB;
use crate::project::{EXPERIMENTS, LOCALES, Project, TEMPLATES};

const INTERVAL: Duration = Duration::from_millis(50);
const LONGEST_INTERVAL: Duration = Duration::from_millis(250);
/// An editor may take several steps to save, so the files must stay as they are for this long.
const SETTLING: Duration = Duration::from_millis(25);
/// In a large project, the pause grows to this many times as long as a look takes.
const IDLE_FACTOR: u32 = 20;
const SOURCES: [(&str, &str); 3] = [(EXPERIMENTS, ".toml"), (TEMPLATES, ".hbs"), (LOCALES, ".po")];
/// The fields of an experiment that name files. They never hold expressions.
const FILE_FIELDS: [&str; 2] = ["path", "inputs"];

#[derive(PartialEq)]
struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
    /// The inode and its change time, which tell of a rename or a copy that kept the size and the date.
    #[cfg(unix)]
    identity: (u64, i64, i64),
}

/// A file that is missing has no stamp.
type Stamps = BTreeMap<PathBuf, Option<Stamp>>;

fn stamp(path: &Path) -> Option<Stamp> {
    #[cfg(unix)]
    use std::os::unix::fs::MetadataExt;
    let metadata = path.metadata().ok().filter(std::fs::Metadata::is_file)?;
    Some(Stamp {
        size: metadata.len(),
        modified: metadata.modified().ok(),
        #[cfg(unix)]
        identity: (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()),
    })
}

pub(crate) struct Watcher<'a> {
    project: &'a Project,
    /// Traces and command inputs, wherever they are.
    inputs: BTreeSet<PathBuf>,
    seen: Stamps,
}

impl<'a> Watcher<'a> {
    /// Make it before the first build, so that a save during that build counts.
    pub fn new(project: &'a Project) -> Self {
        let mut watcher = Self { project, inputs: BTreeSet::new(), seen: Stamps::new() };
        watcher.settle();
        watcher
    }

    /// Returns once something has changed since it last returned.
    pub fn wait(&mut self) {
        // One look can be held up by a busy machine, so only the quickest says how large the project is.
        let mut quickest = Duration::MAX;
        loop {
            let start = Instant::now();
            if self.look() != self.seen {
                return self.settle();
            }
            quickest = quickest.min(start.elapsed());
            std::thread::sleep((quickest * IDLE_FACTOR).clamp(INTERVAL, LONGEST_INTERVAL));
        }
    }

    fn settle(&mut self) {
        // A file that never stops changing, such as a growing trace, must not hold the build up for ever.
        const MOST_ROUNDS: usize = 40;
        for _ in 0..MOST_ROUNDS {
            self.seen = self.look();
            std::thread::sleep(SETTLING);
            self.inputs = self.named_files();
            if self.look() == self.seen {
                return;
            }
        }
    }

    fn look(&self) -> Stamps {
        // A folder that can't be listed looks empty, and the build that follows says why.
        let sources = SOURCES.iter().flat_map(|(folder, extension)| self.project.find(folder, extension)).flatten();
        let paths = sources.map(|(_, path)| path).chain(self.inputs.iter().cloned());
        paths.map(|path| (path.clone(), stamp(&path))).collect()
    }

    /// Read from the TOML itself, since an experiment whose trace is missing has no plan to ask.
    fn named_files(&self) -> BTreeSet<PathBuf> {
        let mut files = BTreeSet::new();
        for (name, path) in self.project.find(EXPERIMENTS, ".toml").unwrap_or_default() {
            let source = crate::host::Disk::folder(std::path::Path::new("")).read_text(&path, &name, MAX_FILE_MIB).ok();
            if let Some((tree, folder)) =
                source.and_then(|source| toml::from_str(source.text()).ok()).zip(path.parent())
            {
                each_file(&tree, false, &mut |file| files.extend([folder.join(file)]));
            }
        }
        files
    }
}

fn each_file(value: &toml::Value, names_files: bool, visit: &mut impl FnMut(&str)) {
    match value {
        toml::Value::String(text) if names_files => visit(text),
        toml::Value::Array(items) => items.iter().for_each(|item| each_file(item, names_files, visit)),
        toml::Value::Table(table) => {
            table.iter().for_each(|(key, item)| each_file(item, FILE_FIELDS.contains(&key.as_str()), visit));
        }
        _ => {}
    }
}
