//! A built course as the sources of another tool, which builds them with no plugin or theme added.

mod hugo;
mod markdown;
mod mdbook;
mod mkdocs;
mod pages;

use std::collections::BTreeMap;

use super::{Content, File, FileSet};
use crate::course::Course;
use crate::course::layout::TEMPLATES;
use crate::diagnostic::Diagnostics;
use pages::Book;

/// A tool that a course can be exported to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportTool {
    /// One book, with a part for each language.
    MdBook,
    /// One site, with a menu for each language.
    MkDocs,
    /// A multilingual site, with its own small layouts.
    Hugo,
}

/// Everything in the exported folder. `course` is whole, and has no fault.
pub fn files(course: &Course, tool: ExportTool, diagnostics: &mut Diagnostics) -> FileSet {
    let book = Book::new(course, tool, diagnostics);
    let (texts, assets_folder) = match tool {
        ExportTool::MdBook => (mdbook::files(&book), "src"),
        ExportTool::MkDocs => (mkdocs::files(&book), "docs"),
        ExportTool::Hugo => (hugo::files(&book), "static"),
    };
    let assets = book.assets.into_iter().map(|(path, content)| (format!("{assets_folder}/{path}"), content));
    let texts = texts.into_iter().map(|(path, text)| (path, Content::Text(text)));
    assets.chain(texts).map(|(path, content)| (path, File { content, source: TEMPLATES.to_owned() })).collect()
}

/// By path in the exported folder.
type Texts = BTreeMap<String, String>;

fn style_sheet() -> String {
    [include_str!("style.css"), super::site::math::STYLE].concat()
}

/// With its quotes.
fn toml_string(text: &str) -> String {
    toml::Value::from(text).to_string()
}
