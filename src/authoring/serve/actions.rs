//! What a page can ask to be done. `server` has already made sure that the page is one of its own.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::editor;
use super::refusal::Refusal;
use super::snapshot::Snapshot;
use crate::course::locks::LockFile;
use crate::host::Disk;
use crate::project::{Project, locks};

/// An action's address is this and its name.
pub const FOLDER: &str = "_deney/do/";

pub fn perform(project: &Project, snapshot: &Snapshot, action: &str, body: &[u8]) -> Result<Value, Refusal> {
    match action {
        "accept" => accept(project, snapshot, &parse(body)?),
        "open" => editor::open(project, snapshot, &parse(body)?),
        "try" => editor::try_text(snapshot, &parse(body)?),
        "save" => editor::save(project, snapshot, &parse(body)?),
        "translate" => editor::start(project, &parse(body)?),
        _ => Err(Refusal::Malformed(format!("there is no action `{action}`"))),
    }
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(body).map_err(|error| Refusal::Malformed(error.to_string()))
}

#[derive(Deserialize)]
struct Acceptance {
    version: String,
    lesson: String,
    /// Of the held sentence's record.
    id: String,
}

/// It records the numbers that the page shows. An edit that the watcher hasn't seen yet is then held against those.
fn accept(project: &Project, snapshot: &Snapshot, asked: &Acceptance) -> Result<Value, Refusal> {
    let shown = snapshot.shown.get(&asked.lesson).filter(|shown| !shown.is_outdated);
    let (Some(course), Some(shown)) = (&snapshot.course, shown) else { return Err(Refusal::Outdated) };
    let built = &shown.built;
    if asked.version != snapshot.version || !built.verdict.held.iter().any(|held| held.id == asked.id) {
        return Err(Refusal::Outdated);
    }
    let accepted = built.lock_accepting(course, &asked.id).ok_or(Refusal::Outdated)?;

    let _lock = project.lock()?;
    let file = LockFile::read(&Disk::folder(project.root()), &course.sources.lesson_files[&asked.lesson])?;
    let is_as_built = file.text_for(&built.verdict.lock).is_none();
    if !is_as_built || locks::write(project, &file, &accepted)?.is_none() {
        return Err(Refusal::Outdated);
    }
    Ok(json!({}))
}
