//! Takes a trace through its three stages: reading and unpacking, parsing, and giving its keys ids.

use std::mem::swap;

use super::input::{Chunk, Input};
use crate::diagnostic::Problem;
use crate::machine::Workers;
use crate::sim::workload::batch::Batch;
use crate::sim::workload::recorder::Recorder;
use crate::sim::workload::{Workload, side_by_side};

/// Reads one format.
pub(super) trait Parser: Send {
    /// Adds the requests that end in this chunk to `batch`, and their times in microseconds to `times`, if given.
    fn parse(&mut self, chunk: &Chunk, batch: &mut Batch, times: Option<&mut Vec<u64>>) -> Result<(), Problem>;

    /// Signs, once the whole file is read, that it is not what its settings say.
    fn warnings(&self, _: &Workload) -> Vec<Problem> {
        Vec::new()
    }
}

/// In each round, the stages work side by side on three consecutive chunks. The result, and which fault is reported,
/// do not depend on the number of workers.
pub(super) fn requests(
    mut input: Input<'_>,
    parser: &mut dyn Parser,
    mut recorder: Recorder,
    workers: &dyn Workers,
) -> Result<Workload, Problem> {
    let (mut chunk, mut next_chunk) = (Chunk::new(), Chunk::new());
    let (mut batch, mut next_batch) = (Batch::default(), Batch::default());
    input.fill(&mut chunk)?;
    loop {
        let is_last = chunk.is_last();
        let (mut recorded, mut parsed, mut read) = (Ok(()), Ok(()), Ok(()));
        let stages: [&mut (dyn FnMut() + Send); 3] = [
            &mut || recorded = recorder.take(&mut batch, workers),
            &mut || parsed = parser.parse(&chunk, &mut next_batch, None),
            &mut || read = if is_last { Ok(()) } else { input.fill(&mut next_chunk) },
        ];
        side_by_side::for_each(workers, stages, |stage| stage());
        recorded.and(parsed).and(read)?;
        swap(&mut chunk, &mut next_chunk);
        swap(&mut batch, &mut next_batch);
        if is_last {
            recorder.take(&mut batch, workers)?;
            return recorder.finish();
        }
    }
}

/// The time of each request. Few models ask, so the file is read again for them.
pub(super) fn times(mut input: Input<'_>, parser: &mut dyn Parser) -> Result<Vec<u64>, Problem> {
    let (mut chunk, mut batch, mut times) = (Chunk::new(), Batch::default(), Vec::new());
    loop {
        input.fill(&mut chunk)?;
        parser.parse(&chunk, &mut batch, Some(&mut times))?;
        batch.clear();
        if chunk.is_last() {
            return Ok(times);
        }
    }
}
