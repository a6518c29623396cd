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

    /// Once the whole file is read, refuses one that is plainly not what its settings say. Gives fainter signs of
    /// that as warnings.
    fn review(&self, _: &Workload) -> Result<Vec<Problem>, Problem> {
        Ok(Vec::new())
    }
}

/// In each round, the stages work side by side on consecutive chunks. The result, and which fault is reported, do not
/// depend on the number of workers.
pub(super) fn requests(
    input: Input<'_>,
    parser: &mut dyn Parser,
    mut recorder: Recorder,
    workers: &dyn Workers,
) -> Result<Workload, Problem> {
    let mut reader = Reader::new(input, parser)?;
    let (mut batch, mut next_batch) = (Batch::default(), Batch::default());
    while !reader.is_finished {
        let (mut recorded, mut parsed) = (Ok(()), Ok(()));
        let stages: [Stage<'_>; 2] = [&mut || recorded = recorder.take(&mut batch, workers), &mut || {
            parsed = reader.parse_next(&mut next_batch, workers)
        }];
        side_by_side::for_each(workers, stages, |stage| stage());
        recorded.and(parsed)?;
        swap(&mut batch, &mut next_batch);
    }
    recorder.take(&mut batch, workers)?;
    recorder.finish()
}

type Stage<'a> = &'a mut (dyn FnMut() + Send);

struct Reader<'a, 'p> {
    input: Input<'a>,
    parser: &'p mut dyn Parser,
    chunk: Chunk,
    /// Of a packed file, the next chunk, which is unpacked while this one is parsed. A plain file's chunk is better
    /// read by the worker that parses it, in whose cache it then lies.
    ahead: Option<Chunk>,
    is_finished: bool,
}

impl<'a, 'p> Reader<'a, 'p> {
    fn new(mut input: Input<'a>, parser: &'p mut dyn Parser) -> Result<Self, Problem> {
        let mut ahead = input.is_packed().then(Chunk::new).transpose()?;
        if let Some(first) = &mut ahead {
            input.fill(first)?;
        }
        Ok(Self { input, parser, chunk: Chunk::new()?, ahead, is_finished: false })
    }

    fn parse_next(&mut self, batch: &mut Batch, workers: &dyn Workers) -> Result<(), Problem> {
        let Self { input, parser, chunk, ahead, is_finished } = self;
        match ahead {
            Some(ahead) => swap(chunk, ahead),
            None => input.fill(chunk)?,
        }
        *is_finished = chunk.is_last();
        let Some(ahead) = ahead.as_mut().filter(|_| !*is_finished) else { return parser.parse(chunk, batch, None) };
        let (mut parsed, mut read) = (Ok(()), Ok(()));
        let stages: [Stage<'_>; 2] =
            [&mut || parsed = parser.parse(chunk, batch, None), &mut || read = input.fill(ahead)];
        side_by_side::for_each(workers, stages, |stage| stage());
        parsed.and(read)
    }
}

/// The time of each request. Few models ask, so the file is read again for them.
pub(super) fn times(mut input: Input<'_>, parser: &mut dyn Parser) -> Result<Vec<u64>, Problem> {
    let (mut chunk, mut batch, mut times) = (Chunk::new()?, Batch::default(), Vec::new());
    loop {
        input.fill(&mut chunk)?;
        parser.parse(&chunk, &mut batch, Some(&mut times))?;
        batch.clear();
        if chunk.is_last() {
            return Ok(times);
        }
    }
}
