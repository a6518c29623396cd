//! What `translate` takes and prints.

use clap::Args;

use super::console::{Console, Outcome};
use crate::course::translate::{Completeness, LessonChoice, Request};
use crate::diagnostic::Diagnostics;
use crate::locale::Locale;
use crate::markdown::table;
use crate::project::Project;
use crate::translation::Progress;

const HEADINGS: [&str; 7] = ["language", "lesson", "translated", "fuzzy", "missing", "words", "words left"];

#[derive(Args)]
pub(super) struct Translate {
    /// Languages, such as de or pt-BR [default: every catalog that exists]
    #[arg(value_name = "LANG")]
    languages: Vec<String>,
    /// Show this language's translation beside each source, and fall back on it
    #[arg(long, value_name = "LANG", requires = "languages")]
    via: Option<String>,
    /// Take on this lesson, and none that was never named
    #[arg(long = "lesson", value_name = "NAME", requires = "languages")]
    lessons: Vec<String>,
    /// Take on the whole course again
    #[arg(long, requires = "languages", conflicts_with = "lessons")]
    all_lessons: bool,
}

pub(super) fn translate(project: &Project, arguments: &Translate, console: Console) -> Outcome {
    let locales = arguments.languages.iter().map(|tag| Locale::new(tag)).collect::<Result<Vec<_>, _>>()?;
    let request = Request {
        via: arguments.via.as_deref().map(Locale::new).transpose()?,
        lessons: match &arguments.lessons[..] {
            _ if arguments.all_lessons => LessonChoice::All,
            [] => LessonChoice::AsBefore,
            names => LessonChoice::Add(names.to_vec()),
        },
    };
    let mut diagnostics = Diagnostics::default();
    let outcome = crate::project::translate::translate(project, &locales, request, &mut diagnostics);
    let rows: Vec<Vec<String>> = diagnostics.keep(outcome).into_iter().flatten().map(cells).collect();
    if !rows.is_empty() {
        let is_count = HEADINGS.map(|heading| !["language", "lesson"].contains(&heading));
        console.print(&(table::write(&HEADINGS.map(str::to_owned), &rows, &is_count) + "\n"))?;
    }
    Ok(diagnostics)
}

fn cells(row: Completeness) -> Vec<String> {
    let Progress { translated, fuzzy, missing, words, words_left } = row.progress;
    let counts = [translated, fuzzy, missing, words, words_left].map(|count| count.to_string());
    [row.language, row.lesson].into_iter().chain(counts).collect()
}
