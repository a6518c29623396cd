//! Changes one entry in a catalog's file, and no other byte of it.

use super::Entry;

impl Entry {
    /// `file` with this entry in the place that it was read from, or else at the end.
    pub fn written_into(&self, file: &str) -> String {
        let is_windows = file.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n"));
        let line_end = if is_windows { "\r\n" } else { "\n" };
        let lines = self.to_string();
        let lines = lines.trim_end_matches('\n').replace('\n', line_end);
        let start_of_line =
            |before: &str| if before.is_empty() || before.ends_with(['\n', '\u{feff}']) { "" } else { line_end };
        let Some(extent) = &self.extent else {
            return [file, start_of_line(file), line_end, &lines, line_end].concat();
        };
        let (before, after) = (&file[..place_in(file, extent.start)], &file[place_in(file, extent.end)..]);
        [before, start_of_line(before), &lines, after].concat()
    }
}

/// Where an offset in the text that was read lies in `file`, which may have a byte order mark and Windows' line ends.
fn place_in(file: &str, offset: usize) -> usize {
    let (bytes, start) = (file.as_bytes(), file.len() - file.trim_start_matches('\u{feff}').len());
    let mut read = (start..file.len()).filter(|at| !bytes[..=*at].ends_with(b"\r\n"));
    read.nth(offset).unwrap_or(file.len())
}
