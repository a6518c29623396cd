//! The files that `{{listing}}` can show.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value as Json};

use super::needs::{Needs, is_script};
use super::sources::{SourceTemplate, template_of};
use crate::diagnostic::Diagnostic;
use crate::experiment::{Experiment, MAX_FILE_MIB};
use crate::machine::{simplified, starts_here};

impl Experiment {
    /// The path, from the experiment's folder, of a file that a command, a program or `[data]` names, or that lies in
    /// a program's folder. A program's name stands for its script.
    pub fn input_file(&self, name: &str) -> Option<PathBuf> {
        if let Some(program) = self.programs.get(name) {
            let needs = Needs::declared(program);
            let named = needs.named_paths().map(|path| needs.folder.join(path));
            let files: Vec<PathBuf> = named.filter(|path| starts_here(path) && self.has_source(path)).collect();
            return files.iter().find(|file| is_script(file)).or(files.first()).cloned();
        }
        let (typed, programs) = (Path::new(name), self.programs.values().map(|program| &**program));
        let specs = self.all_models().chain(programs).filter(|spec| spec.kind.needs_permission);
        let all_needs: Vec<Needs> = specs.map(Needs::declared).collect();
        for needs in &all_needs {
            let words = needs.run.iter().chain(&needs.stdin).map(Path::new);
            for word in words.chain(needs.inputs.iter().map(PathBuf::as_path)) {
                let path = needs.folder.join(word);
                if word == typed || path == typed {
                    return Some(path);
                }
            }
        }
        let borrowed = all_needs.iter().flat_map(|needs| needs.borrows.values().map(|path| needs.folder.join(path)));
        if borrowed.into_iter().any(|path| simplified(&path) == typed) {
            return Some(name.into());
        }
        if self.data_paths().any(|path| path == name) {
            return Some(name.into());
        }
        all_needs.iter().find_map(|needs| self.in_folder_of(needs, typed))
    }

    pub fn names_input(&self, name: &str) -> bool {
        self.input_file(name).is_some()
    }

    /// The text of such a file, which messages call `name`, as a program gets it with these params.
    pub fn input_text(&self, path: &Path, name: &str, params: &Map<String, Json>) -> Result<String, Diagnostic> {
        if !self.folder.has_file(path) && self.folder.has_file(template_of(path)) {
            return SourceTemplate::read(self, &template_of(path))?.render(params);
        }
        Ok(self.folder.read_text(path, name, MAX_FILE_MIB)?.text().to_owned())
    }

    fn has_source(&self, path: &Path) -> bool {
        self.folder.has_file(path) || self.folder.has_file(template_of(path))
    }

    /// `typed` is from the program's folder or from the experiment's. A hidden file, such as `.env`, must be named.
    fn in_folder_of(&self, needs: &Needs, typed: &Path) -> Option<PathBuf> {
        let folder = simplified(&needs.folder);
        let is_plainly_inside = |path: &PathBuf| {
            path.strip_prefix(&folder).is_ok_and(|within| {
                starts_here(within) && !within.iter().any(|part| part.to_string_lossy().starts_with('.'))
            })
        };
        let candidates = [folder.join(typed), typed.to_owned()].map(|path| simplified(&path));
        candidates.into_iter().filter(is_plainly_inside).find(|path| self.has_source(path) && self.is_own(path))
    }

    /// A link could lead to any file of whoever builds the project.
    fn is_own(&self, path: &Path) -> bool {
        let file = if self.folder.has_file(path) { path.to_owned() } else { template_of(path) };
        let real = self.folder.files.resolve(&self.folder.join(&file));
        let folder = self.folder.files.resolve(&self.folder.path);
        real.ok().zip(folder.ok()).is_some_and(|(real, folder)| real == simplified(&folder.join(file)))
    }
}
