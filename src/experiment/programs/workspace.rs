//! Works out what a program's private copy holds: its folder, its `inputs`, and what its command line names.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value as Json};

use super::needs::{Needs, is_script};
use super::sources::{self, SourceTemplate};
use crate::diagnostic::{Diagnostic, Problem};
use crate::experiment::Experiment;
use crate::machine::{EntryKind, Subtree, TreeEntry, has_extension, is_packages_folder, simplified, starts_here};
use crate::maps::IndexSet;

/// All that a run can see. A *place* is a path from the top of the copy.
#[derive(Debug)]
pub struct Workspace {
    /// The real folder that the top of the copy stands for. It is the project's, unless a path leads out of that.
    pub top: PathBuf,
    /// The place where the program starts.
    pub start: PathBuf,
    /// Each folder comes before what it holds.
    pub contents: Vec<Copied>,
    /// The file or folder that most of the contents come from. Workspaces that share it can share copies.
    pub largest_part: PathBuf,
    templates: Vec<Template>,
    /// Files that are named by whole paths. The program reads them where they are, so they only go into the key.
    pub read_in_place: Vec<PathBuf>,
}

#[derive(Debug)]
pub struct Copied {
    pub place: PathBuf,
    pub source: PathBuf,
    pub kind: EntryKind,
}

/// An `.hbs` file among the contents.
#[derive(Debug)]
struct Template {
    /// Of the file that it gives.
    place: PathBuf,
    parsed: Result<SourceTemplate, Diagnostic>,
    /// Whether a command line names that file.
    is_named: bool,
}

/// The files that the templates give at one point.
#[derive(Default)]
pub struct Rendered<'a> {
    /// Their places and texts.
    pub files: Vec<(&'a Path, String)>,
    /// Of templates that no command line names. Such a one may be another experiment's, or one that the program
    /// renders itself, so these faults are told only if the run fails.
    pub faults: Vec<Diagnostic>,
}

/// A fault in the settings of one of the programs.
pub(super) struct Fault {
    /// Its place among them.
    pub program: usize,
    pub problem: Problem,
    /// The path that it is about, as typed.
    pub typed: String,
}

impl Workspace {
    /// For programs that share a copy. There is one at least, and all start in the same folder.
    pub(super) fn new(experiment: &Experiment, programs: &[Needs]) -> Result<Self, Fault> {
        let folder = experiment.folder.join(&programs[0].folder);
        let mut gatherer = Gatherer {
            experiment,
            start: simplified(&folder),
            folder,
            found: BTreeMap::new(),
            largest_part: (0, PathBuf::new()),
            read_in_place: IndexSet::default(),
        };
        let fault = |program, problem, typed: &Path| Fault { program, problem, typed: typed.display().to_string() };
        gatherer.add_own_folder().map_err(|problem| fault(0, problem, &programs[0].folder))?;
        for (index, program) in programs.iter().enumerate() {
            let is_made_earlier = |input| programs[..index].iter().any(|earlier| earlier.outputs.contains(input));
            for input in program.inputs.iter().filter(|input| !is_made_earlier(input)) {
                gatherer.add_input(input).map_err(|problem| fault(index, problem, input))?;
            }
            for (name, source) in &program.borrows {
                gatherer.add_borrowed(name, source).map_err(|problem| fault(index, problem, source))?;
            }
            for output in &program.outputs {
                gatherer.add_folder_of(output).map_err(|problem| fault(index, problem, output))?;
            }
        }
        for program in programs {
            program.named_paths().for_each(|path| gatherer.add_named(path, program));
        }
        gatherer.add_node_packages();
        Ok(gatherer.finish(programs))
    }

    pub fn render(&self, params: &Map<String, Json>) -> Result<Rendered<'_>, Diagnostic> {
        let mut rendered = Rendered::default();
        for Template { place, parsed, is_named } in &self.templates {
            match parsed.as_ref().map_err(Diagnostic::clone).and_then(|template| template.render(params)) {
                Ok(text) => rendered.files.push((place, text)),
                Err(fault) if *is_named => return Err(fault),
                Err(fault) => rendered.faults.push(fault),
            }
        }
        Ok(rendered)
    }

    /// The place of a file that the settings name.
    pub fn place_of(&self, typed: &Path) -> PathBuf {
        simplified(&self.start.join(typed))
    }
}

struct Gatherer<'a> {
    experiment: &'a Experiment,
    /// Where the program starts, as the disk should be asked for it.
    folder: PathBuf,
    /// The same, simplified, as are the paths by which `found` goes.
    start: PathBuf,
    /// Each with its source.
    found: BTreeMap<PathBuf, (PathBuf, EntryKind)>,
    /// With its weight.
    largest_part: (u64, PathBuf),
    read_in_place: IndexSet<PathBuf>,
}

