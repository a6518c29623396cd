//! The files that decide what a program prints: those in `inputs`, those on its command line, and what its scripts
//! import. Counting a file too many only runs a point again; missing one would keep an old number.

use std::path::{Component, Path, PathBuf};

use serde_json::{Map, Value as Json};

use super::{Experiment, MAX_FILE_MIB, ModelSpec, PROGRAM_KIND};
use crate::diagnostic::{Diagnostic, Problem};
use crate::expr::Value;
use crate::machine::Folder;
use crate::maps::{HashMap, IndexSet};
use crate::sim::AnyModel;

const SCRIPT_EXTENSIONS: [&str; 17] =
    ["js", "mjs", "cjs", "ts", "mts", "py", "sh", "bash", "rb", "lua", "pl", "pm", "php", "r", "jl", "sql", "awk"];
/// One of these stands in each line that imports a file.
const IMPORT_WORDS: [&str; 9] = ["import", "from", "require", "source", "include", "load", "use", ".", ".read"];
/// Of one program. Imports are not followed further.
const MAX_FILES: usize = 1000;

pub(super) struct InputFinder<'a> {
    folder: &'a Folder,
    /// By the folder in which a program starts and the words of its settings, which most points share.
    known: HashMap<(PathBuf, Vec<String>), IndexSet<PathBuf>>,
}

impl<'a> InputFinder<'a> {
    pub fn new(folder: &'a Folder) -> Self {
        Self { folder, known: HashMap::default() }
    }

    /// Whole paths.
    pub fn of(
        &mut self,
        spec: &ModelSpec,
        model: &dyn AnyModel,
        fields: &Map<String, Json>,
    ) -> Result<Vec<PathBuf>, Diagnostic> {
        let start = start_folder(spec);
        let mut inputs: IndexSet<PathBuf> = model.inputs().into_iter().collect();
        if let Some(missing) = inputs.iter().find(|input| !self.folder.has_file(input)) {
            let typed = missing.strip_prefix(&start).unwrap_or(missing).to_string_lossy();
            let problem = Problem::new(format!("there is no file `{}`", missing.display()));
            return Err(problem.hint("give a file's path from the experiment's folder").at(&spec.place_of(&typed)));
        }
        if spec.kind.needs_permission {
            let lists = fields.values().filter_map(Json::as_array).flatten();
            let words: Vec<String> = lists.filter_map(Json::as_str).map(str::to_owned).collect();
            let find = |(start, words): &(PathBuf, Vec<String>)| {
                with_imports(self.folder, start, files_among(self.folder, start, words))
            };
            inputs.extend(self.known.entry((start, words)).or_insert_with_key(find).iter().cloned());
        }
        Ok(inputs.iter().map(|input| self.folder.join(input)).collect())
    }
}

/// Where the program starts, from the experiment's folder.
fn start_folder(spec: &ModelSpec) -> PathBuf {
    let setting = spec.fields.get("folder").filter(|_| spec.kind.declaration.kind == PROGRAM_KIND);
    setting.and_then(|setting| setting.constant()).map(|folder| folder.to_string().into()).unwrap_or_default()
}

fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|extension| SCRIPT_EXTENSIONS.iter().any(|own| extension.eq_ignore_ascii_case(own)))
}

/// Each argument that is a file, and each script inside one, as in `sh -c "python model.py"` or `python -m model`.
fn files_among(folder: &Folder, start: &Path, words: &[String]) -> IndexSet<PathBuf> {
    let mut candidates: Vec<PathBuf> = words.iter().map(|word| start.join(word)).collect();
    let pieces: Vec<&str> = words.iter().flat_map(|word| path_like_pieces(word)).collect();
    candidates.extend(pieces.iter().map(|piece| start.join(piece)).filter(|path| is_script(path)));
    for pair in pieces.windows(2) {
        match pair {
            ["-m", module] => candidates.extend(python_modules(module).map(|file| start.join(file))),
            ["node", script] => candidates.push(start.join(format!("{script}.js"))),
            _ => {}
        }
    }
    candidates.into_iter().filter(|path| folder.has_file(path)).collect()
}

fn path_like_pieces(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && !"._-/".contains(letter)).filter(|piece| !piece.is_empty())
}

fn python_modules(name: &str) -> impl Iterator<Item = String> {
    let parents = "../".repeat((name.len() - name.trim_start_matches('.').len()).saturating_sub(1));
    let path = parents + &name.trim_start_matches('.').replace('.', "/");
    [".py", "/__init__.py", "/__main__.py"].into_iter().map(move |ending| format!("./{path}{ending}"))
}

