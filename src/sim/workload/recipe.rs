//! A workload's checked settings, from which it can be built.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

use super::{Extent, KINDS, Workload};
use crate::diagnostic::Problem;
use crate::machine::{Folder, Workers};
use crate::maps::{HashMap, IndexSet};
use crate::sim::Declaration;

/// The default limit on the operations and keys of one workload.
pub const MAX_OPERATIONS: u64 = 500_000_000;

/// No flag raises the limit past this, so that an operation's index fits in 31 bits.
const CEILING: u64 = 2_000_000_000;

/// What a workload depends on besides its own fields.
#[derive(Debug, Clone, Copy)]
pub struct Environment<'a> {
    /// The experiment's folder.
    pub folder: &'a Folder,
    pub replicate: u64,
    pub max_operations: u64,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Limit(u64);

impl Limit {
    pub fn check(self, count: u64, what: &str) -> Result<(), Problem> {
        if count <= self.0 {
            return Ok(());
        }
        let hint = match self.0 {
            CEILING => "make it smaller: `--max-operations` cannot raise the limit further",
            _ => "make it smaller, or raise the limit with `--max-operations`",
        };
        Err(Problem::new(format!("this workload has more {what} than the limit of {}", grouped(self.0))).hint(hint))
    }
}

fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// What a kind is checked and built with.
pub(super) struct Context {
    pub folder: Folder,
    /// With the replicate's number added.
    pub seed: u64,
    pub limit: Limit,
}

/// A kind of workload. The implementing struct holds its fields.
pub(super) trait Kind: Send + Sync {
    fn seed(&self) -> u64;

    /// Whether its own operations depend on the seed.
    fn draws(&self) -> bool;

    /// Whether its arrival times depend on the seed, though its operations may not.
    fn draws_times(&self) -> bool {
        false
    }

    /// The file that it reads, from the experiment's folder.
    fn file(&self) -> Option<&Path> {
        None
    }

    /// Refuses fields that have no meaning together or are past the limit, without doing the work.
    fn check(&self, context: &Context, parts: &[Extent]) -> Result<Extent, Problem>;

    fn build(&self, context: &Context, parts: &[&Workload], workers: &dyn Workers) -> Result<Workload, Problem>;
}

/// A kind's settings, and the same as JSON with the defaults filled in.
type Configured = serde_json::Result<(Box<dyn Kind>, String)>;

/// One line of the registry.
pub(super) struct Registered {
    name: &'static str,
    declare: fn(&'static str) -> Declaration,
    configure: fn(&Map<String, Json>) -> Configured,
}

impl Registered {
    pub const fn of<K: Kind + Serialize + DeserializeOwned + JsonSchema + 'static>(name: &'static str) -> Self {
        let configure = |fields: &Map<String, Json>| -> Configured {
            let kind = K::deserialize(fields)?;
            let resolved = serde_json::to_string(&kind)?;
            Ok((Box::new(kind), resolved))
        };
        Self { name, declare: Declaration::new::<K, ()>, configure }
    }

    pub fn declare(&self) -> Declaration {
        (self.declare)(self.name)
    }
}

/// Everything that decides a workload. Making one is cheap; [`Recipe::build_on`] does the work.
pub struct Recipe {
    kind: Box<dyn Kind>,
    context: Context,
    parts: Vec<Arc<Recipe>>,
    identity: String,
    files: IndexSet<PathBuf>,
    /// The fields given to it, or to every one of its parts.
    given: Vec<String>,
    /// The fields given to it, or to any of its parts.
    given_anywhere: IndexSet<String>,
    extent: Extent,
}

