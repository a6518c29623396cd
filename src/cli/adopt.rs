//! What `adopt` takes and prints.

use std::path::{Path, PathBuf};

use clap::Args;
use unicode_width::UnicodeWidthStr;

use super::adopt_translation::adopt_translation;
use super::console::{Console, Outcome};
use super::scaffold::{next_build, show_created};
use crate::authoring::adopt::{self, Adoption, Finding, Options};
use crate::course::layout::template_of;
use crate::diagnostic::Diagnostics;
use crate::project::Project;

#[derive(Args)]
pub(super) struct Adopt {
    /// A Markdown lesson with numbers typed in. It is left as it is
    #[arg(value_name = "OLD.md")]
    pub lesson: PathBuf,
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
        return adopt_translation(project, &arguments.lesson, lesson, arguments.lang.as_deref(), console);
    }
    let options = Options {
        lesson: &arguments.lesson,
        name: arguments.name.as_deref(),
        experiment: arguments.experiment.as_deref(),
        language: arguments.lang.as_deref(),
    };
    let mut diagnostics = Diagnostics::default();
    let adoption = adopt::adopt(project, &options, &mut diagnostics);
    if let Some(adoption) = diagnostics.keep(adoption) {
        show_created(&adoption.files, Path::new(""), console);
        console.print(&(report(&adoption) + &next_build(start, &adoption.name, adoption.needs_commands)))?;
    }
    Ok(diagnostics)
}

fn report(adoption: &Adoption) -> String {
    let (mut bound, mut in_doubt, mut typed) = (Vec::new(), Vec::new(), Vec::new());
    for finding in &adoption.numbers {
        match (finding.is_in_doubt, &finding.tag) {
            (true, _) => in_doubt.push(finding),
            (false, Some(_)) => bound.push(finding),
            (false, None) => typed.push(finding),
        }
    }
    let width = adoption.numbers.iter().map(|finding| finding.typed.width()).max().unwrap_or(0).min(24);
    let mut text = String::new();
    if !adoption.numbers.is_empty() {
        text += &format!("The numbers, by their lines in {}\n\n", template_of(&adoption.name));
    }
    for (heading, findings) in [("Bound", &bound), ("In doubt", &in_doubt), ("Still typed", &typed)] {
        if !findings.is_empty() {
            text += &format!("{heading}:\n");
            text.extend(findings.iter().map(|finding| describe(finding, width)));
            text.push('\n');
        }
    }
    text += &format!("{} bound, {} in doubt, {} still typed. ", bound.len(), in_doubt.len(), typed.len());
    text + match adoption.keeps_text {
        true => "A trial build gave the old lesson word for word.\n",
        false => "A trial build gave the old lesson, but for what its programs now print.\n",
    }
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
