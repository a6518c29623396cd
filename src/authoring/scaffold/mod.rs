//! `init` and `new`: starter files for a project or a lesson. Nothing is ever overwritten.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::course::layout::{CONTENTS, EXPERIMENTS, LESSON_EXTENSION, LOCALES, PARTIALS, STORE, TEMPLATES};
use crate::course::sources::source_languages;
use crate::diagnostic::{Diagnostics, Problem};
use crate::locale::Locale;
use crate::project::Project;

/// The model of a new project, and of a new lesson that names none.
pub(crate) const DEFAULT_MODEL: &str = "cache";
const IGNORE_FILE: &str = ".gitignore";

/// A language that has starter texts.
struct StarterLanguage {
    tag: &'static str,
    first_lesson: &'static str,
    starters: &'static [Starter],
}

/// A lesson to start from. Its texts hold `@title@`, `@language@`, and `@stem@` for the last part of its name.
struct Starter {
    kind: &'static str,
    experiment: &'static str,
    template: &'static str,
    /// Further files beside the experiment, by extension.
    beside: &'static [(&'static str, &'static str)],
}

macro_rules! starters {
    ($language:literal) => {
        &[
            starters!($language, "cache", &[]),
            starters!($language, "persistence", &[]),
            starters!($language, "command", &[(".py", include_str!("model.py"))]),
        ]
    };
    ($language:literal, $kind:literal, $beside:expr) => {
        Starter {
            kind: $kind,
            experiment: include_str!(concat!($language, "/", $kind, ".toml")),
            template: include_str!(concat!($language, "/", $kind, ".md.hbs")),
            beside: $beside,
        }
    };
}

/// The first is the default.
const LANGUAGES: [StarterLanguage; 2] = [
    StarterLanguage { tag: "en", first_lesson: "first-lesson", starters: starters!("en") },
    StarterLanguage { tag: "tr", first_lesson: "ilk-ders", starters: starters!("tr") },
];

/// What `init` or `new` made.
pub(crate) struct Scaffold {
    pub name: String,
    /// From the project's folder.
    pub files: Vec<String>,
    /// Whether building it starts a program.
    pub needs_commands: bool,
}

impl Project {
    /// Makes a project of one lesson in `folder`, which need not exist.
    pub(crate) fn init(folder: &Path, language: Option<&str>) -> Result<Scaffold, Diagnostics> {
        let locale = Locale::new(language.unwrap_or(LANGUAGES[0].tag))?;
        let name = starter_language(&locale)?.first_lesson;
        if folder.join(EXPERIMENTS).exists() {
            let problem = Problem::new(format!("{} already has an `{EXPERIMENTS}` folder", folder.display()));
            return Err(problem.hint("add a lesson to it with `deney new NAME`, or name another folder").into());
        }
        let mut files = lesson_files(name, DEFAULT_MODEL, &locale)?;
        // An existing one can stay as it is, since the store also keeps itself out of git.
        if folder.join(IGNORE_FILE).symlink_metadata().is_err() {
            files.insert(IGNORE_FILE.to_owned(), format!("{STORE}/\n"));
        }
        create_all(folder, &files)?;
        Ok(Scaffold { name: name.to_owned(), files: files.into_keys().collect(), needs_commands: false })
    }

    /// Adds an experiment and its template, by default in the language that most lessons are in.
    pub(crate) fn add_lesson(&self, name: &str, kind: &str, language: Option<&str>) -> Result<Scaffold, Diagnostics> {
        let name: String = name.strip_suffix(".toml").unwrap_or(name).nfc().collect();
        check_name(&name)?;
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        source_languages(&self.environment().root).into_values().for_each(|tag| *counts.entry(tag).or_default() += 1);
        let commonest = counts.iter().max_by_key(|(_, count)| **count).map(|(tag, _)| tag.as_str());
        let locale = Locale::new(language.or(commonest).unwrap_or(LANGUAGES[0].tag))?;
        let files = lesson_files(&name, kind, &locale)?;
        create_all(self.root(), &files)?;
        let needs_commands =
            self.environment().models.iter().any(|model| model.declaration.kind == kind && model.needs_permission);
        Ok(Scaffold { name, files: files.into_keys().collect(), needs_commands })
    }
}

