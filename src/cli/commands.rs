//! What `build`, `run`, `check` and `translate` print.

use clap::CommandFactory;

use super::Outcome;
use super::arguments::{Arguments, Build, Format, Run};
use super::console::{Console, counted};
use crate::diagnostic::Diagnostics;
use crate::host::runner::Tally;
use crate::lesson::markdown;
use crate::project::{BuildOptions, Project, Report, RunOptions};

fn work_done(Tally { computed, stored }: Tally) -> String {
    format!("{} run, {stored} from stored results", counted(computed, "point"))
}

pub(super) fn build(project: &Project, Build { names, lang, draft, force, watch }: Build, console: Console) -> Outcome {
    let options = BuildOptions { names, language: lang, draft, force };
    if watch {
        return super::authoring::watch(project, &options, console, |_| {});
    }
    let report = project.build(&options);
    show_build(&report, console)?;
    Ok(report.diagnostics)
}

pub(super) fn show_build(report: &Report, console: Console) -> Outcome {
    console.print(&report.changes.iter().map(|line| format!("{line}\n")).collect::<String>())?;
    for (verb, files) in [("wrote", &report.written), ("removed", &report.removed)] {
        files.iter().for_each(|file| console.status(&format!("{verb} {}", file.display())));
    }
    let changed = report.written.len() + report.removed.len();
    if report.is_success() || changed > 0 {
        console.status(&format!("{}; {} changed", work_done(report.tally), counted(changed, "file")));
    }
    Ok(Diagnostics::default())
}

pub(super) fn check(project: &Project, strict: bool, console: Console) -> Diagnostics {
    let report = project.check(strict);
    if report.is_success() {
        console.status(&format!(
            "{} run; every claim holds and output/ is up to date",
            counted(report.tally.computed, "point")
        ));
    }
    report.diagnostics
}

pub(super) fn run(project: &Project, arguments: &Run, console: Console) -> Outcome {
    if let Some(shard) = arguments.shard {
        let (tally, found) = project.run_shard(&arguments.experiment, &arguments.set, shard)?;
        console.status(&work_done(tally));
        return Ok(found);
    }
    let measured = project.run(
        &arguments.experiment,
        &RunOptions { set: arguments.set.clone(), keep_files: arguments.keep_files.clone() },
    )?;
    let table = arguments.table.as_deref();
    console.print(&match arguments.format {
        Format::Table => measured.text(table),
        Format::Json => measured.json(table),
        Format::Csv => measured.csv(table),
    }?)?;
    console.status(&work_done(measured.tally));
    Ok(measured.warnings().clone())
}

pub(super) fn translate(project: &Project, languages: &[String], console: Console) -> Outcome {
    let mut found = Diagnostics::default();
    let outcome = project.translate(languages, &mut found);
    let rows: Vec<Vec<String>> = found
        .keep(outcome)
        .into_iter()
        .flatten()
        .map(|row| {
            let counts =
                [row.progress.translated, row.progress.fuzzy, row.progress.missing].map(|count| count.to_string());
            [row.language, row.lesson].into_iter().chain(counts).collect()
        })
        .collect();
    if !rows.is_empty() {
        let headings = ["language", "lesson", "translated", "fuzzy", "missing"].map(str::to_owned);
        console.print(&(markdown::table(&headings, &rows, &[false, false, true, true, true]) + "\n"))?;
    }
    Ok(found)
}

pub(super) fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "deney", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}
