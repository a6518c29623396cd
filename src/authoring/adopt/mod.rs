//! `adopt`: turns a lesson with typed numbers into an experiment and a template.
//!
//! Its code blocks become programs, which are run. Its numbers are matched with the output that was pasted, since that
//! is what they were copied from. The new lesson is then built on trial, and only written if it gives the old one back.

mod attachments;
mod binding;
mod blocks;
mod commands;
mod draft;
mod experiment;
mod programs;
mod proposals;
mod template;
mod trial;
mod values;
mod wording;

use std::path::Path;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use self::binding::{Binder, Supply};
use self::draft::{Draft, Drafter};
use self::experiment::{ALIAS, Folders};
use self::programs::Programs;
pub use self::proposals::Proposal;
use self::trial::{Running, Trial};
use super::audit::{locate, read_lesson};
use super::scaffold::{NewFiles, check_name};
use crate::course::layout::{experiment_of, template_of};
use crate::diagnostic::{Diagnostics, Problem, Source};
use crate::experiment::MAX_FILE_MIB;
use crate::project::{Project, RunOptions};
use crate::statements::{self, Matches, Names, Place, Printout, Prose};

pub struct Options<'a> {
    pub lesson: &'a Path,
    pub name: Option<&'a str>,
    /// An existing experiment, whose numbers are used too.
    pub experiment: Option<&'a str>,
    pub language: Option<&'a str>,
}

/// What `adopt` did.
pub struct Adoption {
    pub name: String,
    /// From the project's folder.
    pub files: Vec<String>,
    pub needs_commands: bool,
    /// Whether the first build gives the old lesson word for word.
    pub keeps_text: bool,
    /// Those worth telling of, in order.
    pub numbers: Vec<Finding>,
}

/// What became of one typed number.
pub struct Finding {
    /// In the new template.
    pub line: usize,
    pub typed: String,
    /// What took its place, if anything did.
    pub tag: Option<String>,
    pub is_in_doubt: bool,
    /// What else it equals.
    pub others: Vec<String>,
    pub notes: Vec<String>,
    pub proposal: Option<Proposal>,
}

/// Writes all the files or none. What it finds on the way goes to `diagnostics`.
pub fn adopt(project: &Project, options: &Options<'_>, diagnostics: &mut Diagnostics) -> Result<Adoption, Diagnostics> {
    let (source, locale) = read_lesson(project, options.lesson, options.language, MAX_FILE_MIB)?;
    if source.text().trim().is_empty() {
        return Err(Problem::new(format!("{} is empty", source.name())).hint("name the lesson's Markdown file").into());
    }
    let name = new_name(project, options)?;
    let base = options.experiment.map(|base| project.run(base, &RunOptions::default())).transpose()?;
    let base = base.as_ref().map(|measured| &measured.results);
    // An experiment of the lesson's own name is the lesson's already, and is left as it is.
    let has_experiment = base.is_some_and(|base| base.experiment.name == name);

    let mut names = Names::default();
    names.take(&[ALIAS.to_owned()]);
    let programs = Programs::find(&source, &mut names, diagnostics);
    let (trial, folders) = (Trial::new(project, &name)?, Folders::new(&name, &programs));
    let running = match may_run(project, &source, &programs, has_experiment, diagnostics)? {
        true => trial.run(&source, &programs, &folders, diagnostics)?,
        false => Vec::new(),
    };
    if running.is_empty() && !programs.programs.is_empty() && base.is_none() {
        let problem = Problem::new("no program of this lesson gave its output, so nothing was written");
        return Err(problem.hint("to keep a block as mere text, take the file's name out of its first line").into());
    }

    let prose = Prose::read(source.text(), &locale, &program_blocks(&running));
    let printouts: Vec<Printout<'_>> = running.iter().map(|own| own.printout(&prose)).collect();
    let (printed, measured) = (Matches::new(&prose, None, &printouts), Matches::new(&prose, base, &[]));
    let prefix = if has_experiment { String::new() } else { format!("{ALIAS}.") };
    let supplies = [Supply::new(&prose, &printed, String::new()), Supply::new(&prose, &measured, prefix)];
    let binder = Binder {
        lesson: source.text(),
        locale: &locale,
        prose: &prose,
        supplies: &supplies,
        programs: &running,
        may_add_values: !has_experiment,
    };
    let drafter = Drafter {
        binder,
        source: &source,
        folders: &folders,
        base: base.filter(|_| !has_experiment).map(|base| base.experiment.name.as_str()),
        names: &names,
        printed: &statements::all_printed(&printouts),
    };
    let draft = drafter.verified(&trial)?;
    if !has_experiment {
        check_experiment_is_free(project, &name, draft.experiment.as_deref())?;
    }

    let mut files = NewFiles::default();
    for Running { program, files: own, .. } in &running {
        for file in own {
            files.add(format!("{}/{}", folders.in_project(program.version), file.name), file.contents());
        }
    }
    let old_file = std::path::absolute(locate(project, options.lesson)).unwrap_or_default();
    attachments::gather(&source, old_file.parent().unwrap_or(&old_file), &name, &mut files, diagnostics);
    if let Some(text) = &draft.experiment {
        files.add(experiment_of(&name), text.clone());
    }
    files.add(template_of(&name), draft.template.text.clone());
    let base_needs_commands = base.is_some() && project.settings.allow_commands;
    Ok(Adoption {
        files: files.create(project.root())?,
        needs_commands: !running.is_empty() || base_needs_commands,
        keeps_text: draft.keeps_text,
        numbers: findings(&source, &prose, draft),
        name: name.clone(),
    })
}

