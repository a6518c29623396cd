//! The settings of a program or a command that say which files and variables it needs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value as Json};

use crate::experiment::ModelSpec;
use crate::machine::has_extension;

const SCRIPT_EXTENSIONS: [&str; 23] = [
    "js", "mjs", "cjs", "ts", "mts", "py", "sh", "bash", "rb", "lua", "pl", "pm", "php", "r", "jl", "sql", "awk", "c",
    "cc", "cpp", "go", "java", "rs",
];

/// `folder` is from the experiment's folder, and the other paths are from there.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default)]
pub struct Needs {
    pub run: Vec<String>,
    pub folder: PathBuf,
    pub inputs: Vec<PathBuf>,
    pub borrows: BTreeMap<PathBuf, PathBuf>,
    pub stdin: Option<String>,
    pub outputs: Vec<PathBuf>,
    pub env: Vec<String>,
}

impl Needs {
    /// The fields have been checked against the model's declaration.
    pub fn of(fields: &Map<String, Json>) -> Self {
        Self::deserialize(fields).unwrap_or_default()
    }

    /// As the file declares them, whatever a grid sets.
    pub fn declared(spec: &ModelSpec) -> Self {
        let constants =
            spec.fields.iter().filter_map(|(name, field)| Some((name.clone(), field.constant()?.to_json())));
        Self::of(&constants.collect())
    }

    /// Whatever on its command line may be a path: each word, and each piece of one, as in `sh -c "cc m.c && ./m"`.
    pub fn named_paths(&self) -> impl Iterator<Item = &str> {
        let words = self.run.iter().chain(&self.stdin).map(String::as_str);
        let pieces = self.run.iter().flat_map(|word| word.split(|letter| !can_be_in_path(letter)));
        words.chain(pieces).filter(|path| !path.is_empty())
    }
}

fn can_be_in_path(letter: char) -> bool {
    letter.is_alphanumeric() || "._-/".contains(letter) || letter == std::path::MAIN_SEPARATOR
}

pub(super) fn is_script(path: &Path) -> bool {
    SCRIPT_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}
