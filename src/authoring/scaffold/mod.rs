//! `init` and `new`: starter files for a project or a lesson. Nothing is ever overwritten.

mod new_files;
mod starters;

use std::collections::BTreeMap;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

pub(super) use self::new_files::NewFiles;
use self::starters::{LANGUAGES, add_starter, starter_language};
use crate::course::layout::{CONTENTS, EXPERIMENTS, LESSON_EXTENSION, LOCALES, OUTPUT, PARTIALS, STORE, TEMPLATES};
use crate::course::refused;
use crate::course::sources::source_languages;
use crate::diagnostic::{Diagnostics, Problem, Severity};
use crate::locale::Locale;
use crate::project::Project;

/// That of a new project, and of a new lesson that names none.
pub const DEFAULT_STARTER: &str = "cache";
const SITE: &str = "site";
const GIT_IGNORE: &str = ".gitignore";
const GIT_ATTRIBUTES: &str = "templates/.gitattributes";
const PRETTIER_IGNORE: &str = ".prettierignore";
/// Prettier takes a template for HTML, and what it does to a listed program or a generated file changes a lesson.
const NOT_FOR_PRETTIER: [&str; 5] = [EXPERIMENTS, TEMPLATES, OUTPUT, SITE, STORE];

/// What `init` or `new` made.
pub struct Scaffold {
    pub name: String,
    /// From the project's folder.
    pub files: Vec<String>,
    /// Whether building it starts a program.
    pub needs_commands: bool,
    pub warnings: Diagnostics,
}

/// Makes a project of one lesson in `folder`, which need not exist.
pub fn init(folder: &Path, language: Option<&str>) -> Result<Scaffold, Diagnostics> {
    let locale = Locale::new(language.unwrap_or(LANGUAGES[0].tag))?;
    let name = starter_language(&locale)?.first_lesson;
    if folder.join(EXPERIMENTS).exists() {
        let problem = Problem::new(format!("{} already has an `{EXPERIMENTS}` folder", folder.display()));
        return Err(problem.hint("add a lesson to it with `deney new NAME`, or name another folder").into());
    }
    let (mut files, mut warnings) = (NewFiles::default(), Diagnostics::default());
    let is_free = |file: &str| folder.join(file).symlink_metadata().is_err();
    if is_free(GIT_IGNORE) {
        files.add(GIT_IGNORE.to_owned(), format!("{STORE}/\n/{SITE}/\n"));
    } else if !lacking(&folder.join(GIT_IGNORE), &[SITE]).is_empty() {
        // The store keeps itself out of git. The site can't, since some hosts take it from a branch.
        let problem = Problem::new(format!("{GIT_IGNORE} is left as it is, so git doesn't ignore the site"));
        let problem = problem.hint(format!("add the line /{SITE}/ to it"));
        warnings.push(problem.with_severity(Severity::Warning));
    }
    if is_free(PRETTIER_IGNORE) {
        files.add(PRETTIER_IGNORE.to_owned(), NOT_FOR_PRETTIER.map(|name| format!("{name}/\n")).concat());
    } else {
        check_prettier_ignore(folder, &mut warnings);
    }
    if is_free(GIT_ATTRIBUTES) {
        files.add(
            GIT_ATTRIBUTES.to_owned(),
            "# Each line of a lock stands alone, so a merge can keep those of both sides.\n*.lock merge=union\n"
                .to_owned(),
        );
    }
    add_starter(&mut files, name, DEFAULT_STARTER, &locale)?;
    Ok(Scaffold { name: name.to_owned(), files: files.create(folder)?, needs_commands: false, warnings })
}

/// Those of the folders that an ignore file has no line for.
fn lacking<'a>(ignore_file: &Path, folders: &[&'a str]) -> Vec<&'a str> {
    let text = std::fs::read_to_string(ignore_file).unwrap_or_default();
    let is_listed = |name: &str| text.lines().any(|line| line.trim().trim_matches('/') == name);
    folders.iter().copied().filter(|name| !is_listed(name)).collect()
}

fn check_prettier_ignore(folder: &Path, warnings: &mut Diagnostics) {
    let missing = lacking(&folder.join(PRETTIER_IGNORE), &NOT_FOR_PRETTIER);
    if !missing.is_empty() {
        let problem = Problem::new(format!("{PRETTIER_IGNORE} is left as it is, so Prettier would spoil the lessons"))
            .hint(format!("add a line to it for each of: {}/", missing.join("/, ")));
        warnings.push(problem.with_severity(Severity::Warning));
    }
}

/// Adds an experiment and its template, by default in the language that most lessons are in.
pub fn add_lesson(project: &Project, name: &str, kind: &str, language: Option<&str>) -> Result<Scaffold, Diagnostics> {
    let name: String = name.strip_suffix(".toml").unwrap_or(name).nfc().collect();
    check_name(&name)?;
    let environment = project.environment();
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for tag in source_languages(&environment.root).into_values() {
        *counts.entry(tag).or_default() += 1;
    }
    let commonest = counts.iter().max_by_key(|(_, count)| **count).map(|(tag, _)| tag.as_str());
    let locale = Locale::new(language.or(commonest).unwrap_or(LANGUAGES[0].tag))?;

    let mut files = NewFiles::default();
    add_starter(&mut files, &name, kind, &locale)?;
    let needs_commands =
        environment.models.iter().any(|model| model.declaration.kind == kind && model.needs_permission);
    Ok(Scaffold { files: files.create(project.root())?, name, needs_commands, warnings: Diagnostics::default() })
}

/// A name must stay inside the project, be found by `build`, and be a file's name on every system.
pub(super) fn check_name(name: &str) -> Result<(), Problem> {
    let is_plain = |c: char| c.is_alphanumeric() || unicode_normalization::char::is_combining_mark(c);
    let is_portable = |part: &str| {
        part.starts_with(char::is_alphanumeric)
            && part.ends_with(is_plain)
            && part.chars().all(|c| is_plain(c) || "-_. ".contains(c))
    };
    if !name.split('/').all(is_portable) {
        return Err(Problem::new(format!("`{}` cannot be a lesson's name", name.escape_debug())).hint(
            "use letters, digits and dashes, with `/` for a folder inside the project, as in `caching/lifetimes`",
        ));
    }
    let template = Path::new(TEMPLATES).join(format!("{name}{LESSON_EXTENSION}").to_lowercase());
    if name.eq_ignore_ascii_case(CONTENTS) || [PARTIALS, LOCALES].iter().any(|folder| template.starts_with(folder)) {
        return Err(Problem::new(format!("the name `{name}` is kept for the contents, partials or catalogs"))
            .hint("choose another"));
    }
    refused::check_lesson(name).map_err(|reason| reason.problem(&format!("the name `{name}`")).hint("choose another"))
}
