//! Traces with one key on each line.

use super::input::{Input, MAX_LINE_BYTES, line_too_long};
use crate::diagnostic::Problem;
use crate::sim::workload::built::Action;
use crate::sim::workload::recorder::Recorder;

pub(super) fn read(input: &mut Input<'_>, recorder: &mut Recorder) -> Result<(), Problem> {
    let path = input.path;
    let mut record = |line: &[u8]| match line.trim_ascii() {
        [] => Ok(()),
        key => recorder.text(key, Action::Read, 0),
    };
    let (mut line, mut number) = (Vec::new(), 1);
    while let Some(mut chunk) = input.next_text()? {
        loop {
            let end = memchr::memchr2(b'\n', b'\r', chunk);
            line.extend_from_slice(&chunk[..end.unwrap_or(chunk.len())]);
            if line.len() > MAX_LINE_BYTES {
                return Err(line_too_long(path, number));
            }
            let Some(end) = end else { break };
            record(&line)?;
            line.clear();
            number += u64::from(chunk[end] == b'\n');
            chunk = &chunk[end + 1..];
        }
    }
    record(&line)
}