/// Refuses a name that is taken at once, before any program runs.
fn new_name(project: &Project, options: &Options<'_>) -> Result<String, Problem> {
    let stem = options.lesson.file_stem().unwrap_or_default().to_string_lossy();
    let name: String = options.name.unwrap_or(&stem).nfc().collect();
    let another = "give the lesson another name with `--name`";
    check_name(&name).map_err(|problem| if options.name.is_none() { problem.hint(another) } else { problem })?;
    let template = template_of(&name);
    if project.root().join(&template).symlink_metadata().is_ok() {
        return Err(
            Problem::new(format!("{template} already exists")).hint(format!("{another}, or move that file away"))
        );
    }
    Ok(name)
}

/// One that holds the `new` text is what a killed run left.
fn check_experiment_is_free(project: &Project, name: &str, new: Option<&str>) -> Result<(), Problem> {
    let (file, path) = (experiment_of(name), project.root().join(experiment_of(name)));
    if !path.exists() || new.is_some_and(|new| std::fs::read_to_string(&path).is_ok_and(|old| old == new)) {
        return Ok(());
    }
    let hint = format!("give the lesson another name with `--name`, or use its numbers with `--experiment {name}`");
    Err(Problem::new(format!("{file} already exists")).hint(hint))
}

fn may_run(
    project: &Project,
    source: &Arc<Source>,
    programs: &Programs,
    has_experiment: bool,
    diagnostics: &mut Diagnostics,
) -> Result<bool, Diagnostics> {
    let Some(first) = programs.programs.first() else { return Ok(false) };
    let place = source.span(source.line_range(source.line_of(first.pasted.range.start)));
    if has_experiment {
        let problem = Problem::new("this program stays as it is typed, since the lesson's experiment exists already")
            .hint("with another `--name`, the lesson gets an experiment of its own that runs the program");
        diagnostics.push(problem.at(&place).with_severity(crate::diagnostic::Severity::Warning));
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

/// The parts of the lesson that tags take the place of whole, in order.
fn program_blocks(running: &[Running]) -> Vec<std::ops::Range<usize>> {
    let mut blocks = Vec::new();
    for Running { program, files, .. } in running {
        blocks.extend(files.iter().map(|file| file.code.range.clone()));
        blocks.push(program.pasted.range.clone());
    }
    blocks.sort_by_key(|block| block.start);
    blocks
}

fn findings(source: &Source, prose: &Prose, draft: Draft<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for ((mention, verdict), proposal) in prose.mentions.iter().zip(draft.verdicts).zip(draft.proposals) {
        // Small words, a formula's digits and the numbers of a code sample would bury the ones that matter.
        let is_in_formula =
            source.text().get(..mention.range.start).is_some_and(|before| before.ends_with(['{', '^', '_']));
        let is_noise = matches!(mention.place, Place::SourceCode | Place::InlineCode)
            || ((mention.number.in_words || is_in_formula) && mention.number.value().abs() <= 10.0);
        if is_noise && verdict.binding.is_none() && !verdict.is_in_doubt && proposal.is_none() {
            continue;
        }
        findings.push(Finding {
            line: draft.template.line(mention.range.start, source.line_of(mention.range.start)),
            typed: mention.text.clone(),
            tag: verdict.binding.map(|binding| binding.edit.text),
            is_in_doubt: verdict.is_in_doubt,
            others: verdict.others,
            notes: verdict.notes,
            proposal,
        });
    }
    findings
}
