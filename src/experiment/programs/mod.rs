//! What a program or a command is started with: the files of its private copy, and its variables.

mod listed;
mod needs;
mod neighbours;
mod sources;
mod workspace;

use std::path::PathBuf;
use std::sync::Arc;

pub use needs::Needs;
pub use neighbours::Neighbours;
pub use workspace::{Copied, Workspace, under, weight_of};

use super::{Experiment, ModelSpec};
use crate::diagnostic::Diagnostic;
use crate::maps::HashMap;
use crate::sim::AnyModel;

/// The kind of the model that runs a program at each point.
pub const COMMAND_KIND: &str = "command";

/// How a job starts its programs.
pub struct Launch {
    pub workspace: Arc<Workspace>,
    /// The variables whose values the programs get, and which are therefore in the key.
    pub env: Vec<String>,
    /// The `[programs]` that take turns in the copy. A `command` model has none.
    pub steps: Vec<Step>,
}

/// One of `[programs]`.
pub struct Step {
    pub name: String,
    pub model: Arc<dyn AnyModel>,
    /// From the folder where it starts.
    pub outputs: Vec<PathBuf>,
}

impl Step {
    /// The `field` of a problem with this program's setting, among those of all the programs of its job.
    pub fn field(&self, setting: &str) -> String {
        format!("{}.{setting}", self.name)
    }
}

/// Lists each workspace once, since most points share theirs.
pub(super) struct Workspaces<'a> {
    experiment: &'a Experiment,
    known: HashMap<Vec<Needs>, Result<Arc<Workspace>, Diagnostic>>,
}

impl<'a> Workspaces<'a> {
    pub fn new(experiment: &'a Experiment) -> Self {
        Self { experiment, known: HashMap::default() }
    }

    /// `needs` are those of each of `specs`.
    pub fn of(&mut self, specs: &[&ModelSpec], needs: &[Needs]) -> Result<Arc<Workspace>, Diagnostic> {
        let list = |needs: &Vec<Needs>| match Workspace::new(self.experiment, needs) {
            Ok(workspace) => Ok(Arc::new(workspace)),
            Err(fault) => Err(fault.problem.at(&specs[fault.program].place_of(&fault.typed))),
        };
        self.known.entry(needs.to_vec()).or_insert_with_key(list).clone()
    }
}
