//! Adopts one lesson, in memory.

use std::collections::BTreeSet;
use std::ops::Range;

use super::adopted::Adopted;
use super::binding::{Binder, Supply, literals};
use super::draft::{Draft, Drafter};
use super::earlier::Earlier;
use super::evidence::{Owner, Reading};
use super::experiment::NewExperiment;
use super::files::ProgramFiles;
use super::old_lessons::{OldLesson, OldLessons};
use super::outputs::Likeness;
use super::programs::Programs;
use super::running;
use super::template::{Edit, front_matter_edits};
use super::trial::Trial;
use super::values::{Values, toml_text};
use super::{Finding, LessonReport, attachments, grids, writing};
use crate::course::layout::experiment_of;
use crate::course::links::address::relative;
use crate::diagnostic::{Diagnostics, Problem, Severity, Source};
use crate::project::{Project, RunOptions};
use crate::statements::{Matches, Memory, Printout, Prose, TypedIn, amounts_of, examine};

/// The name under which the new experiment uses an existing one.
const ALIAS: &str = "base";

pub fn adopt<'p>(
    project: &'p Project,
    old: &OldLesson,
    all: &OldLessons,
    base_name: Option<&str>,
    earlier: &Earlier<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Adopted<'p>, Diagnostics> {
    let (name, text) = (&old.name, old.source.text());
    let base = base_name.map(|base| project.run(base, &RunOptions::default())).transpose()?;
    let base = base.as_ref().map(|measured| &measured.results);
    // An experiment of the lesson's own name is the lesson's already, and is left as it is.
    let has_experiment = base.is_some_and(|base| base.experiment.name == *name);
    let mut values = Values::default();
    if let Some(base) = base.filter(|_| !has_experiment) {
        values.uses.insert(base.experiment.name.clone(), values.names.take(&[ALIAS.to_owned()]));
    }
    let mut experiment = run_programs(project, old, values, (base.is_some(), has_experiment), earlier, diagnostics)?;

    let blocks = program_blocks(&experiment);
    let prose = Prose::read(text, &old.locale, &blocks);
    let mut names = experiment.first_values.names.clone();
    let printouts: Vec<Printout<'_>> = experiment.running.iter().map(|own| own.printout(&prose)).collect();
    experiment.grids = grids::offer(&experiment, &printouts, &mut names);
    experiment.first_values.names = names;

    let quoted = if has_experiment { Vec::new() } else { earlier.quoted_by(&prose) };
    let earlier_printouts: Vec<Vec<Printout<'_>>> =
        quoted.iter().map(|lesson| quotable(&earlier.lessons[*lesson], &prose)).collect();
    let mut matches = vec![
        (Matches::of_programs(&prose, &experiment.given(), &printouts), Owner::Programs, String::new()),
        (
            Matches::new(&prose, base, &[]),
            Owner::Experiment,
            if has_experiment { String::new() } else { format!("{ALIAS}.") },
        ),
    ];
    for (index, printouts) in quoted.iter().zip(&earlier_printouts) {
        let lesson = &earlier.lessons[*index];
        let own = Matches::of_programs(&prose, &lesson.experiment.given(), printouts);
        matches.push((own, Owner::Lesson(*index), format!("{}.", lesson.report.name)));
    }
    let reading = Reading { text, prose: &prose, amounts: &amounts_of(text, &prose, &old.locale), blocks: &blocks };
    let supplies: Vec<Supply<'_>> =
        matches.iter().map(|(own, owner, prefix)| Supply::new(&reading, own, *owner, prefix.clone())).collect();
    let binder = Binder {
        reading: &reading,
        locale: &old.locale,
        supplies: &supplies,
        experiment: &experiment,
        earlier,
        literals: literals(&experiment),
        may_add_values: !has_experiment,
    };
    let edits =
        [block_edits(&experiment), front_matter_edits(text, &old.locale, old.order), all.link_edits(old)].concat();
    let draft = Drafter { binder, source: &old.source, edits }.verified()?;
    if !has_experiment {
        check_experiment_is_free(project, name, &experiment.text(&draft.values))?;
    }

    let lock = examine(&draft.built.examined(), Memory::Orphans(&[])).lock;
    let uses_others = base.is_some() || !draft.values.uses.is_empty();
    let report = LessonReport {
        name: name.clone(),
        needs_commands: !experiment.running.is_empty() || (uses_others && project.settings.allow_commands),
        keeps_text: experiment.running.iter().all(|running| running.likeness != Likeness::Changed),
        params: experiment.files.params.iter().map(|param| param.given.name.clone()).collect(),
        grids: experiment.grids.iter().map(|grid| grid.name.clone()).collect(),
        notes: experiment.files.kept().flat_map(|file| file.notes.clone()).collect(),
        numbers: findings(&old.source, &prose, &draft),
    };
    Ok(Adopted {
        report,
        values: if has_experiment { Values::default() } else { draft.values },
        attachments: attachments::gather(&old.source, &old.folder, name, diagnostics),
        lock: (!lock.is_empty()).then(|| lock.text()),
        used_by: BTreeSet::new(),
        template: draft.template.text,
        experiment,
    })
}

