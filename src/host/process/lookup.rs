//! What a command's first word starts on this system. An experiment names `python3` or `bash` wherever it was written,
//! and so runs on the others too.

use std::path::{Path, PathBuf};

/// What Windows can start by itself. The standard library looks only for `.exe`, and `npm` is a `.cmd`.
const WINDOWS_EXTENSIONS: [&str; 4] = ["exe", "com", "cmd", "bat"];
const PYTHONS: [&str; 2] = ["python3", "python"];
const SHELLS: [&str; 2] = ["bash", "sh"];

pub(super) struct Found {
    pub program: PathBuf,
    /// One more that it needs, with its value.
    pub variable: Option<(&'static str, String)>,
}

impl Found {
    fn at(program: impl Into<PathBuf>) -> Self {
        Self { program: program.into(), variable: None }
    }
}

/// `folder` is where it will start. A program that isn't found keeps its name, and the system reports that.
pub(super) fn find_program(word: &str, folder: &Path) -> std::io::Result<Found> {
    if Path::new(word).components().count() > 1 {
        // Platforms disagree on where a relative path to the program starts from.
        return Ok(Found::at(std::path::absolute(folder.join(word))?));
    }
    let path: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    if cfg!(windows) {
        return Ok(on_windows(word, &path));
    }
    // macOS and Debian have only `python3`.
    let lacks_python = word == "python" && !path.iter().any(|folder| folder.join(word).is_file());
    Ok(Found::at(if lacks_python { "python3" } else { word }))
}

/// What to do about a program that doesn't start, where this system has advice of its own.
pub(super) fn advice(word: &str) -> Option<&'static str> {
    if !cfg!(windows) {
        None
    } else if SHELLS.contains(&word) {
        Some("install Git for Windows, which brings it")
    } else if word.contains(['/', '\\']) {
        Some("Windows starts only .exe, .cmd and .bat files; for a script, write, say, `run = [\"bash\", \"run.sh\"]`")
    } else {
        None
    }
}

fn on_windows(word: &str, path: &[PathBuf]) -> Found {
    // These hold stand-ins: a `python3` that only advertises the Store, and a `bash` that starts Linux, which has
    // neither our variables nor Windows' programs.
    let has_stand_ins = |folder: &&PathBuf| {
        let name = folder.file_name().unwrap_or_default();
        name.eq_ignore_ascii_case("WindowsApps") || name.eq_ignore_ascii_case("System32")
    };
    let installed: Vec<PathBuf> = path.iter().filter(|folder| !has_stand_ins(folder)).cloned().collect();
    // Python's installer puts only its launcher on the PATH, unless it is asked for more.
    let python = || find(&PYTHONS, &installed).or_else(|| find(&["py"], path)).or_else(|| find(&PYTHONS, path));

    if PYTHONS.contains(&word) {
        return Found::at(python().unwrap_or_else(|| word.into()));
    }
    if !SHELLS.contains(&word) {
        return Found::at(find(&[word], path).unwrap_or_else(|| word.into()));
    }
    let shell = find(&[word], &installed).or_else(|| find(&[word], &folders_of_git(path)));
    // With no shell installed, a bare name would start the stand-in.
    let program = shell.unwrap_or_else(|| Path::new(r"C:\Program Files\Git\bin").join(word));
    Found { program, variable: python().as_deref().map(python3_for_bash) }
}

/// A function, as bash hands one down to its children, so that a script's own `python3` works too.
fn python3_for_bash(python: &Path) -> (&'static str, String) {
    let python = python.to_string_lossy().replace('\\', "/");
    ("BASH_FUNC_python3%%", format!("() {{ {} \"$@\"; }}", shlex::try_quote(&python).unwrap_or_default()))
}

/// Git for Windows puts its `cmd` folder on the PATH, and has its shells in `bin` beside that.
fn folders_of_git(path: &[PathBuf]) -> Vec<PathBuf> {
    let git = find(&["git"], path);
    git.iter().flat_map(|git| git.ancestors().nth(2)).map(|top| top.join("bin")).collect()
}

/// The program that has one of these names, in the first folder that has any.
fn find(names: &[&str], folders: &[PathBuf]) -> Option<PathBuf> {
    for folder in folders.iter().filter(|folder| folder.is_absolute()) {
        for (name, extension) in names.iter().flat_map(|name| WINDOWS_EXTENSIONS.map(|extension| (name, extension))) {
            let file = folder.join(format!("{name}.{extension}"));
            // A Store app's program is a kind of link that can be started, but not followed.
            if file.symlink_metadata().is_ok_and(|metadata| !metadata.is_dir()) {
                return Some(file);
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What `word` starts on a disk with these files, whose folders are on the PATH in that order, but for Git's `bin`.
    fn started(word: &str, files: &[&str]) -> String {
        let disk = tempfile::tempdir().unwrap();
        let mut path = Vec::new();
        for file in files.iter().map(|file| disk.path().join(file)) {
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(&file, "").unwrap();
            path.extend(file.parent().filter(|folder| !folder.ends_with("Git/bin")).map(Path::to_owned));
        }
        let program = on_windows(word, &path).program;
        program.strip_prefix(disk.path()).unwrap_or(&program).to_string_lossy().replace('\\', "/")
    }

    #[test]
    fn python_is_the_one_that_is_installed() {
        let (stand_in, launcher) = ("WindowsApps/python3.exe", "Windows/py.exe");
        for word in PYTHONS {
            assert_eq!(started(word, &[stand_in, launcher, "Python/python.exe"]), "Python/python.exe");
            assert_eq!(started(word, &["venv/python.exe", "msys/python3.exe"]), "venv/python.exe");
            assert_eq!(started(word, &[stand_in, launcher]), launcher);
            assert_eq!(started(word, &[stand_in]), stand_in, "it is real once the Store's Python is installed");
            assert_eq!(started(word, &[]), word);
        }
    }

    #[test]
    fn a_shell_is_that_of_git_and_never_the_one_that_starts_linux() {
        let files = ["system32/bash.exe", "Git/cmd/git.exe", "Git/bin/bash.exe", "Git/bin/sh.exe"];
        assert_eq!([started("bash", &files), started("sh", &files)], files[2..]);
        assert_eq!(started("bash", &[files[0], "msys/bash.exe"]), "msys/bash.exe");
        assert_eq!(started("bash", &files[..1]), "C:/Program Files/Git/bin/bash");
    }

    #[test]
    fn any_other_program_may_be_a_batch_file_or_have_a_dot_in_its_name() {
        assert_eq!(started("npm", &["node/npm", "node/npm.cmd"]), "node/npm.cmd");
        assert_eq!(started("lua5.4", &["lua/lua5.4.exe"]), "lua/lua5.4.exe");
        assert_eq!(started("cmd", &["System32/cmd.exe"]), "System32/cmd.exe");
    }

    #[cfg(unix)]
    #[test]
    fn a_script_gets_that_python_too() {
        let disk = tempfile::Builder::new().prefix("Ada's Python").tempdir().unwrap();
        std::os::unix::fs::symlink("/bin/bash", disk.path().join("bash.exe")).unwrap();
        std::os::unix::fs::symlink("/bin/sh", disk.path().join("python.exe")).unwrap();
        let found = on_windows("bash", &[disk.path().to_owned()]);
        let mut bash = std::process::Command::new(found.program);
        bash.envs(found.variable);
        assert_eq!(bash.args(["-c", "python3 -c 'echo one word' | cat"]).output().unwrap().stdout, b"one word\n");
    }
}
