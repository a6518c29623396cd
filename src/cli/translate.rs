//! What `translate` takes and prints.

use clap::Args;

use super::console::{Console, Outcome};
use crate::diagnostic::Diagnostics;
use crate::lesson::markdown;
use crate::project::Project;

#[derive(Args)]
pub(super) struct Translate {
    /// Languages, such as de or pt-BR [default: every catalog that exists]
    #[arg(value_name = "LANG")]
    languages: Vec<String>,
}

pub(super) fn translate(project: &Project, Translate { languages }: &Translate, console: Console) -> Outcome {
    let mut found = Diagnostics::default();
    let outcome = crate::project::translate::translate(project, languages, &mut found);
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
