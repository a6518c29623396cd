//! The new experiment file, and where its programs' files go.

use super::blocks::extension;
use super::programs::{Program, Programs};
use super::values::toml_text;
use crate::course::layout::EXPERIMENTS;
use crate::statements::toml_key;

/// The name under which the new experiment uses an existing one.
pub const ALIAS: &str = "base";
/// A lesson may show a server, which never ends.
const TIMEOUT_S: u32 = 60;

/// The folders of a lesson's programs.
pub struct Folders<'a> {
    name: &'a str,
    /// Under `experiments/`, a `.toml` file would be taken for an experiment.
    is_apart: bool,
}

impl<'a> Folders<'a> {
    pub fn new(name: &'a str, programs: &Programs) -> Self {
        Self { name, is_apart: programs.versions.iter().flatten().any(|file| extension(&file.name) == "toml") }
    }

    fn versioned(&self, version: usize) -> String {
        if version == 0 { self.name.to_owned() } else { format!("{}/version-{}", self.name, version + 1) }
    }

    pub fn in_project(&self, version: usize) -> String {
        format!("{}/{}", if self.is_apart { "programs" } else { EXPERIMENTS }, self.versioned(version))
    }

    /// From the folder of the experiment file.
    pub fn in_experiment(&self, version: usize) -> String {
        if self.is_apart {
            return "../".repeat(self.name.split('/').count()) + &self.in_project(version);
        }
        self.versioned(version)[self.name.rfind('/').map_or(0, |slash| slash + 1)..].to_owned()
    }
}

pub fn program_section(program: &Program, programs: &Programs, folders: &Folders<'_>) -> String {
    let list = |texts: Vec<&String>| texts.into_iter().map(|text| toml_text(text)).collect::<Vec<_>>().join(", ");
    let files = programs.versions[program.version].iter().map(|file| &file.name);
    let inputs: Vec<&String> = files.filter(|file| !program.run.contains(file)).collect();
    let mut section = format!("[programs.{}]\n", toml_key(&program.name));
    section += &format!("folder = {}\n", toml_text(&folders.in_experiment(program.version)));
    section += &format!("run = [{}]\n", list(program.run.iter().collect()));
    if !inputs.is_empty() {
        section += &format!("inputs = [{}]\n", list(inputs));
    }
    section + &format!("timeout_s = {TIMEOUT_S}\n")
}

/// `proposed` lines become comments.
pub fn text(base: Option<&str>, programs: &[String], values: &[String], proposed: &[String]) -> String {
    let mut sections: Vec<String> = Vec::new();
    sections.extend(base.map(|base| format!("use = {{ {ALIAS} = {} }}\n", toml_text(base))));
    sections.extend_from_slice(programs);
    if !values.is_empty() || !proposed.is_empty() {
        sections.push(values.iter().fold("[values]\n".to_owned(), |section, line| section + line + "\n"));
    }
    if !proposed.is_empty() {
        let heading =
            "# Each of these gives a number that is still typed. If it is what was meant, use it in the lesson.\n";
        sections.push(proposed.iter().fold(heading.to_owned(), |section, line| section + "# " + line + "\n"));
    }
    sections.join("\n")
}
