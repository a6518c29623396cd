//! What a link can lead to in a lesson.

use std::collections::BTreeMap;

use crate::course::Built;
use crate::diagnostic::Problem;
use crate::markdown::slug;
use crate::text::percent_decoded;

/// One lesson's ids, in each of its languages.
#[derive(PartialEq)]
pub struct Targets {
    pub source_language: String,
    languages: BTreeMap<String, Ids>,
    charts: Vec<String>,
    /// Without its results, a lesson may lack headings that it would have.
    is_complete: bool,
}

#[derive(PartialEq)]
struct Ids {
    headings: Vec<String>,
    anchors: Vec<String>,
}

impl Targets {
    pub fn of(built: &Built) -> Option<Self> {
        let mut languages = BTreeMap::new();
        for (tag, document) in &built.documents {
            let headings = document.tree().headings().map(|heading| heading.id.to_owned()).collect();
            languages.insert(tag.clone(), Ids { headings, anchors: document.tree().anchors() });
        }
        let source_language = built.lesson.as_ref()?.locale.tag().to_owned();
        let charts = built.original()?.charts.iter().map(|chart| chart.name.clone()).collect();
        Some(Self { source_language, languages, charts, is_complete: built.results.is_some() })
    }

    pub fn has_language(&self, tag: &str) -> bool {
        self.languages.contains_key(tag)
    }

    pub fn may_have_chart(&self, name: &str) -> bool {
        !self.is_complete || self.charts.iter().any(|chart| chart == name)
    }

    /// The id, in one language, of the heading that a fragment names in any. Gives nothing if it can stay as it is.
    pub fn heading(&self, fragment: &str, tag: &str) -> Result<Option<&str>, Problem> {
        let wanted = percent_decoded(fragment);
        let Some(own) = self.languages.get(tag) else { return Ok(None) };
        if wanted.is_empty() || own.anchors.contains(&wanted) {
            return Ok(None);
        }
        // A translator keeps the source's fragment, so that reading comes first.
        let readings =
            self.languages.get(&self.source_language).into_iter().chain([own]).chain(self.languages.values());
        for ids in readings.filter(|ids| ids.headings.len() == own.headings.len()) {
            let exact = ids.headings.iter().position(|id| *id == wanted);
            let loose = || ids.headings.iter().position(|id| is_loosely_equal(id, &wanted));
            if let Some(index) = exact.or_else(loose) {
                return Ok(Some(own.headings[index].as_str()).filter(|id| *id != wanted));
            }
        }
        if !self.is_complete || wanted.eq_ignore_ascii_case("top") {
            return Ok(None);
        }
        Err(Problem::unknown("heading", &format!("#{wanted}"), own.headings.iter().map(|id| format!("#{id}"))))
    }
}

/// GitHub's id for `İsabet` has a combining dot after its `i`, which nobody types. Other tools keep signs such as the
/// `²` of `O(n²)`, and drop a dash at either end.
fn is_loosely_equal(id: &str, typed: &str) -> bool {
    let plain = |text: &str| slug(text).trim_matches('-').replace('\u{307}', "").replace('ı', "i");
    plain(id) == plain(typed)
}
