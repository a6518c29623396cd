//! Where the files of a lesson's programs go, and which come from other folders.

use std::rc::Rc;

use super::blocks::extension;
use super::earlier::Earlier;
use super::params;
use super::program_file::{Param, ProgramFile};
use super::programs::{Program, Programs};
use super::values::Values;
use crate::course::layout::EXPERIMENTS;
use crate::maps::{HashMap, HashSet};

/// An empty file, so that git keeps the folder of a program that has no files of its own.
const PLACEHOLDER: &str = ".gitkeep";

pub struct ProgramFiles {
    /// The first are those of [`Programs::files`], in their order.
    pub own: Vec<ProgramFile>,
    /// From earlier lessons' folders.
    pub borrowed: Vec<Rc<ProgramFile>>,
    /// Those of the files that are kept or borrowed.
    pub params: Vec<Param>,
    /// That of the first version.
    folder: String,
}

impl ProgramFiles {
    pub fn new(name: &str, programs: &Programs, earlier: &Earlier<'_>, values: &mut Values) -> Self {
        let shared = || programs.programs.iter().flat_map(|own| own.shared_files.iter().map(move |file| (own, file)));
        let mut names = programs.files.iter().map(|file| &file.name).chain(shared().map(|(_, file)| &file.name));
        // Under `experiments/`, a `.toml` file would be taken for an experiment.
        let top = if names.any(|name| extension(name) == "toml") { "programs" } else { EXPERIMENTS };
        let mut files =
            Self { own: Vec::new(), borrowed: Vec::new(), params: Vec::new(), folder: format!("{top}/{name}") };

        let mut copies = Vec::new();
        for (program, file) in shared() {
            if !files.borrow(file, earlier, values) {
                copies.push((program.version, file));
            }
        }
        let mut known = HashMap::default();
        for file in &programs.files {
            let mut own = files.new_file(&file.name, &file.text, file.version);
            (own.shown, own.is_for_readers) = (file.shown.clone(), file.shown.is_some());
            if own.is_for_readers {
                params::extract(&mut own, &mut known, &mut values.names);
            }
            files.own.push(own);
        }
        for (version, file) in copies {
            if !files.own.iter().any(|own| own.version == version && own.name == file.name) {
                let mut own = ProgramFile { is_for_readers: true, ..files.new_file(&file.name, &file.text, version) };
                params::extract(&mut own, &mut known, &mut values.names);
                files.own.push(own);
            }
        }
        if files.own.iter().all(|file| file.version > 0) {
            files.own.push(files.new_file(PLACEHOLDER, "", 0));
        }
        files.keep_for(programs.programs.iter());
        files
    }

    fn new_file(&self, name: &str, text: &str, version: usize) -> ProgramFile {
        let path = format!("{}/{name}", self.folder(version));
        ProgramFile { name: name.to_owned(), path, text: text.to_owned(), version, ..ProgramFile::default() }
    }

    /// Uses an earlier lesson's file where it is, and says whether that was possible. It isn't if that lesson didn't
    /// keep the file, or if the name of one of its params is taken here.
    fn borrow(&mut self, file: &Rc<ProgramFile>, earlier: &Earlier<'_>, values: &mut Values) -> bool {
        let Some(lender) = file.lesson else { return false };
        if self.borrowed.iter().any(|known| Rc::ptr_eq(known, file)) {
            return true;
        }
        let mut params = Vec::new();
        for param in &file.params {
            let from = Some(param.from.unwrap_or(lender));
            let is_known = self.params.iter().any(|own| own.given.name == param.given.name && own.from == from);
            if !is_known && !values.names.take_exactly(&param.given.name) {
                return false;
            }
            params.extend((!is_known).then(|| Param { from, ..param.clone() }));
        }
        for mut param in params {
            let lesson = param.from.unwrap_or(lender);
            param.value =
                super::values::toml_text(&format!("= {}.{}", values.alias(lesson, earlier), param.given.name));
            self.params.push(param);
        }
        self.borrowed.push(Rc::clone(file));
        true
    }

    /// Keeps the files that these programs see, and their params.
    pub fn keep_for<'a>(&mut self, programs: impl Iterator<Item = &'a Program>) {
        let (mut versions, mut older) = (HashSet::default(), HashSet::default());
        for program in programs {
            versions.insert(program.version);
            older.extend(program.older_files.iter().copied());
        }
        self.params.retain(|param| param.from.is_some());
        let mut names = HashSet::default();
        for (index, file) in self.own.iter_mut().enumerate() {
            file.is_kept = versions.contains(&file.version) || older.contains(&index);
            let new = file.params.iter().filter(|param| file.is_kept && names.insert(param.given.name.clone()));
            self.params.extend(new.cloned());
        }
    }

    pub fn kept(&self) -> impl Iterator<Item = &ProgramFile> {
        self.own.iter().filter(|file| file.is_kept)
    }

    /// From the project's folder.
    pub fn folder(&self, version: usize) -> String {
        if version == 0 { self.folder.clone() } else { format!("{}/version-{}", self.folder, version + 1) }
    }

    /// The files that a program gets from other folders.
    pub fn borrowed_by<'a>(&'a self, program: &'a Program) -> impl Iterator<Item = &'a ProgramFile> {
        let is_borrowed = |file: &&Rc<ProgramFile>| self.borrowed.iter().any(|known| Rc::ptr_eq(known, file));
        let shared = program.shared_files.iter().filter(is_borrowed).map(|file| &**file);
        program.older_files.iter().map(|index| &self.own[*index]).chain(shared)
    }
}
