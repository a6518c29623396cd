//! Compares `output/` with a built course, and brings it up to date.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use super::{Project, Report};
use crate::course::layout::{OUTPUT, STORE};
use crate::course::{Built, Course, Environment, Request, changes, review};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity};
use crate::host::atomic;
use crate::host::generated::{Difference, GeneratedFolder, State};
use crate::machine::names;
use crate::publish::markdown::{self, Kept};

fn folder(project: &Project) -> GeneratedFolder {
    GeneratedFolder::in_project(project.root(), OUTPUT, "build")
}

pub fn copied_attachments(project: &Project) -> BTreeSet<String> {
    folder(project).unmarked_files().map(names::folded).collect()
}

/// The caller holds the project's lock.
pub fn update(project: &Project, course: &Course, force: bool, report: &mut Report) {
    let (output, kept) = (folder(project), Kept::new(course));
    let whole = if course.is_whole() { None } else { from_stored_results(project, &course.environment) };
    let mut files = markdown::files(course);
    let left_over = output.left_over(&files, |file, source| kept.has(file, source));
    let removed: BTreeSet<&str> = left_over.iter().map(|difference| difference.path.as_str()).collect();
    let stays = |file: &str| output.has(file) && (!removed.contains(file) || markdown::is_contents(file));
    markdown::add_contents(whole.as_ref().unwrap_or(course), &mut files, &stays);
    files.retain(|file, _| course.builds(file.split('/').next().unwrap_or_default()) || !markdown::is_contents(file));

    let mut differences: Vec<Difference<'_>> = left_over;
    differences.retain(|difference| !files.contains_key(&difference.path));
    let differences = output.compare_after(differences, &files);
    let changed = changed_numbers(course, &differences, &output);
    output.remove_unfinished();
    let changes = output.apply(&differences, force, &mut report.diagnostics);
    let written: BTreeSet<&PathBuf> = changes.written.iter().collect();
    let published = changed.into_iter().filter(|numbers| written.contains(&Path::new(OUTPUT).join(&numbers.file)));
    report.changes = published.map(|numbers| (numbers.lesson, numbers.shifts)).collect();
    report.add_changes(changes);
    if let Some(whole) = &whole {
        report_left_stale(project, course, whole, &mut report.diagnostics);
    }
}

/// Like [`update`], where only these lessons have changed, and they still have the same files and titles.
pub fn update_lessons(project: &Project, course: &Course, names: &[String], force: bool, report: &mut Report) {
    let output = folder(project);
    let files = names.iter().flat_map(|name| markdown::files_of(course, &course.built[name])).collect();
    let changes = output.apply(&output.compare(&files), force, &mut report.diagnostics);
    report.add_changes(changes);
}

/// Reports each way in which `output/` differs from the course. The contents are checked only with the whole of it.
pub fn check(project: &Project, course: &Course, diagnostics: &mut Diagnostics) {
    let (output, kept) = (folder(project), Kept::new(course));
    let mut files = markdown::files(course);
    if course.is_whole() {
        markdown::add_contents(course, &mut files, &|file| output.has(file));
    }
    let differences = output.compare_after(output.left_over(&files, |file, source| kept.has(file, source)), &files);
    output.report(&differences, diagnostics);
    if differences.iter().any(|difference| matches!(difference.state, State::Stale(_))) {
        report_outdated_store(project, course, diagnostics);
    }
}

/// A `serve` in another terminal watches this file.
pub fn last_build_file(project: &Project) -> PathBuf {
    project.root().join(STORE).join("last-build")
}

pub fn announce_build(project: &Project) {
    // If this fails, such a preview only waits for the next save.
    atomic::replace(&last_build_file(project), |file| writeln!(file, "{}", std::process::id())).unwrap_or_default();
}

/// What writing one file of `output/` will change.
struct ChangedNumbers {
    lesson: String,
    file: String,
    shifts: Vec<String>,
}

fn changed_numbers(course: &Course, differences: &[Difference<'_>], output: &GeneratedFolder) -> Vec<ChangedNumbers> {
    let differing: BTreeSet<&str> = differences.iter().map(|difference| difference.path.as_str()).collect();
    let mut changed = Vec::new();
    for (name, built) in &course.built {
        let file = match &built.lesson {
            Some(lesson) => format!("{}/{name}.md", lesson.locale.tag()),
            None => markdown::data_file(name),
        };
        let Some(old) = differing.contains(file.as_str()).then(|| output.read_text(&file)).flatten() else { continue };
        let shifts = match (&built.lesson, built.original(), &built.results) {
            (Some(_), Some(document), _) => review::shifts(document, &old),
            (None, _, Some(results)) => changes::list(&old, results),
            _ => Vec::new(),
        };
        if !shifts.is_empty() {
            changed.push(ChangedNumbers { lesson: name.clone(), file, shifts });
        }
    }
    changed
}

/// The whole course, as far as it can be built without running a point.
fn from_stored_results(project: &Project, environment: &Environment) -> Option<Course> {
    let mut runner = project.runner().showing_stored_programs();
    runner.halted.store(true, Ordering::Relaxed);
    Course::build(environment, Request::default(), &mut runner).ok()
}

/// Names the lessons that a build of a part of the course has left behind.
fn report_left_stale(project: &Project, part: &Course, whole: &Course, diagnostics: &mut Diagnostics) {
    let output = folder(project);
    let (mut stale, mut unknown) = (BTreeMap::<&str, BTreeSet<String>>::new(), Vec::new());
    for (name, built) in &whole.built {
        let was_built = part.built.contains_key(name);
        if !built.is_publishable && !was_built && (project.settings.use_store || built.results.is_some()) {
            unknown.push(name.as_str());
        }
        for Difference { path, state } in output.compare(&markdown::files_of(whole, built)) {
            let language = path.split('/').next().unwrap_or_default();
            if matches!(state, State::Missing(_) | State::Stale(_)) && !(was_built && part.builds(language)) {
                stale.entry(name).or_default().insert(language.to_owned());
            }
        }
    }
    let mut warn = |message: String| {
        let problem = Problem::new(message).hint("`deney build` with no name or `--lang` builds everything");
        diagnostics.push(Diagnostic::from(problem).with_severity(Severity::Warning));
    };
    if !stale.is_empty() {
        let named = stale.into_iter().map(|(name, folders)| format!("{name} ({})", Vec::from_iter(folders).join(", ")));
        warn(format!("this build leaves these stale: {}", named.collect::<Vec<_>>().join(", ")));
    }
    if !unknown.is_empty() {
        warn(format!("these may be stale, since they have faults or points that haven't run: {}", unknown.join(", ")));
    }
}

/// `build` would not mend a stale file whose cause is a stored result, so say what would.
fn report_outdated_store(project: &Project, fresh: &Course, diagnostics: &mut Diagnostics) {
    let Some(stored) = from_stored_results(project, &fresh.environment) else { return };
    let rows = |built: &Built| built.results.as_ref().map(|results| results.to_json(None));
    for (name, built) in &fresh.built {
        let stored = stored.built.get(name).and_then(|stored| rows(stored));
        if stored.zip(rows(built)).is_some_and(|(stored, fresh)| stored != fresh) {
            let problem = Problem::new(format!("`{name}` measures other numbers now than its stored results hold"))
                .hint("make it draw by its `seed` alone, and then delete .deney/ and build");
            let cause =
                "its program gives other numbers each time, or uses something outside its copy that has changed";
            diagnostics.push(Diagnostic::from(problem).note(cause).with_severity(Severity::Failure));
        }
    }
}
