//! What a translator has chosen with `--via` and `--lesson`. A catalog remembers it in its header.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, CONTROLS};

use super::po::Catalog;
use crate::diagnostic::{Diagnostics, Problem, Severity};
use crate::locale::Locale;
use crate::text::percent_decoded;

pub(super) const VIA: &str = "X-Deney-Via";
pub(super) const LESSONS: &str = "X-Deney-Lessons";
/// What a lesson's name can't have as it is in the list.
const RESERVED: &AsciiSet = &CONTROLS.add(b',').add(b'%');

#[derive(Debug, Clone, Default)]
pub struct Choices {
    /// The language that the translator reads the source in, and that stands in for what is missing.
    pub via: Option<Locale>,
    /// None for every lesson.
    pub lessons: Option<BTreeSet<String>>,
}

impl Choices {
    pub(super) fn read(catalog: &Catalog, diagnostics: &mut Diagnostics) -> Self {
        let field = |name| catalog.header_field(name).filter(|value| !value.is_empty());
        let via = match field(VIA).map(Locale::new) {
            Some(Err(problem)) => {
                let problem = Problem { message: format!("{problem}, so `{VIA}` is ignored"), ..problem };
                diagnostics.push(catalog.at_header_field(VIA, problem).with_severity(Severity::Warning));
                None
            }
            Some(Ok(via)) => Some(via),
            None => None,
        };
        let decode = |name: &str| percent_decoded(name.trim());
        let lessons = field(LESSONS).map(|list| list.split(',').map(decode).filter(|name| !name.is_empty()).collect());
        Self { via, lessons }
    }

    pub fn write(&self, catalog: &mut Catalog) {
        catalog.set_header_field(VIA, self.via.as_ref().map(Locale::tag));
        let list =
            self.lessons.as_ref().map(|names| names.iter().map(|name| encode(name)).collect::<Vec<_>>().join(", "));
        catalog.set_header_field(LESSONS, list.as_deref());
    }
}

/// Letters outside ASCII stay readable, which `utf8_percent_encode` alone would not leave them.
fn encode(name: &str) -> String {
    let mut encoded = String::new();
    for letter in name.chars() {
        match letter.is_ascii() {
            true => encoded.extend(percent_encoding::percent_encode(&[letter as u8], RESERVED)),
            false => encoded.push(letter),
        }
    }
    encoded
}
