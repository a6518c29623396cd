//! The experiment and template for one set of decisions, and the check that they give the old lesson back.

use super::binding::{Binder, Refusals, Verdict};
use super::experiment::{self, Folders};
use super::proposals::{Proposal, propose};
use super::template::{Edit, Template, language_edit};
use super::trial::{Running, Trial};
use super::values::{Values, toml_text};
use crate::diagnostic::{Diagnostics, Problem, Source};
use crate::lesson::front_matter;
use crate::maps::HashSet;
use crate::statements::{Candidate, Names};

pub struct Drafter<'a> {
    pub binder: Binder<'a>,
    pub source: &'a std::sync::Arc<Source>,
    pub folders: &'a Folders<'a>,
    /// The existing experiment that the new one uses.
    pub base: Option<&'a str>,
    /// Those that programs have taken.
    pub names: &'a Names,
    pub printed: &'a [Candidate<'a>],
}

pub struct Draft<'a> {
    /// None if the lesson needs no new one.
    pub experiment: Option<String>,
    pub template: Template,
    /// For each mention.
    pub verdicts: Vec<Verdict<'a>>,
    pub proposals: Vec<Option<Proposal>>,
    /// Whether its first build gives every word of the old lesson.
    pub keeps_text: bool,
}

impl<'a> Drafter<'a> {
    /// Builds a draft, and leaves typed each number whose placeholder changes its line. Any other change is an error.
    pub fn verified(&self, trial: &Trial<'_>) -> Result<Draft<'a>, Diagnostics> {
        let mut refused = Refusals::default();
        loop {
            let (draft, unchanged) = self.draft(&refused);
            let halves = self.halves_of_ranges(&draft.verdicts);
            if !halves.is_empty() {
                refused.extend(halves.into_iter().map(|index| (index, "the other end of its range is still typed")));
                continue;
            }
            let [built, _] = trial.build(draft.experiment.as_deref(), [&unchanged.text, &draft.template.text])?;
            let changed = self.changed_lines(&built);
            let Some((first_line, now)) = changed.first() else { return Ok(draft) };

            let lines: HashSet<usize> = changed.iter().map(|(line, _)| *line).collect();
            let refused_before = refused.len();
            for (index, verdict) in draft.verdicts.iter().enumerate() {
                let line = verdict.binding.as_ref().map(|binding| self.source.line_of(binding.edit.range.start));
                refused.extend(
                    line.filter(|line| lines.contains(line))
                        .map(|_| (index, "a placeholder here would change the lesson's text")),
                );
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
    fn halves_of_ranges(&self, verdicts: &[Verdict<'_>]) -> Vec<usize> {
        let mut halves = Vec::new();
        for (first, pair) in self.binder.prose.mentions.windows(2).enumerate() {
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

    /// Also gives the template without the edits that are meant to change the text.
    fn draft(&self, refused: &Refusals) -> (Draft<'a>, Template) {
        let Binder { lesson, locale, programs, may_add_values, .. } = self.binder;
        let mut values = Values::new(self.names.clone());
        let verdicts = self.binder.verdicts(refused, &mut values);
        let proposals = propose(&self.binder, &verdicts, self.printed, &mut values);

        let mut edits = block_edits(programs, self.folders);
        edits.extend(language_edit(lesson, locale));
        edits.extend(verdicts.iter().filter_map(|verdict| Some(verdict.binding.as_ref()?.edit.clone())));
        let unchanged = Template::new(lesson, edits.iter().filter(|edit| edit.keeps_text));

        let sections: Vec<String> = programs.iter().map(|running| running.section.clone()).collect();
        let proposed: crate::maps::IndexSet<String> = proposals.iter().flatten().map(|own| own.value.clone()).collect();
        let text =
            experiment::text(self.base, &sections, &values.lines().collect::<Vec<_>>(), &Vec::from_iter(proposed));
        let draft = Draft {
            experiment: Some(text).filter(|text| may_add_values && !text.is_empty()),
            template: Template::new(lesson, edits.iter()),
            keeps_text: !programs.iter().any(|running| running.has_changed),
            verdicts,
            proposals,
        };
        (draft, unchanged)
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

/// A lesson's lines with their numbers, but for its `language` and the blank lines around its body.
struct Parts<'a> {
    front_matter: Vec<(usize, &'a str)>,
    body: Vec<(usize, &'a str)>,
}

impl<'a> Parts<'a> {
    fn of(markdown: &'a str) -> Self {
        let (yaml, start) = front_matter::split(markdown).unwrap_or((0..0, 0));
        let numbered = |from: usize, text: &'a str| (markdown[..from].matches('\n').count() + 1..).zip(text.lines());
        let is_kept = |(_, line): &(usize, &str)| !line.trim().is_empty() && !line.starts_with("language:");
        Self {
            front_matter: numbered(yaml.start, &markdown[yaml]).filter(is_kept).collect(),
            body: numbered(start, markdown[start..].trim_end())
                .skip_while(|(_, line)| line.trim().is_empty())
                .collect(),
        }
    }
}

/// A tag for each file and each output, inside the fence that the author typed.
fn block_edits(programs: &[Running], folders: &Folders<'_>) -> Vec<Edit> {
    let (mut edits, mut listed) = (Vec::new(), HashSet::default());
    for running in programs {
        let (program, folder) = (&running.program, folders.in_experiment(running.program.version));
        for file in running.files.iter().filter(|file| listed.insert(file.code.range.start)) {
            let text = format!("{{{{listing {}}}}}", toml_text(&format!("{folder}/{}", file.name)));
            edits.push(Edit { range: file.code.range.clone(), text, keeps_text: true });
        }
        let text = format!("{{{{output {}}}}}", toml_text(&program.name));
        edits.push(Edit { range: program.pasted.range.clone(), text, keeps_text: running.prints_pasted() });
    }
    edits
}
