//! Everything in a lesson that a translator gets.

use super::parsed::{Lesson, Partials};
use super::words::keyed_context;
use crate::diagnostic::Span;
use crate::experiment::{Experiment, Label};
use crate::maps::HashSet;
use crate::template::{Node, Prose, walk};

#[derive(Debug, Clone)]
pub struct Unit<'a> {
    pub context: String,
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
        let contexts = self.front_matter.texts.iter().map(|text| keyed_context(&self.name, &text.key));
        let front_matter = contexts.zip(&self.texts);
        let mut templates: Vec<(String, &Vec<Node>)> = front_matter.chain([(self.name.clone(), &self.body)]).collect();
        let (mut units, mut included, mut next) = (Vec::new(), HashSet::default(), 0);
        while let Some((context, nodes)) = templates.get(next).cloned() {
            walk(nodes, &mut |node| {
                if let Node::Prose(prose) = node
                    && prose.has_words
                {
                    let (source, span, notes) = (prose.id.as_str(), &prose.span, prose.notes.as_slice());
                    units.push(Unit { context: context.clone(), source, span, prose: Some(prose), notes });
                }
                if let Some(name) = node.included_partial()
                    && let Some(Some(nodes)) = partials.0.get(name)
                    && included.insert(name)
                {
                    templates.push((name.to_owned(), nodes));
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
