//! A real `fork` as the judge of the pages that a snapshot copies.

use std::fs::File;
use std::process::Command;

use super::{RUN, columns, project};
use crate::support::{Outcome, repository};

const KEYS: usize = 4000;
const TRACE: &str = "kind = 'trace'\npath = 'writes.csv'\nformat = 'csv'\nheader = false\nkey_column = 1\nsize_column = 2\n\
                     op_column = 3\nwrite_ops = ['set']";

#[test]
#[ignore = "needs a C compiler, and Linux's pagemap"]
fn a_real_fork_copies_as_many_pages() {
    let folder = tempfile::tempdir().unwrap();
    let judge = folder.path().join("fork");
    let source = repository().join("tests/cli/workloads/fork.c");
    Outcome::of(Command::new("cc").args(["-Wall", "-Wextra", "-Werror", "-o"]).arg(&judge).arg(source)).succeeds();
    let page_bytes = Outcome::of(Command::new("getconf").arg("PAGESIZE")).succeeds().stdout;

    // Most entries share a page with others, and every hundredth spans several.
    let sizes: Vec<usize> = (0..KEYS).map(|key| if key % 100 == 7 { 13_000 } else { 20 + key * key % 700 }).collect();
    let offset = |key: usize| sizes[..key].iter().sum::<usize>();
    let even: fn(usize) -> usize = |turn| (turn * turn * 31 + turn * 1237) % KEYS;
    let skewed: fn(usize) -> usize = |turn| (KEYS - 1) / (turn * 37 % 300 + 1);
    for (key_of, writes) in [(even, 40), (even, 400), (even, 4000), (skewed, 400)] {
        let model = format!(
            "kind = 'persistence'\ncrash_after = 1\nsnapshot_mode = 'fork'\nsnapshot_every = {KEYS}\n\
             scan_per_write = {}\npage_bytes = {page_bytes}",
            KEYS / writes
        );
        let (project, keys) = (project(TRACE, &model), (0..writes).map(key_of));
        let rows = (0..KEYS).chain(keys.clone()).map(|key| format!("{key},{},set\n", sizes[key]));
        project.write("experiments/writes.csv", rows.collect::<String>());
        let [modelled] = columns(&project.deney(RUN).succeeds().stdout, ["copied_bytes"]);

        project.write("offsets", keys.map(|key| format!("{} {}\n", offset(key), sizes[key])).collect::<String>());
        let offsets = File::open(project.root.join("offsets")).unwrap();
        let real = Outcome::of(Command::new(&judge).arg(offset(KEYS).to_string()).stdin(offsets)).succeeds().stdout;
        assert!(modelled > 0);
        assert_eq!(modelled.to_string(), real.trim(), "after {writes} writes");
    }
}