fn starter_language(locale: &Locale) -> Result<&'static StarterLanguage, Problem> {
    let tag = locale.tag();
    LANGUAGES.iter().find(|language| tag.split('-').next() == Some(language.tag)).ok_or_else(|| {
        let known = LANGUAGES.map(|language| language.tag);
        Problem::new(format!("starter text exists in {}, and not in `{tag}`", known.join(" and "))).hint(format!(
            "pass `--lang {}`; then rewrite the template and set `language: {tag}` in it, or run `deney translate {tag}`",
            known[0]
        ))
    })
}

/// A name must stay inside the project, be found by `build`, and be a file's name on every system.
fn check_name(name: &str) -> Result<(), Problem> {
    let is_plain = |c: char| c.is_alphanumeric() || unicode_normalization::char::is_combining_mark(c);
    let is_sound = |part: &str| {
        part.starts_with(char::is_alphanumeric)
            && part.ends_with(is_plain)
            && part.chars().all(|c| is_plain(c) || "-_. ".contains(c))
    };
    if !name.split('/').all(is_sound) {
        return Err(Problem::new(format!("`{}` cannot be a lesson's name", name.escape_debug())).hint(
            "use letters, digits and dashes, with `/` for a folder inside the project, as in `caching/lifetimes`",
        ));
    }
    let template = Path::new(TEMPLATES).join(format!("{name}{LESSON_EXTENSION}").to_lowercase());
    if name.eq_ignore_ascii_case(CONTENTS) || [PARTIALS, LOCALES].iter().any(|folder| template.starts_with(folder)) {
        return Err(Problem::new(format!("the name `{name}` is kept for the contents, partials or catalogs"))
            .hint("choose another"));
    }
    Ok(())
}

/// By path from the project's folder.
fn lesson_files(name: &str, kind: &str, locale: &Locale) -> Result<BTreeMap<String, String>, Problem> {
    let starters = starter_language(locale)?.starters;
    let starter = starters.iter().find(|starter| starter.kind == kind);
    let starter = starter.ok_or_else(|| Problem::unknown("model", kind, starters.iter().map(|known| known.kind)))?;
    let stem = name.rsplit('/').next().unwrap_or(name);
    let title = title(stem, locale);
    let fill = |text: &str| text.replace("@stem@", stem).replace("@title@", &title).replace("@language@", locale.tag());
    let own = [(EXPERIMENTS, ".toml", starter.experiment), (TEMPLATES, LESSON_EXTENSION, starter.template)];
    let beside = starter.beside.iter().map(|(extension, text)| (EXPERIMENTS, *extension, *text));
    let file = |(folder, extension, text)| (format!("{folder}/{name}{extension}"), fill(text));
    Ok(own.into_iter().chain(beside).map(file).collect())
}

/// `first-lesson` gives `First lesson`.
fn title(stem: &str, locale: &Locale) -> String {
    let words = stem.replace(['-', '_'], " ");
    let mut letters = words.chars();
    let first = letters.next().map(|c| if c == 'i' && locale.is_turkish() { 'İ' } else { c });
    first.into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Makes every file or none.
fn create_all(root: &Path, files: &BTreeMap<String, String>) -> Result<(), Problem> {
    if let Some(file) = files.keys().find(|file| root.join(file).symlink_metadata().is_ok()) {
        return Err(Problem::new(format!("{file} already exists")).hint("choose another name, or move that file away"));
    }
    let mut made = Vec::new();
    for (file, text) in files {
        let path = root.join(file);
        if let Err(error) = create(&path, text, &mut made) {
            for path in made.iter().rev() {
                // What stopped the writing is the fault to report, not a failure to tidy up after it.
                std::fs::remove_file(path).or_else(|_| std::fs::remove_dir(path)).unwrap_or_default();
            }
            return Err(Problem::new(format!("cannot create {}: {error}", path.display()))
                .hint("nothing was written; choose another place, or allow writing there"));
        }
    }
    Ok(())
}

/// Adds each folder and file that it makes to `made`.
fn create(path: &Path, text: &str, made: &mut Vec<PathBuf>) -> std::io::Result<()> {
    let folders: Vec<&Path> = path.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty()).collect();
    for folder in folders.into_iter().rev().filter(|folder| !folder.exists()) {
        std::fs::create_dir(folder)?;
        made.push(folder.to_owned());
    }
    let mut file = std::fs::File::create_new(path)?;
    made.push(path.to_owned());
    file.write_all(text.as_bytes())
}
