//! What `adopt --translation-of` prints.

use std::path::Path;

use super::console::{Console, Outcome};
use crate::authoring::translated::{self, Options, Remark, Report};
use crate::diagnostic::Diagnostics;
use crate::diagnostic::native;
use crate::project::Project;
use crate::text::printable;

/// The catalog has the rest, so each list stops here.
const MOST_LISTED: usize = 12;
const LONGEST_QUOTE: usize = 60;
const LONGEST_DOUBT: usize = 140;

pub(super) fn adopt_translation(
    project: &Project,
    page: &Path,
    lesson: &str,
    language: Option<&str>,
    console: Console,
) -> Outcome {
    let mut diagnostics = Diagnostics::default();
    let adopted = translated::adopt(project, &Options { page, lesson, language }, &mut diagnostics);
    if let Some(report) = diagnostics.keep(adopted).flatten() {
        console.print(&describe(&report))?;
    }
    Ok(diagnostics)
}

fn describe(report: &Report) -> String {
    let mut text = String::new();
    for (heading, remarks) in [
        ("Fuzzy, for you to check; each entry's comment says why", &report.fuzzy),
        ("Left out, since the source has nothing like it there", &report.unused),
        ("Left out, since the catalog has another translation", &report.declined),
        ("Still to translate, since the page doesn't show it", &report.missing),
    ] {
        if !remarks.is_empty() {
            text += &format!("{heading}:\n{}\n", list(remarks));
        }
    }
    let Report { catalog, lesson, approved, .. } = report;
    let (fuzzy, missing, kept) = (report.fuzzy.len(), report.missing.len(), report.known + report.declined.len());
    text + &format!(
        "{lesson} in {}: {approved} approved, {fuzzy} fuzzy, {missing} missing, {kept} kept\n",
        native(catalog)
    )
}

fn list(remarks: &[Remark]) -> String {
    let mut text = String::new();
    for Remark { file, line, text: quote, doubts } in remarks.iter().take(MOST_LISTED) {
        text += &format!("  {}:{line}  {}\n", native(file), shortened(quote, LONGEST_QUOTE));
        text.extend(doubts.first().map(|doubt| format!("      {}\n", shortened(doubt, LONGEST_DOUBT))));
    }
    if remarks.len() > MOST_LISTED {
        text += &format!("  and {} more\n", remarks.len() - MOST_LISTED);
    }
    text
}

fn shortened(text: &str, most: usize) -> String {
    let text = printable(text);
    if text.chars().count() > most { format!("{}…", format!("{text:.most$}").trim_end()) } else { text }
}
