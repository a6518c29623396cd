//! Tells the running program from any other, by its code, its compiler and any model that was linked in.

use std::fs::File;
use std::path::PathBuf;
use std::sync::LazyLock;

/// The hash of the program's own file. None if that can't be read.
pub(super) fn of_program() -> Option<blake3::Hash> {
    static VERSION: LazyLock<Option<blake3::Hash>> = LazyLock::new(|| {
        // On Linux this is the program that is running, even after an upgrade has replaced its file.
        let path =
            if cfg!(target_os = "linux") { PathBuf::from("/proc/self/exe") } else { std::env::current_exe().ok()? };
        Some(blake3::Hasher::new().update_reader(File::open(path).ok()?).ok()?.finalize())
    });
    *VERSION
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_version_is_the_hash_of_the_running_program() {
        let program = std::fs::read(std::env::current_exe().unwrap()).unwrap();
        assert_eq!(super::of_program(), Some(blake3::hash(&program)));
    }
}
