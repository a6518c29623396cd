//! The environment variables that a program gets. Any other could change its result without changing its key.

use std::ffi::OsString;

/// Those that it takes to find and start programs. Each line has those of one system or tool.
const FOR_STARTING: [&str; 10] = [
    "PATH HOME USER LOGNAME TMPDIR XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_RUNTIME_DIR",
    "LD_LIBRARY_PATH DYLD_LIBRARY_PATH DYLD_FALLBACK_LIBRARY_PATH SDKROOT DEVELOPER_DIR",
    "SystemRoot SystemDrive windir ComSpec PATHEXT TEMP TMP OS USERNAME USERPROFILE HOMEDRIVE HOMEPATH APPDATA",
    "LOCALAPPDATA ProgramData ProgramFiles ProgramFiles(x86) ProgramW6432 PSModulePath PROCESSOR_ARCHITECTURE",
    "ALLUSERSPROFILE CommonProgramFiles INCLUDE LIB",
    "VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYENV_VERSION",
    "RUSTUP_HOME RUSTUP_TOOLCHAIN CARGO_HOME",
    "JAVA_HOME GOROOT GOPATH DOTNET_ROOT",
    "GEM_HOME GEM_PATH RBENV_ROOT",
    "NVM_DIR VOLTA_HOME ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR",
];

/// Text is UTF-8, and numbers are printed the same on every machine.
const LOCALE: (&str, &str) = if cfg!(target_os = "macos") {
    ("LC_CTYPE", "UTF-8")
} else if cfg!(unix) {
    ("LANG", "C.UTF-8")
} else {
    // Windows has no such variable. Without this one, Python reads and writes in the machine's old code page.
    ("PYTHONUTF8", "1")
};

/// A virtual environment's scripts name its Python by a whole path, and that would leave compiled files in the
/// author's own environment.
const NO_COMPILED_FILES: (&str, &str) = ("PYTHONDONTWRITEBYTECODE", "1");

/// With those that the program's `env` names. Of two with one name, the later counts.
pub(super) fn with_named(named: &[String]) -> impl Iterator<Item = (&str, OsString)> {
    let names = FOR_STARTING.iter().flat_map(|line| line.split(' ')).chain(named.iter().map(String::as_str));
    let fixed = [LOCALE, NO_COMPILED_FILES].into_iter().map(|(name, value)| (name, value.into()));
    fixed.chain(names.filter_map(|name| Some((name, std::env::var_os(name)?))))
}
