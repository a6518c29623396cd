//! The rule on the lesson as a whole: a setting that is a word or a switch has changed, and nothing in it follows.

use super::lock::SectionRecord;
use super::reasons::Shift;
use super::settings::switched;
use crate::diagnostic::Span;
use crate::experiment::{Content, Experiment};
use crate::lesson::{Document, Lesson, Partials};
use crate::maps::HashSet;
use crate::results::Results;
use crate::statements::warnings::sources;
use crate::template::{inside_of_tag, tag_ranges};

/// The settings of a section that have changed and aren't among the names that are `read`.
pub fn unread_changes(then: &SectionRecord, now: &SectionRecord, read: &dyn Fn(&str) -> bool) -> Vec<Shift> {
    let shown = |word: Option<&str>| word.unwrap_or("–").to_owned();
    let unread = switched(then, now).into_iter().filter(|change| !read(change.name));
    unread
        .map(|change| Shift { label: change.name.to_owned(), then: shown(change.then), now: shown(change.now) })
        .collect()
}

/// Every name that a tag, a table or a claim reads, directly or through formulas. A listing only shows its settings.
pub fn names_read(lesson: &Lesson, partials: &Partials, document: &Document, results: &Results) -> HashSet<String> {
    let experiment = &results.experiment;
    let mut pending: Vec<String> = Vec::new();
    for source in sources(lesson, partials) {
        let tags = tag_ranges(source.text()).into_iter().map(|range| inside_of_tag(&source.text()[range]).trim_start());
        pending.extend(tags.filter(|tag| !tag.starts_with("listing") && !tag.starts_with('!')).flat_map(names_in));
    }
    pending.extend(document.values_and_cells().filter_map(|value| Some(value.quantity.as_ref()?.name.clone())));
    pending.extend(experiment.claims.values().flat_map(|claim| names_in(claim.span.text())));

    let mut read = HashSet::default();
    while let Some(name) = pending.pop() {
        if read.insert(name.clone()) {
            let named = experiment.params.get(&name).or(experiment.values.get(&name).map(|value| &value.setting));
            let derived = experiment.columns.get(&name).and_then(|column| column.value.as_ref());
            let fields = experiment.all_models().filter_map(|model| model.fields.get(&name));
            let formulas = named.into_iter().chain(derived).chain(fields).filter_map(|setting| setting.expression());
            pending.extend(formulas.flat_map(|formula| names_in(formula.text())));
        }
    }
    read
}

fn names_in(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|name| !name.is_empty()).map(str::to_owned)
}

/// Where the experiment file has a setting, or else its section.
pub fn place_of(experiment: &Experiment, section: &str, name: &str) -> Option<Span> {
    let (mut table, mut found) = (&experiment.tree, None);
    for key in section.split('.').chain([name]) {
        let Some(item) = table.get(key) else { break };
        found = Some(item.key.clone());
        let Content::Table(inner) = &item.content else { break };
        table = inner;
    }
    found
}
