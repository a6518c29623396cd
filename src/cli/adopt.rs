//! What `adopt` takes and prints.

use std::path::{Path, PathBuf};

use clap::Args;
use unicode_width::UnicodeWidthStr;

use super::adopt_translation::adopt_translation;
use super::console::{Console, Outcome};
use super::scaffold::{next_build, show_created};
use crate::authoring::adopt::{self, Finding, LessonReport, Options};
use crate::course::layout::{experiment_of, template_of};
use crate::diagnostic::native;
use crate::diagnostic::{Diagnostics, Problem};
use crate::project::Project;

#[derive(Args)]
pub(super) struct Adopt {
    /// Markdown lessons with numbers typed in, in the course's order. They are left as they are
    #[arg(value_name = "OLD.md", required = true)]
    pub lessons: Vec<PathBuf>,
    /// The new lesson's name, such as caching/lifetimes [default: the file's]
    #[arg(long, value_name = "NAME")]
    pub name: Option<String>,
    /// An existing experiment, whose numbers are used too
    #[arg(long, value_name = "NAME")]
    pub experiment: Option<String>,
    /// The language that it is written in [default: its front matter's `language`]
    #[arg(long, value_name = "L")]
    pub lang: Option<String>,
    /// Take it as a translation of this lesson, and fill its language's catalog
    #[arg(long, value_name = "NAME", conflicts_with_all = ["name", "experiment"])]
    pub translation_of: Option<String>,
}

pub(super) fn adopt(project: &Project, start: Option<&Path>, arguments: &Adopt, console: Console) -> Outcome {
    if let Some(lesson) = &arguments.translation_of {
        let [page] = &arguments.lessons[..] else {
            return Err(Problem::new("`--translation-of` takes one page").hint("run `adopt` once for each").into());
        };
        return adopt_translation(project, page, lesson, arguments.lang.as_deref(), console);
    }
    let options = Options {
        lessons: &arguments.lessons,
        name: arguments.name.as_deref(),
        experiment: arguments.experiment.as_deref(),
        language: arguments.lang.as_deref(),
    };
    let mut diagnostics = Diagnostics::default();
    let adoption = adopt::adopt(project, &options, &mut diagnostics);
    if let Some(adoption) = diagnostics.keep(adoption).filter(|adoption| !adoption.lessons.is_empty()) {
        show_created(&adoption.files, Path::new(""), console);
        let name = if let [only] = &adoption.lessons[..] { only.name.as_str() } else { "" };
        let needs_commands = adoption.lessons.iter().any(|lesson| lesson.needs_commands);
        console.print(&(report(&adoption.lessons) + &next_build(start, name, needs_commands)))?;
    }
    Ok(diagnostics)
}

/// What needs the author comes first.
fn report(lessons: &[LessonReport]) -> String {
    let (in_doubt, doubt_count) = numbers("In doubt", lessons, |finding| finding.is_in_doubt);
    let (typed, typed_count) = numbers("Still typed", lessons, |finding| !finding.is_in_doubt && finding.tag.is_none());
    let (bound, bound_count) = numbers("Bound", lessons, |finding| !finding.is_in_doubt && finding.tag.is_some());
    let notes = lessons.iter().flat_map(|lesson| &lesson.notes).map(|note| format!("  {note}\n")).collect();
    let mut declared = String::new();
    for lesson in lessons {
        for (kind, names) in [("params", &lesson.params), ("grids", &lesson.grids)] {
            if !names.is_empty() {
                declared += &format!("  {} has the {kind} {}\n", native(experiment_of(&lesson.name)), names.join(", "));
            }
        }
    }
    let old = if lessons.len() == 1 { "the old lesson" } else { "each old lesson" };
    let outcome = match lessons.iter().all(|lesson| lesson.keeps_text) {
        true => format!("A trial build gave {old} word for word.\n"),
        false => format!("A trial build gave {old}, but for what its programs now print.\n"),
    };
    let counts = format!("{bound_count} bound, {doubt_count} in doubt, {typed_count} still typed. ");
    [
        in_doubt,
        section("In the programs' texts", notes),
        typed,
        bound,
        section("To edit and use", declared),
        counts,
        outcome,
    ]
    .concat()
}

fn section(heading: &str, lines: String) -> String {
    if lines.is_empty() { lines } else { format!("{heading}:\n{lines}\n") }
}

/// A section with those that are wanted, by their lines in the templates, and how many they are.
fn numbers(heading: &str, lessons: &[LessonReport], is_wanted: fn(&Finding) -> bool) -> (String, usize) {
    let (mut lines, mut count) = (String::new(), 0);
    for lesson in lessons {
        let findings: Vec<&Finding> = lesson.numbers.iter().filter(|finding| is_wanted(finding)).collect();
        let Some(width) = findings.iter().map(|finding| finding.typed.width().min(24)).max() else { continue };
        lines += &format!("  {}\n", native(template_of(&lesson.name)));
        lines.extend(findings.iter().map(|finding| describe(finding, width)));
        count += findings.len();
    }
    (section(heading, lines), count)
}

fn describe(finding: &Finding, width: usize) -> String {
    let mut lines: Vec<String> = finding.tag.iter().cloned().collect();
    if finding.is_in_doubt && finding.tag.is_none() {
        lines.push("still typed".to_owned());
    }
    lines.extend(finding.notes.iter().map(|note| format!("note: {note}")));
    let verb = if finding.tag.is_some() { "or" } else { "equals" };
    lines.extend(finding.others.iter().map(|other| format!("{verb} {other}")));
    if let Some(proposal) = &finding.proposal {
        lines.extend([format!("perhaps {}", proposal.tag), format!("with {}", proposal.value)]);
    }
    let padding = " ".repeat(width.saturating_sub(finding.typed.width()));
    let first = format!("{:>5}  {}{padding}  ", finding.line, finding.typed);
    let text = first + &lines.join(&format!("\n{}", " ".repeat(width + 11)));
    format!("{}\n", text.trim_end())
}
