//! The command that runs a lesson's file: the one that the lesson shows, or else the usual one for its language.

use super::blocks::{extension, stem};

/// By extension. `-B` keeps Python from leaving `__pycache__` in the project.
const INTERPRETERS: [(&str, &str); 13] = [
    ("js mjs cjs ts mts", "node"),
    ("py", "python3 -B"),
    ("sh bash", "bash"),
    ("zsh", "zsh"),
    ("rb", "ruby"),
    ("pl", "perl"),
    ("php", "php"),
    ("lua", "lua"),
    ("r", "Rscript"),
    ("jl", "julia"),
    ("go", "go run"),
    ("java", "java"),
    ("awk", "awk -f"),
];
const COMPILERS: [(&str, &str); 3] = [("c", "cc -O2"), ("cc cpp", "c++ -O2"), ("rs", "rustc -O --edition 2021")];
const SHELL_LABELS: [&str; 6] = ["sh", "bash", "zsh", "shell", "console", "shell-session"];

fn for_extension(table: &[(&str, &'static str)], file: &str) -> Option<&'static str> {
    let extension = extension(file);
    table.iter().find(|(known, _)| known.split(' ').any(|known| known == extension)).map(|(_, command)| *command)
}

pub fn is_sql(file: &str) -> bool {
    extension(file) == "sql"
}

pub fn is_runnable(file: &str) -> bool {
    is_sql(file) || for_extension(&INTERPRETERS, file).or_else(|| for_extension(&COMPILERS, file)).is_some()
}

pub fn is_shell_label(language: &str) -> bool {
    SHELL_LABELS.contains(&language)
}

/// `setup` names the SQL files that make the tables which an SQL file reads.
pub fn usual(file: &str, setup: &[&str]) -> Vec<String> {
    if let Some(interpreter) = for_extension(&INTERPRETERS, file) {
        return interpreter.split(' ').chain([file]).map(str::to_owned).collect();
    }
    if let Some(compiler) = for_extension(&COMPILERS, file) {
        let program = stem(file);
        return in_shell(&format!("{compiler} {file} -o {program}.out -lm && ./{program}.out"));
    }
    let reads = setup.iter().chain([&file]).map(|file| format!(".read {file}"));
    ["sqlite3", "-bail", ":memory:"].map(str::to_owned).into_iter().chain(reads).collect()
}

/// Lines as they were typed at a prompt.
pub fn typed(lines: &[&str]) -> Vec<String> {
    let script = lines.join(" && ");
    let needs_shell = script.contains(|c: char| "|&;<>$`*?(){}~#".contains(c));
    match shlex::split(&script) {
        // The file that `adopt` writes is not executable.
        Some(mut words) if !needs_shell && words.first().is_some_and(|first| is_runnable(first)) => {
            let file = words.remove(0);
            [usual(file.trim_start_matches("./"), &[]), words].concat()
        }
        Some(words) if !needs_shell && words.first().is_some_and(|first| !first.contains('=')) => words,
        _ => in_shell(&script),
    }
}

fn in_shell(script: &str) -> Vec<String> {
    ["bash", "-c", script].map(str::to_owned).to_vec()
}

/// Whether a command line names the file, or the program that is compiled from it.
pub fn names(line: &str, file: &str) -> bool {
    let mut words = line.split(|c: char| c.is_whitespace() || "<>|;&\"'=".contains(c));
    words.any(|word| word.trim_start_matches("./") == file || word.strip_prefix("./") == Some(stem(file)))
}

/// Whether a source's lines, other than the comment that names it, load the file.
pub fn loads(source: &str, file: &str) -> bool {
    let name = file.rsplit('/').next().unwrap_or(file);
    loaded_words(source).into_iter().any(|word| word == name || word == stem(file))
}

/// The words that may name a file: those with an extension, and those of a line that imports.
pub fn loaded_words(source: &str) -> Vec<&str> {
    let is_comment = |line: &&str| ["//", "# ", "-- "].iter().any(|mark| line.trim_start().starts_with(mark));
    let mut words = Vec::new();
    for line in source.lines().filter(|line| !is_comment(line)) {
        let split = |joiners: &'static str| line.split(move |c: char| !c.is_alphanumeric() && !joiners.contains(c));
        words.extend(split("._-").filter(|word| word.contains('.')));
        if line.contains("import") || line.contains("require") {
            words.extend(split("_-").filter(|word| !word.is_empty()));
        }
    }
    words
}
