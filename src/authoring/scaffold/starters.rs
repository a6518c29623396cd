//! The lessons that `init` and `new` start from, in each language that has them.

use super::NewFiles;
use crate::course::layout::{EXPERIMENTS, experiment_of, template_of};
use crate::diagnostic::Problem;
use crate::locale::Locale;

pub struct StarterLanguage {
    pub tag: &'static str,
    pub first_lesson: &'static str,
    starters: &'static [Starter],
}

/// Its texts hold `@title@`, `@language@`, and `@stem@` for the last part of its name.
struct Starter {
    kind: &'static str,
    experiment: &'static str,
    template: &'static str,
    /// A further file beside the experiment: its extension and its text.
    beside: Option<(&'static str, &'static str)>,
}

macro_rules! starter {
    ($language:literal, $kind:literal, $beside:expr) => {
        Starter {
            kind: $kind,
            experiment: include_str!(concat!($language, "/", $kind, ".toml")),
            template: include_str!(concat!($language, "/", $kind, ".md.hbs")),
            beside: $beside,
        }
    };
}

macro_rules! starters_in {
    ($language:literal) => {
        &[
            starter!($language, "cache", None),
            starter!($language, "persistence", None),
            starter!($language, "service", None),
            starter!($language, "command", Some(("py", include_str!("model.py")))),
            starter!($language, "arithmetic", None),
            starter!($language, "data", Some(("csv", include_str!("sample.csv")))),
        ]
    };
}

/// The first is the default.
pub const LANGUAGES: [StarterLanguage; 2] = [
    StarterLanguage { tag: "en", first_lesson: "first-lesson", starters: starters_in!("en") },
    StarterLanguage { tag: "tr", first_lesson: "ilk-ders", starters: starters_in!("tr") },
];

pub fn starter_language(locale: &Locale) -> Result<&'static StarterLanguage, Problem> {
    let tag = locale.tag();
    LANGUAGES.iter().find(|language| locale.language() == language.tag).ok_or_else(|| {
        let known = LANGUAGES.map(|language| language.tag);
        Problem::new(format!("starter text exists in {}, and not in `{tag}`", known.join(" and "))).hint(format!(
            "pass `--lang {}`; then rewrite the template and set `language: {tag}` in it, or run `deney translate {tag}`",
            known[0]
        ))
    })
}

/// Adds the files of a lesson, with its template last.
pub fn add_starter(files: &mut NewFiles, name: &str, kind: &str, locale: &Locale) -> Result<(), Problem> {
    let starters = starter_language(locale)?.starters;
    let starter = starters.iter().find(|starter| starter.kind == kind);
    let starter = starter.ok_or_else(|| Problem::unknown("model", kind, starters.iter().map(|known| known.kind)))?;
    let stem = name.rsplit('/').next().unwrap_or(name);
    let title = locale.capitalized(&stem.replace(['-', '_'], " "));
    let fill = |text: &str| text.replace("@stem@", stem).replace("@title@", &title).replace("@language@", locale.tag());
    if let Some((extension, text)) = starter.beside {
        files.add(format!("{EXPERIMENTS}/{name}.{extension}"), text);
    }
    files.add(experiment_of(name), fill(starter.experiment));
    files.add(template_of(name), fill(starter.template));
    Ok(())
}
