//! What `audit` takes and prints.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::console::{Console, Outcome, counted};
use crate::authoring::audit::{self, Finding, Suggestion};
use crate::diagnostic::native;
use crate::project::Project;

#[derive(Args)]
pub(super) struct Audit {
    /// A Markdown file with numbers typed in
    #[arg(value_name = "LESSON.md")]
    pub lesson: PathBuf,
    /// The experiment that should have measured them: a name, or the path of any .toml file
    #[arg(long, value_name = "NAME")]
    pub experiment: String,
    /// The language that it is written in [default: its front matter's `language`]
    #[arg(long, value_name = "L")]
    pub lang: Option<String>,
    /// How to print what was found
    #[arg(long, value_enum, default_value_t = AuditFormat::Text)]
    pub format: AuditFormat,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum AuditFormat {
    Text,
    Json,
}

pub(super) fn audit(project: &Project, arguments: &Audit, console: Console) -> Outcome {
    let (audit, found) = audit::audit(project, &arguments.lesson, &arguments.experiment, arguments.lang.as_deref())?;
    console.print(&match arguments.format {
        AuditFormat::Text => audit.numbers.iter().map(|finding| describe(&native(&audit.file), finding)).collect(),
        AuditFormat::Json => serde_json::to_string_pretty(&audit).unwrap_or_default() + "\n",
    })?;
    if audit.unmatched == 0 {
        console.status(&format!("{} found, and none without a match", counted(audit.numbers.len(), "number")));
    }
    Ok(found)
}

fn describe(file: &str, Finding { line, column, text, matches }: &Finding) -> String {
    let choices: Vec<String> = matches.iter().map(describe_choice).collect();
    let verdict =
        if choices.is_empty() { "matches nothing".to_owned() } else { format!("is {}", choices.join("\n    or ")) };
    format!("{file}:{line}:{column}: {text} {verdict}\n")
}

fn describe_choice(choice: &Suggestion) -> String {
    let mut text = choice.placeholder.clone();
    if !choice.exact {
        text += &format!(" (prints {})", choice.prints);
    }
    if let Some(value) = &choice.value {
        text += &format!(", given this in [values]: {value}");
    }
    text
}
