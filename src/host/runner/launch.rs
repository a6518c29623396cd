//! Runs a job's programs in a private copy, and gathers what they printed and wrote.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Map, Value as Json};

use crate::diagnostic::Problem;
use crate::experiment::{Job, Launch, Step, Workspace, WrittenFile};
use crate::host::copies::{Contents, Copies, Visit};
use crate::host::process::while_none_starts;
use crate::host::{Disk, stamp};
use crate::machine::Stamp;
use crate::sim::{AnyModel, Run};

const MAX_OUTPUT_FILE_MIB: u64 = 100;
/// Of the files that a run wrote and doesn't list, so many names are stored, for messages.
const MOST_UNLISTED: usize = 1000;

#[derive(Default)]
pub(super) struct Launched {
    /// A command's metrics, or each program's output under its name.
    pub metrics: Map<String, Json>,
    /// What was written to stderr.
    pub warnings: Vec<Problem>,
    pub files: Vec<WrittenFile>,
    /// Whether the author saved a file while it was being copied.
    pub is_outdated: bool,
}

/// The key of what the programs can see: the files, and the variables that they name.
pub(super) fn key(job: &Job, launch: &Launch, contents: &Contents) -> blake3::Hash {
    let values: Vec<_> = launch.env.iter().map(std::env::var_os).collect();
    blake3::hash(format!("{} {} {values:?}", job.identity, contents.hash).as_bytes())
}

pub(super) fn run(
    job: &Job,
    launch: &Launch,
    contents: &Contents,
    copies: &Copies,
    run: &Run<'_>,
) -> Result<Launched, Problem> {
    let workspace = &*launch.workspace;
    let rendered = workspace.render(&job.params).map_err(|fault| fault.as_problem())?;
    let visit = copies.visit(contents, |top| {
        let mut session = Session { workspace, top, start: top.join(&workspace.start), launched: Launched::default() };
        for (place, text) in &rendered.files {
            session.write_rendered(place, text)?;
        }
        if launch.steps.is_empty() {
            session.launched.metrics = session.run(&*job.model, run, str::to_owned)?;
        }
        let outputs = launch.steps.iter().flat_map(|step| &step.outputs);
        let leftovers: Vec<Stamp> = outputs.filter_map(|output| stamp::of_file(&session.start.join(output))).collect();
        for step in &launch.steps {
            session.run_step(step, run, &leftovers)?;
        }
        Ok::<_, Problem>(session.launched)
    });
    let Visit { result, written, was_exact } = visit?;
    let mut launched = result.map_err(|mut problem| {
        for fault in &rendered.faults {
            problem.message += &format!("\na template gave no file: {}", fault.as_problem().message);
        }
        problem
    })?;
    let is_unlisted = |place: &PathBuf| {
        launched.files.iter().all(|file| file.place != *place) && rendered.files.iter().all(|(own, _)| own != place)
    };
    // The store is JSON, which can't hold a name that isn't Unicode.
    let unlisted = written.into_iter().filter(|place| place.to_str().is_some()).filter(is_unlisted);
    let unlisted: Vec<_> = unlisted.take(MOST_UNLISTED).map(|place| WrittenFile { place, bytes: None }).collect();
    launched.files.extend(unlisted);
    Ok(Launched { is_outdated: !was_exact, ..launched })
}

/// One job's time in a copy.
struct Session<'a> {
    workspace: &'a Workspace,
    top: &'a Path,
    start: PathBuf,
    launched: Launched,
}

impl Session<'_> {
    /// The file is executable if its template is.
    fn write_rendered(&self, place: &Path, text: &str) -> Result<(), Problem> {
        let path = self.top.join(place);
        let written = while_none_starts(|| std::fs::write(&path, text))
            .and_then(|()| std::fs::set_permissions(&path, path.with_added_extension("hbs").metadata()?.permissions()));
        written.map_err(|error| Problem::new(format!("cannot write {}: {error}", path.display())))
    }

    /// `field` gives the name under which a problem with one of the model's settings goes.
    fn run(
        &mut self,
        model: &dyn AnyModel,
        run: &Run<'_>,
        field: impl Fn(&str) -> String,
    ) -> Result<Map<String, Json>, Problem> {
        let remark = OnceLock::new();
        let metrics = model.run(&Run { folder: &self.start, remark: Some(&remark), ..*run });
        let placed = |problem: Problem| Problem {
            message: self.without_own_path(&problem.message),
            field: Some(field(problem.field.as_deref().unwrap_or("run"))),
            ..problem
        };
        let (metrics, remark) = (metrics.map_err(placed)?, remark.into_inner().map(placed));
        self.launched.warnings.extend(remark);
        Ok(metrics)
    }

    /// `leftovers` are the stamps of the outputs that the author's folder held before any program ran.
    fn run_step(&mut self, step: &Step, run: &Run<'_>, leftovers: &[Stamp]) -> Result<(), Problem> {
        for (_, printed) in self.run(&*step.model, run, |setting| step.field(setting))? {
            let printed = self.without_own_path(printed.as_str().unwrap_or_default());
            self.launched.metrics.insert(step.name.clone(), printed.into());
        }
        for output in &step.outputs {
            let name = format!("`{}`", output.display());
            let bytes = match stamp::of_file(&self.start.join(output)) {
                None => Err(Problem::new(format!("the program did not write {name}"))
                    .hint("give the path from the folder where it starts, or take it out of `outputs`")),
                Some(stamp) if leftovers.contains(&stamp) => {
                    Err(Problem::new(format!("the program left {name} as it was"))
                        .hint("if an earlier run by hand made that file, delete it"))
                }
                _ => Disk::folder(&self.start).read_bytes(output, &name, MAX_OUTPUT_FILE_MIB),
            };
            let bytes = bytes.map_err(|problem| problem.field(step.field("outputs")))?;
            let place = self.workspace.place_of(output);
            self.launched.files.retain(|file| file.place != place);
            self.launched.files.push(WrittenFile { place, bytes: Some(Arc::from(bytes)) });
        }
        Ok(())
    }

    /// A traceback names the script by its whole path, which differs from run to run. This makes such paths relative.
    fn without_own_path(&self, text: &str) -> String {
        const IN_URLS: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'%').add(b'?');
        let way_up = format!("..{MAIN_SEPARATOR}").repeat(self.workspace.start.iter().count());
        let mut text = text.to_owned();
        for (folder, relative) in [(&*self.start, ""), (self.top, &*way_up)] {
            let path = folder.to_string_lossy();
            let path = path.trim_end_matches(MAIN_SEPARATOR);
            let slashed = path.replace('\\', "/");
            let url = format!("file:///{}/", utf8_percent_encode(slashed.trim_start_matches('/'), IN_URLS));
            text = text.replace(&url, relative).replace(&format!("{path}{MAIN_SEPARATOR}"), relative);
            text = text.replace(&format!("{slashed}/"), relative);
            text = text.replace(path, if relative.is_empty() { "." } else { relative });
        }
        text
    }
}
