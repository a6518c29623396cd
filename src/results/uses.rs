//! The results of the experiments that one uses.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Results;
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity};
use crate::experiment::Experiment;
use crate::expr::Value;
use crate::maps::{HashSet, IndexMap, IndexSet};

/// By alias. Only those used directly are kept, so that a long chain costs no more than its length.
#[derive(Debug, Clone, Default)]
pub struct Uses(pub IndexMap<String, Arc<Results>>);

impl Uses {
    /// Those used directly or not, each once, the nearest first.
    pub fn all(&self) -> impl Iterator<Item = &Results> {
        let mut pending: VecDeque<&Results> = self.0.values().map(|used| &**used).collect();
        let mut seen = HashSet::default();
        std::iter::from_fn(move || {
            while let Some(next) = pending.pop_front() {
                if seen.insert(&next.experiment.name) {
                    pending.extend(next.uses.0.values().map(|used| &**used));
                    return Some(next);
                }
            }
            None
        })
    }

    /// For each used experiment, a note with the values that `reader` takes from it. A fault can come from an edit to
    /// that other file, and nothing at the fault's own line would show it.
    pub fn notes(&self, reader: &Experiment) -> Vec<String> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let expressions = reader.expressions();
        let mut notes = Vec::new();
        for (alias, used) in &self.0 {
            let imported = Value::Row(used.import().row);
            let only_this_alias =
                |name: &str| if name == alias { Ok(imported.clone()) } else { Err(Problem::new("not this alias")) };
            let values: IndexSet<String> = expressions
                .iter()
                .filter(|expression| expression.names().contains(alias))
                .flat_map(|expression| expression.readings(&only_this_alias))
                .map(|read| format!("{} = {}", read.spelling, read.value.brief()))
                .collect();
            if !values.is_empty() {
                let values = Vec::from_iter(values).join(", ");
                notes.push(format!("through `use`, from {}: {values:.400}", used.experiment.source.name()));
            }
        }
        notes
    }

    /// The same messages, with [`Self::notes`] under each fault.
    pub fn explain(&self, reader: &Experiment, messages: Diagnostics) -> Diagnostics {
        if !messages.fails() {
            return messages;
        }
        let notes = self.notes(reader);
        let mut explained = Diagnostics::default();
        for message in messages.iter().cloned() {
            let is_fault = message.severity() > Severity::Warning;
            explained.push(if is_fault { notes.iter().fold(message, Diagnostic::note) } else { message });
        }
        explained
    }
}

impl Drop for Uses {
    /// In a loop, since dropping a long chain link by link would overflow the stack.
    fn drop(&mut self) {
        let mut pending: Vec<Arc<Results>> = self.0.drain(..).map(|(_, used)| used).collect();
        while let Some(used) = pending.pop() {
            if let Some(mut last_owner) = Arc::into_inner(used) {
                pending.extend(last_owner.uses.0.drain(..).map(|(_, used)| used));
            }
        }
    }
}
