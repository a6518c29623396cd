//! A built course as files: Markdown, a site, or another tool's sources. `host` writes them.

mod callouts;
mod contents;
pub mod export;
pub mod frames;
pub mod markdown;
pub mod marker;
pub mod site;
pub mod spreadsheet;
pub mod terminal;
mod unshown;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::course::links::Attachment;

/// What a folder should hold, by path within it, with `/` between the parts.
pub type FileSet = BTreeMap<String, File>;

#[derive(Clone)]
pub struct File {
    pub content: Content,
    /// What to edit in its place, from the project's folder.
    pub source: String,
}

#[derive(Clone)]
pub enum Content {
    /// A text that ends in a [`marker`], by which it is known again.
    Marked(String),
    /// These are known again by the list that their folder keeps.
    Text(String),
    CopyOf(PathBuf),
    Bytes(Arc<[u8]>),
}

impl From<&Attachment> for Content {
    fn from(attachment: &Attachment) -> Self {
        attachment.written.clone().map_or_else(|| Self::CopyOf(attachment.source.clone()), Self::Bytes)
    }
}

impl File {
    /// `path` is the file's own, within its folder.
    pub fn marked(path: &str, source: &str, text: &str) -> Self {
        Self { content: Content::Marked(marker::mark(text, path, source)), source: source.to_owned() }
    }

    pub fn text(source: &str, text: String) -> Self {
        Self { content: Content::Text(text), source: source.to_owned() }
    }
}
