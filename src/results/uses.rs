//! The results of the experiments that one uses.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Results;
use crate::maps::{HashSet, IndexMap};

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
