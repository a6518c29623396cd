//! From lessons' texts to the entries that a catalog should have.

use indexmap::IndexMap;

use super::po::Entry;
use crate::lesson::{Phrase, Rendered, Unit};
use crate::template::{Node, Place, walk};

/// Gathers entries in the order met; a text that stands in several places is one entry.
#[derive(Default)]
pub struct Extractor {
    entries: IndexMap<(String, String), Entry>,
}

impl Extractor {
    /// `rendered` is the lesson in its own language, if its experiment could be run.
    pub fn add(&mut self, unit: &Unit<'_>, rendered: Option<&Rendered>) {
        let entry = self.entry(&unit.context, unit.source, || comments(unit, rendered));
        let reference = format!("{}:{}", unit.span.source().name(), unit.span.line());
        // A few places are enough to find a text by, however often it repeats.
        if entry.references.len() < 10 && !entry.references.contains(&reference) {
            entry.references.push(reference);
        }
    }

    fn entry(&mut self, context: &str, source: &str, comments: impl FnOnce() -> Vec<String>) -> &mut Entry {
        let new = || Entry {
            context: Some(context.to_owned()),
            source: source.to_owned(),
            extracted_comments: comments(),
            ..Entry::default()
        };
        self.entries.entry((context.to_owned(), source.to_owned())).or_insert_with(new)
    }

    /// The lessons' entries, then the tool's own.
    pub fn finish(mut self) -> Vec<Entry> {
        for phrase in Phrase::ALL {
            self.entry(phrase.context(), phrase.english(), || vec![phrase.purpose.to_owned()]);
        }
        self.entries.into_values().collect()
    }
}

/// What kind of text it is, and what each placeholder in it says today.
fn comments(unit: &Unit<'_>, rendered: Option<&Rendered>) -> Vec<String> {
    let Some(prose) = unit.prose else { return vec!["A label in a table or chart.".to_owned()] };
    let mut comments = indexmap::IndexSet::new();
    match prose.place {
        Place::Heading => comments.extend(["A heading.".to_owned()]),
        Place::Cell => comments.extend(["A table cell.".to_owned()]),
        Place::Title => comments.extend(["The title of a callout or a tab.".to_owned()]),
        Place::Attribute => comments.extend(["Plain text, such as a picture's description.".to_owned()]),
        Place::Paragraph | Place::FrontMatter => {}
    }
    walk(&prose.nodes, &mut |node| {
        if let Node::Inline { span, call, .. } = node {
            let shown = rendered
                .and_then(|rendered| rendered.shown.get(&(span.source().name().to_owned(), span.range().start)));
            comments.extend(shown.map(|shown| format!("{{{{{call}}}}} = {shown}").replace(char::is_control, " ")));
        }
    });
    comments.into_iter().collect()
}
