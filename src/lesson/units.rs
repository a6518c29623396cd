//! Everything in a lesson that a translator gets.

use super::edition::keyed_context;
use super::parsed::{Lesson, Partials};
use crate::diagnostic::Span;
use crate::experiment::{Experiment, Label};
use crate::maps::HashSet;
use crate::template::{Node, Prose, walk};

#[derive(Debug, Clone)]
pub struct Unit<'a> {
    /// The name of its lesson, partial or experiment, then a colon and its key if it has one.
    pub context: String,
    /// Of a label or a front-matter text.
    pub key: Option<&'a str>,
    pub source: &'a str,
    pub span: &'a Span,
    /// None for a label, which is plain text.
    pub prose: Option<&'a Prose>,
    /// What the author wrote for translators.
    pub notes: &'a [String],
}

impl<'a> Unit<'a> {
    fn label(experiment: &Experiment, label: &'a Label) -> Self {
        Self {
            context: keyed_context(&experiment.name, &label.key),
            key: Some(&label.key),
            source: &label.text,
            span: &label.span,
            prose: None,
            notes: &[],
        }
    }
}

impl Lesson {
    /// Its front matter, blocks and partials, then the labels of its experiment and of those that this uses.
    pub fn units<'a>(
        &'a self,
        partials: &'a Partials,
        experiments: impl Iterator<Item = &'a Experiment>,
    ) -> Vec<Unit<'a>> {
        // Each has its context and its key.
        let mut templates: Vec<(String, Option<&str>, &[Node])> = Vec::new();
        for (text, nodes) in self.front_matter.texts.iter().zip(&self.texts) {
            templates.push((keyed_context(&self.name, &text.key), Some(&text.key), nodes));
        }
        templates.push((self.name.clone(), None, &self.body));
        let (mut units, mut included, mut next) = (Vec::new(), HashSet::default(), 0);
        while let Some((context, key, nodes)) = templates.get(next).cloned() {
            walk(nodes, &mut |node| {
                if let Node::Prose(prose) = node
                    && prose.has_words
                {
                    let (source, span, notes) = (prose.id.as_str(), &prose.span, prose.notes.as_slice());
                    units.push(Unit { context: context.clone(), key, source, span, prose: Some(prose), notes });
                }
                if let Some(name) = node.included_partial()
                    && let Some(Some(nodes)) = partials.0.get(name)
                    && included.insert(name)
                {
                    templates.push((name.to_owned(), None, nodes));
                }
            });
            next += 1;
        }
        for experiment in experiments {
            units.extend(
                experiment
                    .labels()
                    .into_iter()
                    .filter(|label| !label.text.trim().is_empty())
                    .map(|label| Unit::label(experiment, label)),
            );
        }
        units
    }
}
