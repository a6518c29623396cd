//! Tells the running program from any other, by its code, its compiler and any model that was linked in.

use std::fs::File;
use std::io::Seek;
use std::path::PathBuf;
use std::sync::LazyLock;

use object::{Object, ReadCache};

pub(super) fn of_program() -> Option<blake3::Hash> {
    static VERSION: LazyLock<Option<blake3::Hash>> = LazyLock::new(|| {
        // On Linux this is the program that is running, even after an upgrade has replaced its file.
        let path =
            if cfg!(target_os = "linux") { PathBuf::from("/proc/self/exe") } else { std::env::current_exe().ok()? };
        of_file(&File::open(path).ok()?)
    });
    *VERSION
}

/// Not on the pool, whose other threads may be waiting for this.
fn of_file(mut file: &File) -> Option<blake3::Hash> {
    if let Some(id) = build_id(file) {
        return Some(blake3::hash(&id));
    }
    file.rewind().ok()?;
    Some(blake3::Hasher::new().update_reader(file).ok()?.finalize())
}

/// The hash of its contents that most linkers leave in an ELF file. It spares each run reading the whole program.
fn build_id(file: &File) -> Option<Vec<u8>> {
    let contents = ReadCache::new(file);
    Some(object::File::parse(&contents).ok()?.build_id().ok()??.to_vec())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_file_with_no_build_id_is_known_by_all_its_bytes() {
        let contents = "not a program, and long enough to be taken for one".repeat(10);
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(contents.as_bytes()).unwrap();
        assert_eq!(of_file(&file), Some(blake3::hash(contents.as_bytes())));
    }

    #[test]
    #[cfg(unix)]
    fn another_program_has_another_version() {
        let of_path = |path| of_file(&File::open(path).unwrap()).unwrap();
        assert_eq!(of_program(), Some(of_path(std::env::current_exe().unwrap())));
        assert_ne!(of_program(), Some(of_path("/bin/sh".into())));
    }
}
