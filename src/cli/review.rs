//! What `review` takes and prints.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::build::show_build;
use super::console::{Console, Outcome, counted};
use crate::course::review::{Entry, Review};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity};
use crate::locale::Locale;
use crate::maps::HashSet;
use crate::markdown::escape;
use crate::project::{BuildOptions, Project};
use crate::statements::in_language;

const FALSE: [&str; 3] = ["False", "Yanlış", "Falsch"];
const HELD: [&str; 3] = ["Held", "Bekletilen", "Zurückgehalten"];
const CHANGED: [&str; 3] = ["Changed", "Değişen", "Geändert"];
const UNGUARDED: [&str; 3] = ["Unguarded", "Korumasız", "Ungesichert"];
const BEFORE: [&str; 3] = ["Before", "Önce", "Vorher"];
const NOW: [&str; 3] = ["Now", "Şimdi", "Jetzt"];
const NOTHING_CHANGED: [&str; 3] = [
    "No sentence is false or held, and no number has changed.",
    "Yanlış ya da bekletilen cümle yok; değişen sayı da yok.",
    "Kein Satz ist falsch oder zurückgehalten, und keine Zahl hat sich geändert.",
];
const NOTHING_UNGUARDED: [&str; 3] = [
    "Every statement is guarded by a claim.",
    "Her yargı bir iddiayla korunuyor.",
    "Jede Aussage ist durch eine Behauptung gesichert.",
];

#[derive(Args)]
pub(super) struct ReviewArguments {
    /// Lessons or experiments to review [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Take the held sentences as true of today's numbers, and build
    #[arg(long, conflicts_with_all = ["since", "unguarded"])]
    accept: bool,
    /// Compare with this git commit, in place of output/
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// List the statements that no claim guards, in place of the changed ones
    #[arg(long)]
    unguarded: bool,
    #[arg(long, value_enum, default_value = "markdown")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Markdown,
    Json,
}

pub(super) fn review(project: &Project, arguments: ReviewArguments, console: Console) -> Outcome {
    let (mut reviews, report) = project.review(&arguments.names, arguments.since.as_deref());
    let count = |entries: fn(&Review) -> usize| reviews.iter().map(entries).sum::<usize>();
    let (false_count, held_count) = (count(|review| review.false_sentences.len()), count(|review| review.held.len()));
    if arguments.accept {
        let built = project.build(&BuildOptions { names: arguments.names, accept: true, ..BuildOptions::default() });
        // Only those whose lock was written are accepted: the disk may be full, or another lesson may have an error.
        let written: HashSet<PathBuf> = built.written.iter().map(|file| project.root().join(file)).collect();
        let mut accepted = 0;
        for review in reviews.iter_mut().filter(|own| own.lock.as_ref().is_some_and(|lock| written.contains(lock))) {
            accepted += review.held.len();
            review.changed.append(&mut review.held);
        }
        if accepted > 0 || !built.has_errors() {
            console.status(&format!("accepted {}", counted(accepted, "held sentence")));
        }
        match arguments.format {
            Format::Markdown => show_build(&built, console)?,
            Format::Json => console.print(&json(&reviews, false))?,
        };
        return Ok(built.diagnostics);
    }

    // The review itself tells of the false and the held sentences.
    let mut diagnostics = Diagnostics::default();
    let errors = report.diagnostics.iter().filter(|diagnostic| diagnostic.severity() == Severity::Error);
    errors.for_each(|error| diagnostics.push(error.clone()));
    console.print(&match arguments.format {
        Format::Json => json(&reviews, arguments.unguarded),
        Format::Markdown => markdown(&reviews, arguments.unguarded, diagnostics.is_empty()),
    })?;
    if false_count + held_count > 0 {
        let problem = Problem::new(format!("{false_count} false, {held_count} held")).hint(match held_count {
            0 => "reword each false sentence and its claim, or add an `{{else}}` branch",
            _ => "reword a held sentence, bind its number or put it in a claim; `--accept` takes the rest as true",
        });
        diagnostics.push(Diagnostic::from(problem).with_severity(Severity::Failure));
    }
    Ok(diagnostics)
}

fn json(reviews: &[Review], with_unguarded: bool) -> String {
    let all = |entries: fn(&Review) -> &Vec<Entry>| serde_json::json!(Vec::from_iter(reviews.iter().flat_map(entries)));
    let mut json = serde_json::json!({
        "false": all(|review| &review.false_sentences),
        "held": all(|review| &review.held),
        "changed": all(|review| &review.changed),
    });
    if with_unguarded {
        json["unguarded"] = all(|review| &review.unguarded);
    }
    format!("{json:#}\n")
}

/// `is_whole` says that every lesson could be built, so that finding nothing means something.
fn markdown(reviews: &[Review], with_unguarded: bool, is_whole: bool) -> String {
    let mut blocks = Vec::new();
    for review in reviews {
        let locale = review.locale.as_ref();
        let last = if with_unguarded { (UNGUARDED, &review.unguarded) } else { (CHANGED, &review.changed) };
        let mut lists = vec![(FALSE, &review.false_sentences), (HELD, &review.held), last];
        lists.retain(|(_, entries)| !entries.is_empty());
        if !lists.is_empty() {
            blocks.push(format!("## {} (`{}`)\n", escape::text(&review.title), review.lesson));
        }
        for (heading, entries) in lists {
            blocks.push(format!("### {} ({})\n", in_language(heading, locale), entries.len()));
            blocks.push(entries.iter().map(|entry| item(entry, locale)).collect());
        }
    }
    if blocks.is_empty() && is_whole {
        let nothing = if with_unguarded { NOTHING_UNGUARDED } else { NOTHING_CHANGED };
        blocks.push(format!("{}\n", in_language(nothing, reviews.iter().find_map(|review| review.locale.as_ref()))));
    }
    blocks.join("\n")
}

fn item(entry: &Entry, locale: Option<&Locale>) -> String {
    // Messages put names in backticks, which stay.
    let parts = entry
        .why
        .split('`')
        .enumerate()
        .map(|(place, part)| if place % 2 == 0 { escape::text(part) } else { part.replace('\n', " ") });
    let mut item = format!("- `{}:{}`: {}\n", entry.file, entry.line, parts.collect::<Vec<_>>().join("`"));
    match entry.before.as_ref().filter(|before| **before != entry.text) {
        Some(before) => {
            item += &format!("  - {}: {}\n", in_language(BEFORE, locale), escape::text(before));
            item += &format!("  - {}: {}\n", in_language(NOW, locale), escape::text(&entry.text));
        }
        None => item += &format!("  - {}\n", escape::text(&entry.text)),
    }
    item
}
