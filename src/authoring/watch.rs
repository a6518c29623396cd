//! Builds again whenever a file that the last build read has changed. A newer save drops the build that is running.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};

use crate::course::{Course, Environment};
use crate::diagnostic::{Diagnostics, Problem, Severity};
use crate::host::watched::{Snapshot, WatchedFiles};
use crate::machine::Folder;
use crate::project::{BuildOptions, Project, Report, locks, output};
use crate::publish::markdown;

const SHORTEST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);
/// In a large project, the pause grows to this many times as long as a look takes.
const IDLE_FACTOR: u32 = 5;
/// An editor may take several steps to save, so the files must stay as they are for this long.
const SETTLING: Duration = Duration::from_millis(25);
/// A file that never stops changing, such as a growing trace, must not hold the build up for ever.
const MOST_SETTLING_ROUNDS: usize = 40;
/// Nor may it drop every build before its end.
const MOST_DROPPED_IN_A_ROW: usize = 3;

pub enum Event<'a> {
    Started,
    /// There is no course if a fault left nothing to build.
    Finished {
        course: Option<&'a Course>,
        report: &'a Report,
    },
}

/// Builds now and after each change, until `notify` fails.
pub fn watch(
    project: &Project,
    options: &BuildOptions,
    mut notify: impl FnMut(Event<'_>) -> Result<(), Diagnostics>,
) -> Result<(), Diagnostics> {
    let mut build = Build::new(project, options);
    let mut dropped = 0;
    loop {
        notify(Event::Started)?;
        let (files, halted) = (Arc::clone(&build.files), Arc::clone(&build.halted));
        let (sender, finished) = channel();
        build.start(sender)?;

        let mut last = None;
        let mut is_running = true;
        // One look can be held up by a busy machine, so only the quickest says how large the project is.
        let mut quickest = Duration::MAX;
        let mut pause = SHORTEST_PAUSE;
        let (before, changed) = loop {
            if !is_running {
                std::thread::sleep(pause);
            } else if let Ok(Finished { course, report }) = finished.recv_timeout(pause) {
                notify(Event::Finished { course: course.as_ref(), report: &report })?;
                (last, is_running, dropped) = (course, false, 0);
            }
            let (start, before) = (Instant::now(), files.snapshot());
            let now = before.again();
            // If the build has written a lock since the snapshot, the next look won't take that for a change.
            if now != before && (!is_running || dropped < MOST_DROPPED_IN_A_ROW) && files.snapshot() == before {
                break (before, now);
            }
            quickest = quickest.min(start.elapsed());
            pause = (quickest * IDLE_FACTOR).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        };
        halted.store(true, Ordering::Relaxed);
        dropped += usize::from(is_running);

        let edited = before.edited_in(&settled(changed));
        build = match last.zip(edited) {
            Some((course, edited)) if course.are_templates(&edited) => {
                Build { files, earlier: Some(Earlier { course, edited }), ..Build::new(project, options) }
            }
            _ => Build::new(project, options),
        };
    }
}

/// The files, once they have stopped changing.
fn settled(mut latest: Snapshot) -> Snapshot {
    for _ in 0..MOST_SETTLING_ROUNDS {
        std::thread::sleep(SETTLING);
        let again = latest.again();
        if again == latest {
            break;
        }
        latest = again;
    }
    latest
}

/// One build, on a thread of its own, so that the watcher can leave it behind.
struct Build {
    project: Project,
    options: BuildOptions,
    files: Arc<WatchedFiles>,
    halted: Arc<AtomicBool>,
    earlier: Option<Earlier>,
}

/// The last course, when nothing but some lessons' templates has changed since.
struct Earlier {
    course: Course,
    edited: Vec<PathBuf>,
}

struct Finished {
    course: Option<Course>,
    report: Report,
}

impl Build {
    fn new(project: &Project, options: &BuildOptions) -> Self {
        let (files, halted) = (Arc::default(), Arc::default());
        Self { project: project.clone(), options: options.clone(), files, halted, earlier: None }
    }

    fn start(self, sender: Sender<Finished>) -> Result<(), Problem> {
        self.files.watch(&output::last_build_file(&self.project));
        for path in self.earlier.iter().flat_map(|earlier| &earlier.edited) {
            self.files.watch_anew(path);
        }
        let thread = std::thread::Builder::new().spawn(move || {
            let mut course = None;
            let report = Report::of(&self.project, |report| self.run(&mut course, report));
            // Nobody listens to a build that was dropped.
            sender.send(Finished { course, report }).unwrap_or_default();
        });
        thread.map(drop).map_err(|error| Problem::new(format!("cannot start a thread: {error}")))
    }

    fn run(&self, built: &mut Option<Course>, report: &mut Report) -> Result<(), Diagnostics> {
        let reread = self.earlier.as_ref().and_then(|earlier| earlier.course.with_templates_reread(&earlier.edited));
        let (course, only) = match reread {
            Some((course, names)) => {
                report.diagnostics.extend(course.diagnostics());
                let only = self.has_same_files(&course, &names).then_some(names);
                (course, only)
            }
            None => (self.build_all(report)?, None),
        };
        let course = built.insert(course);
        course.report_untranslated(Severity::Warning, &mut report.diagnostics);

        let _lock = self.project.lock()?;
        if self.halted.load(Ordering::Relaxed) {
            return Ok(());
        }
        self.files.write_own(|| {
            match &only {
                Some(names) => {
                    locks::update_lessons(&self.project, names.iter().map(|name| &*course.built[name]), report)
                }
                None => locks::update(&self.project, course, report),
            }
            report.written.iter().chain(&report.removed).map(|path| self.project.root().join(path)).collect()
        });
        match only {
            Some(names) => output::update_lessons(&self.project, course, &names, self.options.force, report),
            None => output::update(&self.project, course, self.options.force, report),
        }
        Ok(())
    }

    fn build_all(&self, report: &mut Report) -> Result<Course, Diagnostics> {
        let root = Folder::new(self.project.root(), Arc::clone(&self.files) as _);
        let environment = Environment { root, ..self.project.environment() };
        let mut runner = self.project.runner().showing_stored_programs();
        runner.halted = Arc::clone(&self.halted);
        report.build_course(&environment, self.options.request()?, runner)
    }

    /// Whether these lessons' edits leave the rest of `output/` as it is.
    fn has_same_files(&self, course: &Course, names: &[String]) -> bool {
        let Some(Earlier { course: earlier, .. }) = &self.earlier else { return false };
        names.iter().all(|name| {
            let (old, new) = (&earlier.built[name], &course.built[name]);
            let summaries = |built: &crate::course::Built| {
                Vec::from_iter(built.documents.values().map(|document| document.summary.clone()))
            };
            summaries(old) == summaries(new)
                && markdown::files_of(earlier, old).keys().eq(markdown::files_of(course, new).keys())
        })
    }
}