impl Gatherer<'_> {
    fn add_own_folder(&mut self) -> Result<(), Problem> {
        let unreadable = |reason: String| {
            Problem::new(format!("cannot copy the program's folder: {reason}"))
                .hint("`folder` names a folder, by its path from the experiment's")
        };
        self.add(Path::new(""), true).map_err(|error| unreadable(error.to_string()))?;
        match self.found.get(&self.start) {
            Some((_, EntryKind::Folder)) => Ok(()),
            _ => Err(unreadable("this is a file".to_owned())),
        }
    }

    fn add_input(&mut self, input: &Path) -> Result<(), Problem> {
        let added = self.add(input, true).or_else(|error| self.add(&sources::template_of(input), true).or(Err(error)));
        added.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Problem::new(format!("there is no file `{}`", input.display()))
                .hint("give the path of a file or a folder, from the folder where the program starts"),
            _ => Problem::new(format!("cannot read `{}`: {error}", input.display())),
        })
    }

    /// Puts a file from elsewhere, or its template, into the program's own folder.
    fn add_borrowed(&mut self, name: &Path, source: &Path) -> Result<(), Problem> {
        let mut place = simplified(&self.start.join(name));
        if !place.starts_with(&self.start) || place == self.start {
            let problem = Problem::new(format!("`{}` is no file in the program's folder", name.display()));
            return Err(problem.hint("give the name under which the program opens it"));
        }
        let (folder, mut whole) = (&self.experiment.folder, self.folder.join(source));
        let is_own = |file: &Path| folder.has_file(self.folder.join(file));
        if is_own(name) || is_own(&sources::template_of(name)) {
            let problem = Problem::new(format!("the program's folder has a `{}` of its own", name.display()));
            return Err(problem.hint("keep one of the two"));
        }
        if !folder.has_file(&whole) {
            (place, whole) = (sources::template_of(&place), sources::template_of(&whole));
        }
        let subtree = Subtree { root: whole, is_deep: false, left_out: Default::default() };
        let entries = folder.files.walk(&subtree).ok().filter(|_| folder.has_file(&subtree.root));
        let Some(entry) = entries.as_ref().and_then(|entries| entries.first()) else {
            let problem = Problem::new(format!("there is no file `{}`", source.display()));
            return Err(problem.hint("give its path from the folder where the program starts"));
        };
        self.found.insert(place, (subtree.root, entry.kind.clone()));
        Ok(())
    }

    /// So that the program can write there.
    fn add_folder_of(&mut self, output: &Path) -> Result<(), Problem> {
        if !starts_here(output) || output.file_name().is_none() {
            let problem = Problem::new(format!("`{}` is no file in the program's copy", output.display()));
            return Err(problem.hint("give its path from the folder where the program starts"));
        }
        let path = simplified(&self.start.join(output));
        // Within its own folder, a program makes the folders that it needs.
        if let Some(folder) = path.parent().filter(|folder| !folder.starts_with(&self.start)) {
            self.found.entry(folder.to_owned()).or_insert((folder.to_owned(), EntryKind::Folder));
        }
        Ok(())
    }

    /// Most words of a command line are no path, so one that leads nowhere is no fault.
    fn add_named(&mut self, word: &str, program: &Needs) {
        let typed = Path::new(word);
        let path = simplified(&self.start.join(typed));
        if starts_here(typed) {
            if self.found.contains_key(&path) || self.start.starts_with(&path) {
                return;
            }
        } else {
            // A piece of a word may be a log that the command appends to.
            let is_word = program.run.iter().chain(&program.stdin).any(|own| own == word);
            if !(is_word || is_script(typed)) || !self.experiment.folder.has_file(typed) {
                return;
            }
        }
        if self.add(typed, true).is_err() && self.add(&sources::template_of(typed), true).is_err() {
            return;
        }
        if let Some(packages) = self.packages_around(typed) {
            self.add(packages, true).unwrap_or_default();
        } else if let (Some(folder), Some(whole)) = (typed.parent().filter(|_| is_script(typed)), path.parent()) {
            // A script imports what lies beside it. A folder further up, or outside the project, may be a whole disk.
            let is_in_project = whole.starts_with(&self.experiment.neighbours.root);
            let is_deep = !self.start.starts_with(whole) && (starts_here(typed) || is_in_project);
            self.add(folder, is_deep).unwrap_or_default();
        }
    }

    /// The virtual environment or `node_modules` that a relative path leads into, as `../.venv/bin/python` does.
    fn packages_around<'p>(&self, typed: &'p Path) -> Option<&'p Path> {
        let holds_packages = |folder: &&Path| {
            folder.file_name().is_some_and(is_packages_folder)
                || self.experiment.folder.has_file(self.folder.join(folder).join("pyvenv.cfg"))
        };
        typed.ancestors().skip(1).filter(|_| starts_here(typed)).filter(holds_packages).last()
    }

    /// Node looks for these in each folder above a script.
    fn add_node_packages(&mut self) {
        if !self.found.keys().any(|path| is_javascript(path)) {
            return;
        }
        let depth = self.start.strip_prefix(&self.experiment.neighbours.root).map_or(0, |path| path.iter().count());
        let mut above = PathBuf::new();
        for _ in 0..depth {
            above.push("..");
            for name in ["package.json", "node_modules"] {
                self.add(&above.join(name), true).unwrap_or_default();
            }
        }
    }

    /// Adds a file, or a folder with what it holds. `typed` is from the folder where the program starts.
    fn add(&mut self, typed: &Path, is_deep: bool) -> io::Result<()> {
        let Experiment { name, folder, neighbours, .. } = self.experiment;
        let path = simplified(&self.start.join(typed));
        let root = under(&self.folder, typed);
        let subtree = Subtree { root, is_deep, left_out: neighbours.left_out_of(&path, name) };
        let mut weight = 0;
        for TreeEntry { path: within, kind } in folder.files.walk(&subtree)?.iter() {
            let source = under(&subtree.root, within);
            if starts_here(typed) {
                weight += weight_of(kind);
                self.found.insert(under(&path, within), (source, kind.clone()));
            } else if matches!(kind, EntryKind::File(_)) && (is_deep || is_script(within)) {
                self.read_in_place.insert(source);
            }
        }
        if weight > self.largest_part.0 {
            self.largest_part = (weight, path);
        }
        Ok(())
    }

    fn finish(mut self, programs: &[Needs]) -> Workspace {
        let root = &self.experiment.neighbours.root;
        let mut top =
            if self.start.starts_with(root) { root.as_path() } else { self.start.parent().unwrap_or(&self.start) };
        // The paths are in order, so a folder that holds the first and the last holds them all.
        for path in self.found.keys().next().into_iter().chain(self.found.keys().next_back()) {
            top = top.ancestors().find(|folder| path.starts_with(folder)).unwrap_or(top);
        }
        let top = top.to_owned();

        let mut contents: Vec<Copied> = Vec::with_capacity(self.found.len());
        for (path, (source, kind)) in std::mem::take(&mut self.found) {
            let Ok(place) = path.strip_prefix(&top) else { continue };
            let last = contents.last();
            if last.is_some_and(|last| last.kind != EntryKind::Folder && place.starts_with(&last.place)) {
                // It is reached through a link that the copy keeps.
                continue;
            }
            let is_listed = |folder: &Path| last.is_some_and(|last| last.place.starts_with(folder));
            let missing: Vec<&Path> = place.ancestors().skip(1).take_while(|folder| !is_listed(folder)).collect();
            for folder in missing.into_iter().rev() {
                contents.push(Copied { place: folder.to_owned(), source: top.join(folder), kind: EntryKind::Folder });
            }
            contents.push(Copied { place: place.to_owned(), source, kind });
        }
        let mut workspace = Workspace {
            start: self.start.strip_prefix(&top).unwrap_or(Path::new("")).to_owned(),
            top,
            contents,
            largest_part: self.largest_part.1,
            templates: Vec::new(),
            read_in_place: self.read_in_place.into_iter().collect(),
        };
        let named: Vec<PathBuf> =
            programs.iter().flat_map(Needs::named_paths).map(|path| workspace.place_of(Path::new(path))).collect();
        for Copied { place, source, .. } in workspace.contents.iter().filter(|copied| is_template(copied)) {
            let (place, parsed) = (place.with_extension(""), SourceTemplate::read(self.experiment, source));
            workspace.templates.push(Template { is_named: named.contains(&place), place, parsed });
        }
        workspace
    }
}

fn is_template(Copied { place, kind, .. }: &Copied) -> bool {
    has_extension(place, sources::EXTENSION) && *kind != EntryKind::Folder && !place.iter().any(is_packages_folder)
}

/// Also as a template.
fn is_javascript(path: &Path) -> bool {
    ["js", "mjs", "cjs", "ts", "mts"].iter().any(|extension| has_extension(path, extension))
        || (has_extension(path, sources::EXTENSION) && is_javascript(&path.with_extension("")))
}

/// Roughly what it costs to copy, in bytes.
pub fn weight_of(kind: &EntryKind) -> u64 {
    const EACH_ENTRY: u64 = 64 << 10;
    match kind {
        EntryKind::File(stamp) => EACH_ENTRY + stamp.size,
        _ => EACH_ENTRY,
    }
}

/// Unlike `join`, it puts no `/` after a file when `within` is empty.
pub fn under(root: &Path, within: &Path) -> PathBuf {
    if within.as_os_str().is_empty() { root.to_owned() } else { root.join(within) }
}
