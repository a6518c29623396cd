//! The files and folders of a project that a program's copy leaves out, so that an edit there reruns nothing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::machine::simplified;

#[derive(Debug, Default)]
pub struct Neighbours {
    /// The project's folder.
    pub root: PathBuf,
    /// For each whole path, the experiments whose copies hold it.
    owners: BTreeMap<PathBuf, Vec<String>>,
}

impl Neighbours {
    /// `own_folders` are those of `deney` itself, such as `output`, from the project's folder.
    pub fn new(root: &Path, own_folders: &[&str]) -> Self {
        let owners = own_folders.iter().map(|folder| (root.join(folder), Vec::new())).collect();
        Self { root: root.to_owned(), owners }
    }

    /// An experiment owns the folder that has its name, if it mentions that, those that its programs start in, and those that its name
    /// goes through, as `store` in `store/crash`. `text` is that of its file.
    pub fn add(&mut self, name: &str, file: &Path, text: &str) {
        let own_name = name.rsplit('/').next().unwrap_or(name);
        let is_used = [format!("{own_name}/"), format!("\"{own_name}\""), format!("'{own_name}'")]
            .iter()
            .any(|path| text.contains(path));
        let mut folders = Vec::from_iter(is_used.then(|| file.with_extension("")));
        folders.extend(file.ancestors().skip(1).take(name.matches('/').count()).map(Path::to_owned));
        let home = file.parent().unwrap_or(Path::new(""));
        let named = program_folders(text).into_iter().map(|folder| simplified(&home.join(folder)));
        folders.extend(named.filter(|folder| !home.starts_with(folder)));
        for folder in folders {
            self.owners.entry(folder).or_default().push(name.to_owned());
        }
        self.owners.entry(file.to_owned()).or_default();
    }

    /// What this experiment's copy of a folder leaves out, from that folder.
    pub(super) fn left_out_of(&self, folder: &Path, experiment: &str) -> Vec<PathBuf> {
        let mut left_out = Vec::new();
        for (path, owners) in self.owners.range(folder.to_owned()..) {
            let Ok(within) = path.strip_prefix(folder) else { break };
            if path != folder && !owners.iter().any(|owner| owner == experiment) {
                left_out.push(within.to_owned());
            }
        }
        left_out
    }
}

/// A fault in the file is reported when that experiment is built.
fn program_folders(text: &str) -> Vec<String> {
    if !text.contains("folder") {
        return Vec::new();
    }
    let file: toml::Table = text.parse().unwrap_or_default();
    let programs = file.get("programs").and_then(toml::Value::as_table).into_iter().flat_map(toml::Table::values);
    programs.filter_map(|program| Some(program.get("folder")?.as_str()?.to_owned())).collect()
}