fn with_imports(folder: &Folder, start: &Path, mut files: IndexSet<PathBuf>) -> IndexSet<PathBuf> {
    let mut next = 0;
    while let Some(file) = files.get_index(next).filter(|_| files.len() < MAX_FILES).cloned() {
        next += 1;
        let Some(extension) = file.extension().filter(|_| is_script(&file)) else { continue };
        let Ok(bytes) = folder.read_bytes(&file, "", MAX_FILE_MIB) else { continue };
        let text = String::from_utf8_lossy(&bytes);
        for name in text.lines().flat_map(|line| imported_names(line, &extension.to_string_lossy())) {
            let places = [file.parent().unwrap_or(start), start];
            files.extend(
                places.map(|place| simplified(&place.join(&name))).into_iter().filter(|path| folder.has_file(path)),
            );
        }
    }
    files
}

/// Every file that this line of a script might import.
fn imported_names(line: &str, extension: &str) -> Vec<String> {
    let pieces: Vec<&str> = path_like_pieces(line).collect();
    let mut names = Vec::new();
    if !pieces.iter().any(|piece| IMPORT_WORDS.contains(piece) || piece.starts_with("require_")) {
        return names;
    }
    for piece in pieces.iter().filter(|piece| !IMPORT_WORDS.contains(piece)) {
        if extension == "py" {
            names.extend(python_modules(piece));
            if let ["from", package, ..] = pieces[..] {
                let dot = if package.ends_with('.') { "" } else { "." };
                names.extend(python_modules(&format!("{package}{dot}{piece}")));
            }
        } else if is_script(Path::new(piece)) || piece.ends_with(".json") {
            // `$(dirname "$0")/lib.sh` leaves a path that only looks absolute.
            names.extend([piece.to_string(), format!("./{piece}")]);
        } else {
            names.extend([format!("./{piece}.{extension}"), format!("./{piece}/index.{extension}")]);
        }
    }
    names
}

/// Without its `.` and `x/..`, so that scripts which import each other don't make ever longer paths.
fn simplified(path: &Path) -> PathBuf {
    let mut simple = PathBuf::new();
    for part in path.components().filter(|part| *part != Component::CurDir) {
        if part == Component::ParentDir && simple.file_name().is_some() {
            simple.pop();
        } else {
            simple.push(part);
        }
    }
    simple
}

/// See [`Experiment::input_file`].
pub(super) fn named_file(experiment: &Experiment, name: &str) -> Option<PathBuf> {
    if let Some(program) = experiment.programs.get(name) {
        let files = files_among(&experiment.folder, &start_folder(program), &words_of(program));
        let mut own = files.iter().filter(|file| file.is_relative());
        return own.clone().find(|file| is_script(file)).or_else(|| own.next()).cloned();
    }
    let programs = experiment.programs.values().map(|program| &**program);
    for spec in experiment.all_models().chain(programs).filter(|spec| spec.kind.needs_permission) {
        for word in words_of(spec) {
            let path = start_folder(spec).join(&word);
            if word == name || path == Path::new(name) {
                return Some(path);
            }
        }
    }
    experiment.data.values().any(|data| data.path == name).then(|| name.into())
}

/// The texts in its fields.
fn words_of(spec: &ModelSpec) -> Vec<String> {
    let values: Vec<Value> = spec.fields.values().filter_map(|setting| setting.constant()).collect();
    let texts = values.iter().flat_map(Value::choices).filter(|value| matches!(value, Value::Text(_)));
    texts.map(Value::to_string).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::MemoryFiles;

    fn inputs(words: &[&str], files: &[(&str, &str)]) -> String {
        let (folder, start) = (MemoryFiles::folder(files), Path::new(""));
        let words: Vec<String> = words.iter().map(|word| word.to_string()).collect();
        let found = with_imports(&folder, start, files_among(&folder, start, &words));
        found.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn imports_are_followed_and_written_files_are_not() {
        let files = [
            ("main.mjs", "import { a } from './lib/a.mjs';\nwriteFileSync('out.txt', a);"),
            ("lib/a.mjs", "export * from '../b.mjs';"),
            ("b.mjs", "import './lib/a.mjs';"),
            ("out.txt", ""),
            ("other.mjs", ""),
        ];
        assert_eq!(inputs(&["node", "main.mjs"], &files), "main.mjs lib/a.mjs b.mjs");
        let files = [
            ("main.py", "import os, util\nfrom pkg import part"),
            ("util.py", ""),
            ("pkg/__init__.py", ""),
            ("pkg/part.py", "from . import more"),
            ("pkg/more.py", ""),
        ];
        let expected = "main.py util.py pkg/__init__.py pkg/part.py pkg/more.py";
        assert_eq!(inputs(&["sh", "-c", "python3 main.py > out.txt"], &files), expected);
    }
}
