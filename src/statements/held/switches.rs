//! The rule on the lesson as a whole: a setting that is a word or a switch has changed, and nothing in it follows.

use super::lock::{SectionRecord, word_of};
use super::reasons::Shift;
use super::settings::{RUN_SECTIONS, WORKED_OUT};
use crate::diagnostic::Span;
use crate::experiment::{Content, Experiment};
use crate::lesson::{Document, Lesson, Partials};
use crate::maps::{HashSet, IndexSet};
use crate::results::Results;
use crate::statements::warnings::sources;
use crate::template::{inside_of_tag, tag_ranges};

/// The words and switches of an experiment, as the lock has them and as they are today.
pub struct Switches<'a> {
    pub experiment: &'a Experiment,
    pub then: &'a [SectionRecord],
    pub now: &'a [SectionRecord],
}

impl Switches<'_> {
    /// The settings of one section that run differently now, and aren't among the names that are `read`.
    pub fn unread_changes(&self, then: &SectionRecord, now: &SectionRecord, read: &dyn Fn(&str) -> bool) -> Vec<Shift> {
        // A field that is left out has a default. A param or a constant that comes or goes changes nothing by that.
        let has_defaults = RUN_SECTIONS.contains(&now.section.split('.').next().unwrap_or_default());
        let mut shifts = Vec::new();
        for name in then.words.keys().chain(now.words.keys()).collect::<IndexSet<_>>() {
            let (old, new) = (then.words.get(name), now.words.get(name));
            let counts = match (old, new) {
                // The param that it reads is a setting of its own.
                (Some(old), Some(new)) if old.starts_with(WORKED_OUT) && new.starts_with(WORKED_OUT) => false,
                (Some(old), Some(_)) => !self.is_renamed(name, old),
                (Some(word), None) => has_defaults && !has_moved(name, word, self.then, self.now),
                (None, Some(word)) => has_defaults && !has_moved(name, word, self.now, self.then),
                (None, None) => false,
            };
            let default = self.experiment.default_of(name).as_ref().and_then(word_of);
            let [old, new] =
                [old, new].map(|word| word.or(default.as_ref()).map_or("–", |word| plain(word)).to_owned());
            if counts && old != new && !read(name) {
                shifts.push(Shift { label: name.clone(), then: old, now: new });
            }
        }
        shifts
    }

    /// Whether a field names a workload or a model that is no longer there under that name.
    fn is_renamed(&self, field: &str, name: &str) -> bool {
        let has_it =
            |records: &[SectionRecord]| records.iter().any(|record| record.section == format!("{field}s.{name}"));
        has_it(self.then) && !has_it(self.now)
    }
}

/// Whether a setting that one section has only in `one` is in some section of `other` that lacks it in `one`.
fn has_moved(name: &str, word: &str, one: &[SectionRecord], other: &[SectionRecord]) -> bool {
    let has_it = |record: &&SectionRecord| record.words.get(name).is_some_and(|own| plain(own) == plain(word));
    other.iter().filter(has_it).any(|record| !one.iter().filter(has_it).any(|own| own.section == record.section))
}

fn plain(word: &str) -> &str {
    word.strip_prefix(WORKED_OUT).unwrap_or(word)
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
    // A table or a chart may show an axis only in its headings or its legend.
    pending.extend(document.values_and_cells().flat_map(|value| value.row.iter().map(|setting| setting.name.clone())));
    let drawn = document.charts.iter().filter_map(|shown| results.charts.get(&shown.name));
    for chart in drawn {
        let groups = chart.series.iter().filter_map(|series| series.group.as_ref());
        pending.extend(groups.map(|(axis, _)| axis.name.clone()).chain([chart.x.name.clone()]));
    }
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
