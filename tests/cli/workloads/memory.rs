//! Large workloads under a cap on memory.

use std::process::Command;

use super::{RUN, columns, project};
use crate::support::{Outcome, Project};

fn capped(project: &Project, kilobytes: u32) -> Outcome {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("ulimit -v {kilobytes} && exec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_deney")]);
    Outcome::of(command.args(RUN).args(["--jobs", "1"]).current_dir(&project.root))
}

const LARGE_VALUES: &str = "kind = 'uniform'\nkeys = 100\nreads = 1000\nwrites_per_read = 100\nvalue = '= filler ~ i'";

fn with_large_values(model: &str) -> Project {
    let project = project(LARGE_VALUES, model);
    project.edit("experiments/size.toml", "[model]", &format!("[params]\nfiller = '{}'\n[model]", "x".repeat(4096)));
    project
}

#[test]
fn a_cache_keeps_the_sizes_of_values_and_not_the_values() {
    let outcome = capped(&with_large_values("kind = 'cache'\ncapacity = 100"), 400_000).succeeds();
    let [writes, peak_bytes] = columns(&outcome.stdout, ["writes", "peak_bytes"]);
    assert!(writes == 100_000 && (409_600..411_000).contains(&peak_bytes), "{writes} {peak_bytes}");
}

#[test]
fn what_does_not_fit_is_an_error_about_memory() {
    let cache = "kind = 'cache'\ncapacity = 100";
    let blocks = "kind = 'trace'\npath = 't'\nformat = 'csv'\nheader = false\nkey_column = 1\nblocks_column = 2";
    let blocks = project(blocks, cache);
    blocks.write("experiments/t", "0,400000000\n");
    for project in [
        project("kind = 'scan'\nkeys = 20_000_000\nreads = 20_000_000", cache),
        project("kind = 'scan'\nkeys = 1\nreads = 400_000_000", cache),
        with_large_values("kind = 'persistence'\ncrash_after = 1"),
        blocks,
    ] {
        capped(&project, 400_000).exits(2).says(&["not enough memory", "size.toml"]);
    }
}

#[test]
fn running_out_of_memory_outside_a_workload_is_an_error_too() {
    let project = project("kind = 'scan'\nkeys = 1\nreads = 1", "kind = 'cache'\ncapacity = 1");
    project.edit("experiments/size.toml", "[model]", "[data.wide]\npath = 'wide.csv'\nkeys = ['a']\n[model]");
    project.write("experiments/wide.csv", format!("a,b\n{}", "x,y\n".repeat(4_000_000)));
    capped(&project, 200_000).exits(2).says(&["not enough memory to go on"]);
}

/// A cap counts addresses that are only reserved, so those would be lost to the workloads.
#[test]
fn the_program_reserves_few_addresses_for_itself() {
    let project = Project::empty();
    project.write("experiments/size.toml", "[programs.status]\nrun = ['sh', 'status.sh']\n");
    project.write("experiments/status.sh", "grep -E '^(Name|VmSize):' /proc/$PPID/status\n");
    let results = project.json(&["size", "--allow-commands", "--jobs", "1"]);
    let status: Vec<&str> = results["programs"]["status"].as_str().unwrap().split_whitespace().collect();
    let ["Name:", "deney", "VmSize:", kilobytes, "kB"] = status[..] else { panic!("{status:?}") };
    assert!(kilobytes.parse::<u64>().unwrap() < 800_000, "{status:?}");
}
