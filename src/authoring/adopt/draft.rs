//! The experiment and template for one set of decisions, and the check that they give the old lesson back.

use std::sync::Arc;

use super::binding::{Binder, Refusals, Verdict};
use super::derivations::derive;
use super::outputs::Likeness;
use super::template::{Edit, Template};
use super::trial::TrialBuild;
use super::values::Values;
use crate::diagnostic::{Diagnostics, Problem, Source};
use crate::lesson::front_matter;
use crate::maps::{HashMap, HashSet};
use crate::statements::{Explanation, explain_typed};

pub struct Drafter<'a> {
    pub binder: Binder<'a>,
    pub source: &'a Arc<Source>,
    /// All but those of the numbers.
    pub edits: Vec<Edit>,
}

pub struct Draft {
    pub values: Values,
    pub template: Template,
    /// For each mention.
    pub verdicts: Vec<Verdict>,
    pub built: TrialBuild,
    /// Without the edits that are meant to change the text, if there are any.
    built_unchanged: Option<TrialBuild>,
}

impl Drafter<'_> {
    /// The settings and results are bound first, since they say what the other numbers of a sentence were made of.
    pub fn verified(&self) -> Result<Draft, Diagnostics> {
        let (binder, experiment) = (&self.binder, self.binder.experiment);
        let matched = self.settled(|refused| {
            let mut values = experiment.first_values.clone();
            (binder.verdicts(refused, &mut values), values)
        })?;
        // The author's arithmetic was done with the old numbers.
        if experiment.running.iter().any(|running| running.likeness == Likeness::Changed) {
            return Ok(matched);
        }
        let explained = self.explained(matched.built_unchanged.as_ref().unwrap_or(&matched.built));
        if explained.is_empty() {
            return Ok(matched);
        }
        self.settled(|refused| {
            let (mut verdicts, mut values) = (matched.verdicts.clone(), matched.values.clone());
            derive(binder, &explained, refused, &mut verdicts, &mut values);
            (verdicts, values)
        })
    }

    /// The explanations of the mentions that have any. `built` has the old lesson's text.
    fn explained(&self, built: &TrialBuild) -> HashMap<usize, Vec<Explanation>> {
        let (old, mentions) = (self.source.text(), &self.binder.reading.prose.mentions);
        // Places are counted from the end of the text, since the new front matter may be longer than the old.
        let (old_end, new_end) = (old.trim_end().len(), built.document.body.trim_end().len());
        let mut explained = HashMap::default();
        for own in explain_typed(&built.examined()).into_iter().filter(|own| !own.explanations.is_empty()) {
            let start = (own.range.start + old_end).checked_sub(new_end);
            let index = start.and_then(|start| mentions.binary_search_by_key(&start, |own| own.range.start).ok());
            explained.extend(index.map(|index| (index, own.explanations)));
        }
        explained
    }

    /// Builds a draft, and leaves typed each number whose placeholder changes its line. Any other change is an error.
    fn settled(&self, decide: impl Fn(&Refusals) -> (Vec<Verdict>, Values)) -> Result<Draft, Diagnostics> {
        let mut refused = Refusals::default();
        loop {
            let (verdicts, values) = decide(&refused);
            let refused_before = refused.len();
            let halves = self.halves_of_ranges(&verdicts).into_iter();
            refused.extend(halves.map(|index| (index, "the other end of its range is still typed")));
            if refused.len() > refused_before {
                continue;
            }
            let draft = self.draft(verdicts, values)?;
            let built = draft.built_unchanged.as_ref().unwrap_or(&draft.built);
            let changed = self.changed_lines(&built.document.markdown());
            let Some((first_line, now)) = changed.first() else { return Ok(draft) };

            let lines: HashSet<usize> = changed.iter().map(|(line, _)| *line).collect();
            for (index, verdict) in draft.verdicts.iter().enumerate() {
                if verdict.binding.as_ref().is_some_and(|edit| lines.contains(&self.source.line_of(edit.range.start))) {
                    refused.insert(index, "a placeholder here would change the lesson's text");
                }
            }
            if refused.len() == refused_before {
                let problem =
                    Problem::new(format!("a template cannot give this line back, and would make it: {now:.200}"))
                        .hint("nothing was written; write the line in another way, and run `adopt` again");
                return Err(problem.at(&self.source.span(self.source.line_range(*first_line))).into());
            }
        }
    }

    /// The bound end of each range such as `20–377` whose other end is not bound.
    fn halves_of_ranges(&self, verdicts: &[Verdict]) -> Vec<usize> {
        let mut halves = Vec::new();
        for (first, pair) in self.binder.reading.prose.mentions.windows(2).enumerate() {
            let between = self.source.text().get(pair[0].range.end..pair[1].range.start);
            match [first, first + 1].map(|index| verdicts[index].binding.is_some()) {
                _ if !matches!(between, Some("-" | "–" | "--")) => {}
                [true, false] => halves.push(first),
                [false, true] => halves.push(first + 1),
                _ => {}
            }
        }
        halves
    }

    fn draft(&self, verdicts: Vec<Verdict>, values: Values) -> Result<Draft, Diagnostics> {
        let Binder { experiment, earlier, may_add_values, .. } = self.binder;
        let (trial, lesson) = (&experiment.trial, self.source.text());
        values.write_stand_ins(trial, earlier)?;
        let text = Some(experiment.text(&values)).filter(|text| may_add_values && !text.is_empty());
        let (results, _) = trial.measure(text.as_deref())?;

        let edits = || self.edits.iter().chain(verdicts.iter().filter_map(|verdict| verdict.binding.as_ref()));
        let template = Template::new(lesson, edits());
        let unchanged = Some(Template::new(lesson, edits().filter(|edit| edit.keeps_text)).text);
        let unchanged = unchanged.filter(|unchanged| *unchanged != template.text);
        Ok(Draft {
            built: trial.build(&results, &template.text)?,
            built_unchanged: unchanged.map(|unchanged| trial.build(&results, &unchanged)).transpose()?,
            values,
            template,
            verdicts,
        })
    }

    /// The lines of the old lesson that `built` has otherwise, each with what it has.
    fn changed_lines(&self, built: &str) -> Vec<(usize, String)> {
        let (old, new) = (Parts::of(self.source.text()), Parts::of(built));
        let mut changed = Vec::new();
        for (old, new) in [(old.front_matter, new.front_matter), (old.body, new.body)] {
            for index in 0..old.len().max(new.len()) {
                let now = new.get(index).map_or("", |(_, text)| *text);
                if old.get(index).is_none_or(|(_, text)| *text != now) {
                    changed.push((old.get(index).or(old.last()).map_or(1, |(line, _)| *line), now.to_owned()));
                }
            }
        }
        changed
    }
}

/// A lesson's lines with their numbers, but for its `language`, its `order` and the blank lines around its body.
struct Parts<'a> {
    front_matter: Vec<(usize, &'a str)>,
    body: Vec<(usize, &'a str)>,
}

impl<'a> Parts<'a> {
    fn of(markdown: &'a str) -> Self {
        let (yaml, start) = front_matter::split(markdown).unwrap_or((0..0, 0));
        let numbered = |from: usize, text: &'a str| (markdown[..from].matches('\n').count() + 1..).zip(text.lines());
        let is_kept = |(_, line): &(usize, &str)| {
            !line.trim().is_empty() && !line.starts_with("language:") && !line.starts_with("order:")
        };
        Self {
            front_matter: numbered(yaml.start, &markdown[yaml]).filter(is_kept).collect(),
            body: numbered(start, markdown[start..].trim_end())
                .skip_while(|(_, line)| line.trim().is_empty())
                .collect(),
        }
    }
}
