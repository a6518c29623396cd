//! The ids that GitHub gives headings, by the rules of npm's `github-slugger`.

use icu_properties::CodePointMapData;
use icu_properties::props::GeneralCategory::{
    self, ConnectorPunctuation, DecimalNumber, EnclosingMark, NonspacingMark, SpacingMark,
};

use crate::maps::HashMap;

/// The id of the first heading with this text.
pub fn slug(text: &str) -> String {
    let is_kept = |c: char| {
        let category = CodePointMapData::<GeneralCategory>::new().get(c);
        c.is_alphabetic()
            || c == '-'
            || matches!(category, DecimalNumber | ConnectorPunctuation | NonspacingMark | SpacingMark | EnclosingMark)
    };
    text.to_lowercase().replace(' ', "-").replace(|c| !is_kept(c), "")
}

/// The ids of one page, and how often each was asked for again.
#[derive(Default)]
pub(super) struct Slugs(HashMap<String, usize>);

impl Slugs {
    /// A repeated id gets a number.
    pub fn next(&mut self, text: &str) -> String {
        let slug = slug(text);
        let mut id = slug.clone();
        while self.0.contains_key(&id) {
            let repeats = self.0.entry(slug.clone()).or_default();
            *repeats += 1;
            id = format!("{slug}-{repeats}");
        }
        self.0.insert(id.clone(), 0);
        id
    }
}
