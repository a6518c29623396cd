//! What the words in a trace's `op_column` mean.

use std::path::Path;

use super::columns::Columns;
use super::row::{Row, shortened};
use crate::diagnostic::Problem;
use crate::sim::workload::built::Action;

/// A real trace has a dozen words at most. Any after these are worked out anew for each row.
const REMEMBERED: usize = 32;
const LISTED: usize = 8;

/// These lists only decide whether to ask. What a word means is always the author's to say.
const USUAL_READS: [&str; 10] = ["get", "mget", "hget", "read", "lookup", "fetch", "select", "head", "oku", "getir"];
const USUAL_CHANGES: [&str; 14] = [
    "set",
    "put",
    "add",
    "write",
    "update",
    "insert",
    "replace",
    "del",
    "delete",
    "remove",
    "yaz",
    "güncelle",
    "sil",
    "w",
];

/// A name without its letter case, or white space around it.
pub(super) fn folded(name: &str) -> String {
    crate::locale::fold(name.trim())
}

fn is_usual_read(word: &str) -> bool {
    let word = folded(word);
    // Also "gets" and "GET_LEASE", but not "getset" or "getdel".
    let stem = word.split(['_', '-']).next().unwrap_or_default();
    word == "r" || USUAL_READS.contains(&stem.strip_suffix('s').unwrap_or(stem))
}

fn is_usual_change(word: &str) -> bool {
    USUAL_CHANGES.contains(&folded(word).as_str())
}

pub(super) fn is_usual_operation(word: &str) -> bool {
    is_usual_read(word) || is_usual_change(word)
}

pub(super) struct Actions {
    /// The author's words, folded. The first match wins.
    listed: Vec<(String, Action)>,
    lists_reads: bool,
    /// Words as the file spells them.
    seen: Vec<(Vec<u8>, Action)>,
    has_writes: bool,
    has_deletes: bool,
}

impl Actions {
    pub fn new(columns: &Columns) -> Self {
        let lists = [
            (&columns.delete_ops, Action::Delete),
            (&columns.write_ops, Action::Write),
            (&columns.read_ops, Action::Read),
        ];
        let mut listed = Vec::new();
        for (words, action) in lists {
            listed.extend(words.iter().flatten().map(|word| (folded(word), action)));
        }
        let lists_reads = columns.read_ops.is_some();
        Self { listed, lists_reads, seen: Vec::new(), has_writes: false, has_deletes: false }
    }

    #[inline]
    pub fn of(&mut self, row: &Row<'_>, column: usize) -> Result<Action, Problem> {
        let cell = row.cell(column);
        match self.seen.iter().find(|(word, _)| word.iter().eq(cell)) {
            Some((_, action)) => Ok(*action),
            None => self.of_new_word(row, column),
        }
    }

    /// What the author's lists say of a word.
    pub fn listed(&self, word: &str) -> Option<Action> {
        let word = folded(word);
        self.listed.iter().find(|(listed, _)| *listed == word).map(|(_, action)| *action)
    }

    #[cold]
    fn of_new_word(&mut self, row: &Row<'_>, column: usize) -> Result<Action, Problem> {
        if row.cell(column).is_empty() {
            return Err(row.problem("the operation is empty").hint("fill it in, or remove the row if it is a total"));
        }
        let action = match self.listed(&row.text(column)) {
            Some(action) => action,
            None if self.lists_reads => {
                let problem = row.problem(format!("the operation \"{}\" is in no list", row.excerpt(column)));
                return Err(problem.hint("add it to `read_ops`, `write_ops` or `delete_ops`").field("read_ops"));
            }
            None => Action::Read,
        };
        self.has_writes |= action == Action::Write;
        self.has_deletes |= action == Action::Delete;
        if self.seen.len() < REMEMBERED {
            self.seen.push((row.cell(column).to_vec(), action));
        }
        Ok(action)
    }

    /// Refuses words that are taken for reads and may be none. Warns if the listed writes are in no row.
    pub fn review(&self, path: &Path) -> Result<Option<Problem>, Problem> {
        let mut reads: Vec<String> = Vec::new();
        for (word, _) in self.seen.iter().filter(|(_, action)| *action == Action::Read) {
            let word = String::from_utf8_lossy(word);
            if !reads.iter().any(|read| folded(read) == folded(&word)) {
                reads.push(word.into_owned());
            }
        }
        // One unknown word beside the writes can only be the read, as is the SCSI code 28.
        let is_doubtful = |word: &String| is_usual_change(word) || (reads.len() > 1 && !is_usual_read(word));
        let has_doubts = reads.iter().any(is_doubtful);
        let expects_writes = self.listed.iter().any(|(_, action)| *action == Action::Write);
        let lacks_writes = expects_writes && !self.has_writes && (has_doubts || !self.has_deletes);
        if self.lists_reads || !(has_doubts || lacks_writes) {
            return Ok(None);
        }
        let mut words: Vec<String> = reads.iter().take(LISTED).map(|word| format!("`{}`", shortened(word))).collect();
        words.extend((reads.len() > LISTED).then(|| "…".to_owned()));
        let (path, words) = (path.display(), words.join(", "));
        let (message, field) = if lacks_writes {
            (format!("`write_ops` matches no row of {path}, and these are taken for reads: {words}"), "write_ops")
        } else {
            (format!("these operations of {path} are taken for reads: {words}"), "op_column")
        };
        let hint =
            "put writes in `write_ops` and deletes in `delete_ops`; if these are all reads, list them in `read_ops`";
        let problem = Problem::new(message).hint(hint).field(field);
        if has_doubts { Err(problem) } else { Ok(Some(problem)) }
    }
}