fn run_programs<'p>(
    project: &'p Project,
    old: &OldLesson,
    mut values: Values,
    (has_base, has_experiment): (bool, bool),
    earlier: &Earlier<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<NewExperiment<'p>, Diagnostics> {
    let mut programs = Programs::find(&old.source, &mut values.names, earlier, diagnostics);
    if !may_run(project, &old.source, &programs, has_experiment, diagnostics)? {
        programs.programs.clear();
    }
    let files = ProgramFiles::new(&old.name, &programs, earlier, &mut values);
    let trial = Trial::new(project, &old.name, has_base)?;
    for file in files.kept().chain(files.borrowed.iter().map(|file| &**file)) {
        let (path, text) = file.stored();
        trial.write(&path, &text)?;
    }
    values.write_stand_ins(&trial, earlier)?;
    let mut experiment = NewExperiment::new(trial, files, values);
    if !programs.programs.is_empty() {
        experiment.running = running::run(&experiment, &programs.programs, &old.source, diagnostics);
    }
    if experiment.running.is_empty() && programs.programs.iter().any(|program| !program.is_step) && !has_base {
        let problem = format!("no program of {} gave its output, so nothing was written for it", old.source.name());
        return Err(Problem::new(problem)
            .hint("to keep a block as mere text, take the file's name out of its first line")
            .into());
    }
    experiment.files.keep_for(experiment.running.iter().map(|running| &running.program));
    Ok(experiment)
}

fn may_run(
    project: &Project,
    source: &std::sync::Arc<Source>,
    programs: &Programs,
    has_experiment: bool,
    diagnostics: &mut Diagnostics,
) -> Result<bool, Diagnostics> {
    let Some(first) = programs.programs.first() else { return Ok(false) };
    let place = source.span(source.line_range(source.line_of(first.pasted.range.start)));
    if has_experiment {
        let problem = Problem::new("this program stays as it is typed, since the lesson's experiment exists already")
            .hint("with another `--name`, the lesson gets an experiment of its own that runs the program");
        diagnostics.push(problem.at(&place).with_severity(Severity::Warning));
        return Ok(false);
    }
    if !project.settings.allow_commands {
        let problem =
            Problem::new(format!("this is the output of `{}`, which needs your permission to run", first.command()))
                .hint("if you trust this lesson, pass `--allow-commands` or set DENEY_ALLOW_COMMANDS=1");
        return Err(problem.at(&place).into());
    }
    Ok(true)
}

/// What an earlier lesson's programs print, where that is still what it showed.
fn quotable<'a>(lesson: &'a Adopted<'_>, prose: &Prose) -> Vec<Printout<'a>> {
    let unchanged = lesson.experiment.running.iter().filter(|running| running.likeness == Likeness::Same);
    unchanged.map(|running| running.printout(prose)).collect()
}

/// One that holds the `new` text is what a killed run left.
fn check_experiment_is_free(project: &Project, name: &str, new: &str) -> Result<(), Problem> {
    let file = experiment_of(name);
    let is_new = std::fs::read_to_string(project.root().join(&file)).is_ok_and(|old| old == new);
    if is_new || !writing::is_taken(project, name, &file) {
        return Ok(());
    }
    let hint = format!("give the lesson another name with `--name`, or use its numbers with `--experiment {name}`");
    Err(Problem::new(format!("{file} already exists")).hint(hint))
}

/// The listings and the outputs, in order.
fn program_blocks(experiment: &NewExperiment<'_>) -> Vec<Range<usize>> {
    let outputs = experiment.running.iter().map(|running| running.program.pasted.range.clone());
    let mut blocks: Vec<_> = experiment.files.kept().filter_map(|file| file.shown.clone()).chain(outputs).collect();
    blocks.sort_by_key(|block| block.start);
    blocks
}

/// A tag for each file and each output, inside the fence that the author typed.
fn block_edits(experiment: &NewExperiment<'_>) -> Vec<Edit> {
    let mut edits = Vec::new();
    for file in experiment.files.kept() {
        let path = relative(&experiment_of(&experiment.trial.name), &file.path);
        let text = format!("{{{{listing {}}}}}", toml_text(&path));
        edits.extend(file.shown.clone().map(|range| Edit { range, text, keeps_text: true }));
    }
    for running in experiment.running.iter().filter(|running| running.likeness != Likeness::SameError) {
        let text = format!("{{{{output {}}}}}", toml_text(&running.program.name));
        edits.push(Edit { range: running.program.pasted.range.clone(), text, keeps_text: running.prints_pasted() });
    }
    edits
}

fn findings(source: &Source, prose: &Prose, draft: &Draft) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (mention, verdict) in prose.mentions.iter().zip(draft.verdicts.iter().cloned()) {
        // Small words, a formula's digits and the numbers of a code sample would bury the ones that matter.
        let is_in_formula =
            source.text().get(..mention.range.start).is_some_and(|before| before.ends_with(['{', '^', '_']));
        let is_noise = matches!(mention.place, TypedIn::SourceCode | TypedIn::InlineCode)
            || ((mention.number.in_words || is_in_formula) && mention.number.value().abs() <= 10.0);
        if is_noise && verdict.binding.is_none() && !verdict.is_in_doubt && verdict.proposal.is_none() {
            continue;
        }
        findings.push(Finding {
            line: draft.template.line(mention.range.start, source.line_of(mention.range.start)),
            typed: mention.text.clone(),
            tag: verdict.binding.map(|edit| edit.text),
            is_in_doubt: verdict.is_in_doubt,
            others: verdict.others,
            notes: verdict.notes,
            proposal: verdict.proposal,
        });
    }
    findings
}