impl Recipe {
    /// `fields` have each passed [`crate::sim::Field::accept`], and `parts` are the workloads that they name.
    pub fn new(
        kind: &str,
        fields: &Map<String, Json>,
        parts: Vec<Arc<Self>>,
        environment: &Environment<'_>,
    ) -> Result<Self, Problem> {
        let registered = KINDS.iter().find(|registered| registered.name == kind).ok_or_else(|| {
            Problem::unknown("workload kind", kind, KINDS.iter().map(|registered| registered.name)).field("kind")
        })?;
        let (kind, resolved) = (registered.configure)(fields)
            .map_err(|error| Problem::new(format!("bad settings for the `{kind}` workload: {error}")))?;
        let context = Context {
            folder: environment.folder.clone(),
            seed: kind.seed().wrapping_add(environment.replicate),
            limit: Limit(environment.max_operations.min(CEILING)),
        };
        let extent = kind.check(&context, &parts.iter().map(|part| part.extent()).collect::<Vec<_>>())?;

        let replicate = if kind.draws() || kind.draws_times() { environment.replicate } else { 0 };
        let mut digest = blake3::Hasher::new();
        digest.update(format!("{} {replicate} {resolved}", registered.name).as_bytes());
        let mut files: IndexSet<PathBuf> = kind.file().map(|file| context.folder.join(file)).into_iter().collect();
        for part in &parts {
            digest.update(part.identity.as_bytes());
            files.extend(part.files.iter().cloned());
        }
        let of_parts = parts.iter().take(1).flat_map(|first| &first.given);
        let shared = of_parts.filter(|field| !fields.contains_key(*field) && parts.iter().all(|part| part.sets(field)));
        let given = fields.keys().chain(shared).cloned().collect();
        let given_anywhere = fields.keys().chain(parts.iter().flat_map(|part| &part.given_anywhere)).cloned().collect();
        let identity = digest.finalize().to_string();
        Ok(Self { kind, context, parts, identity, files, given, given_anywhere, extent })
    }

    /// A digest that is equal for equal operations, given equal contents of [`Recipe::files`].
    pub fn identity(&self) -> &str {
        &self.identity
    }

    /// The files that it and its parts read, each once.
    pub fn files(&self) -> Vec<PathBuf> {
        self.files.iter().cloned().collect()
    }

    /// Whether the author gave this field a value for all of its operations.
    pub fn sets(&self, field: &str) -> bool {
        self.given.iter().any(|given| given == field)
    }

    /// Whether the author gave this field a value for any of its operations.
    #[cfg_attr(not(unix), allow(dead_code, reason = "only the replay on Redis needs it"))]
    pub fn sets_anywhere(&self, field: &str) -> bool {
        self.given_anywhere.contains(field)
    }

    /// Its seed, with the replicate's number added.
    pub fn seed(&self) -> u64 {
        self.context.seed
    }

    /// The seed that its own keys are drawn with, if they are drawn.
    pub fn random_stream(&self) -> Option<u64> {
        (self.kind.draws() && self.parts.is_empty()).then_some(self.context.seed)
    }

    pub fn extent(&self) -> Extent {
        self.extent.clone()
    }

    #[cfg(test)]
    pub fn build(&self) -> Result<Workload, Problem> {
        self.build_on(&crate::machine::OneThread)
    }

    /// The result is the same with any number of workers.
    pub fn build_on(&self, workers: &dyn Workers) -> Result<Workload, Problem> {
        let mut built = HashMap::default();
        if !self.parts.is_empty() {
            self.load_sources(&mut built, &mut HashMap::default(), workers)?;
        }
        self.assemble(&mut built, workers)
    }

    /// Builds the parts that have no parts, and counts the operations of the whole. Only now are the lengths of
    /// traces known, and the limit must hold before anything is joined.
    fn load_sources<'a>(
        &'a self,
        built: &mut HashMap<&'a str, Workload>,
        counts: &mut HashMap<&'a str, u64>,
        workers: &dyn Workers,
    ) -> Result<u64, Problem> {
        if let Some(count) = counts.get(self.identity()) {
            return Ok(*count);
        }
        let mut count = 0;
        if self.parts.is_empty() {
            let workload = self.assemble(built, workers)?;
            count = workload.operations.len() as u64;
            built.insert(self.identity(), workload);
        }
        for part in &self.parts {
            count += part.load_sources(built, counts, workers)?;
            self.context.limit.check(count, "operations").map_err(|problem| problem.field("of"))?;
        }
        counts.insert(self.identity(), count);
        Ok(count)
    }

    /// A part that is named many times is built once.
    fn assemble<'a>(
        &'a self,
        built: &mut HashMap<&'a str, Workload>,
        workers: &dyn Workers,
    ) -> Result<Workload, Problem> {
        for part in &self.parts {
            if !built.contains_key(part.identity()) {
                let workload = part.assemble(built, workers)?;
                built.insert(part.identity(), workload);
            }
        }
        let parts: Vec<&Workload> = self.parts.iter().map(|part| &built[part.identity()]).collect();
        self.kind.build(&self.context, &parts, workers)
    }
}

/// Leaves out the parts: written as a tree, shared ones would repeat without bound.
impl fmt::Debug for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recipe").field("identity", &self.identity).field("extent", &self.extent).finish_non_exhaustive()
    }
}
