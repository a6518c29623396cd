//! What is noted about a large folder's files from one build to the next. A lost or damaged note only costs time.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::host::atomic;
use crate::maps::HashMap;

pub fn read<T: DeserializeOwned>(file: &Path) -> HashMap<PathBuf, T> {
    let parse = || {
        let text = std::fs::read_to_string(file).ok()?;
        let (checksum, body) = text.split_once('\n')?;
        (checksum == blake3::hash(body.as_bytes()).to_string()).then(|| serde_json::from_str(body).ok())?
    };
    parse().unwrap_or_default()
}

pub fn write<T: Serialize>(file: &Path, notes: &HashMap<PathBuf, T>) {
    // JSON can't hold a name that isn't Unicode.
    let notes: HashMap<&str, &T> = notes.iter().filter_map(|(path, note)| Some((path.to_str()?, note))).collect();
    let body = serde_json::to_string(&notes).unwrap_or_default();
    let text = format!("{}\n{body}", blake3::hash(body.as_bytes()));
    atomic::replace(file, |file| file.write_all(text.as_bytes())).unwrap_or_default();
}
