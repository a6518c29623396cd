//! The text that `assets/search.js` searches: one file for each language, loaded when a reader first searches.

use super::html::{data_script, encode_path};
use super::markup::Section;
use crate::text::single_spaced;

pub fn path(language: &str) -> String {
    format!("deney/search/{language}.js")
}

/// One lesson's part of the file.
pub fn entry(page_path: &str, title: &str, sections: &[Section]) -> serde_json::Value {
    let mut rows = Vec::new();
    for section in sections {
        let text = single_spaced(&section.text);
        if section.level > 0 || !text.is_empty() || sections.iter().all(|section| section.level != 1) {
            rows.push([section.id.clone(), section.title.clone(), text]);
        }
    }
    serde_json::json!([encode_path(page_path), title, rows])
}

pub fn file(entries: Vec<serde_json::Value>) -> String {
    data_script(&entries.into())
}
