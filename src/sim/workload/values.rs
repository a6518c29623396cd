//! What writes store. A workload keeps only how to make each text, since most models need no more than its size.

use std::sync::Arc;

use super::keys::Texts;
use super::memory;
use crate::diagnostic::Problem;
use crate::expr::{Formula, Value};

/// The values that writes store. Writes can share a text.
#[derive(Debug, Default)]
pub struct Values {
    pub texts: Texts,
    pub of_write: Vec<u32>,
}

impl Values {
    /// What the write with this index, counted among writes from 0, stores. A delete has a text too, which is unused.
    #[inline]
    #[cfg_attr(not(unix), allow(dead_code, reason = "only the replay on Redis needs it"))]
    pub fn get(&self, write: usize) -> &[u8] {
        self.texts.get(self.of_write[write] as usize)
    }

    /// Each write stores its own index.
    pub(super) fn of_indexes(writes: usize) -> Result<Self, Problem> {
        let of_write = memory::collect(0..writes as u32)?;
        Ok(Self { texts: Texts::of(of_write.iter().map(u32::to_string))?, of_write })
    }
}

/// How to make one text.
#[derive(Debug, Clone)]
pub(super) struct ValueSource {
    /// With none, the text is the digits of `i`.
    pub formula: Option<Arc<Formula>>,
    pub k: i64,
    pub i: i64,
}

/// [`Values`], before the texts are made.
#[derive(Debug, Default)]
pub(super) struct ValuePlan {
    pub sources: Vec<ValueSource>,
    pub of_write: Vec<u32>,
}

impl ValuePlan {
    /// Adds a text, and gives its number.
    pub fn add(&mut self, source: ValueSource) -> Result<u32, Problem> {
        memory::push(&mut self.sources, source)?;
        Ok(self.sources.len() as u32 - 1)
    }

    pub fn make(&self) -> Result<Values, Problem> {
        let mut texts = Texts::default();
        for ValueSource { formula, k, i } in &self.sources {
            match formula {
                Some(formula) => with_text(&formula.eval(*k, *i)?, |text| texts.push(text))?,
                None => texts.push(i.to_string().as_bytes())?,
            }
        }
        Ok(Values { texts, of_write: memory::collect(self.of_write.iter().copied())? })
    }
}

/// Lends `take` the bytes that stand for a key or a value.
pub(super) fn with_text<T>(value: &Value, take: impl FnOnce(&[u8]) -> Result<T, Problem>) -> Result<T, Problem> {
    match value {
        Value::Text(text) => take(text.as_bytes()),
        Value::Number(_) | Value::Bool(_) => take(value.to_string().as_bytes()),
        _ => Err(value.is_not("text or a number").hint("pick one item, as in \"= ['a', 'b'][k % 2]\"")),
    }
}
