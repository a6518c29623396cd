//! The manual's recipes for public traces, and what the user is told about a doubtful one.

use std::io::Write;

use super::{RUN, columns, project};
use crate::support::{Project, repository};

const CACHE: &str = "kind = 'cache'\ncapacity = 100";

/// A project with the manual's recipe of this name, and these rows in the file that it names.
fn from_manual(name: &str, rows: &str, model: &str, with_times: bool) -> Project {
    let manual = std::fs::read_to_string(repository().join("docs/models/workloads.md")).unwrap();
    let recipe = manual.split_once(&format!("[workloads.{name}]\n")).unwrap().1.split_once("```").unwrap().0;
    let path = recipe.split_once("path = \"").unwrap().1.split_once('"').unwrap().0;
    let bytes = match path.rsplit('.').next() {
        Some("zst") => zstd::encode_all(rows.as_bytes(), 1).unwrap(),
        Some("gz") => {
            let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
            encoder.write_all(rows.as_bytes()).unwrap();
            encoder.finish().unwrap()
        }
        _ => rows.into(),
    };
    let project = project(&if with_times { recipe.replace("# ", "") } else { recipe.to_owned() }, model);
    project.write(&format!("experiments/{path}"), bytes);
    project
}

/// The reads, writes, hits and peak bytes of a cache, and the hits of a service whose entries live for a second.
#[track_caller]
fn assert_recipe(name: &str, rows: &str, in_cache: [u64; 4], hits_within_a_second: u64) {
    let outcome = from_manual(name, rows, CACHE, false).deney(RUN).succeeds();
    assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
    assert_eq!(columns(&outcome.stdout, ["reads", "writes", "hits", "peak_bytes"]), in_cache);
    let service = "kind = 'service'\ncapacity = 100\nload_ms = 0\nttl_s = 1";
    let outcome = from_manual(name, rows, service, true).deney(RUN).succeeds();
    assert_eq!(columns(&outcome.stdout, ["hits"]), [hits_within_a_second]);
}

#[test]
fn twitters_layout_loads() {
    let rows = "0,nz:u:a,b,8,30,7,get,0\n0,nz:u:a,b,8,30,9,gets,0\n0,nz:u:c,6,50,7,add,3600\n1,nz:u:c,6,50,7,get,0\n\
                2,nz:u:a,b,8,30,7,get,0\n2,nz:u:c,6,0,7,delete,0\n2,nz:u:c,6,50,7,get,0\n";
    assert_recipe("twitter", rows, [5, 2, 2, 80], 1);
}

#[test]
fn metas_layouts_load() {
    let rows = "op_time,key,key_size,op,op_count,size,cache_hits,ttl,usecase,sub_usecase\n\
                600,5e1f,48,GET,3,87,3,0,11,12\n600,77aa,20,SET_LEASE,1,65,0,7200,11,12\n\
                602,5e1f,48,GET_LEASE,2,87,2,0,11,12\n602,5e1f,48,DELETE,1,0,0,0,11,12\n602,5e1f,48,GET,1,0,0,0,11,12\n";
    assert_recipe("meta", rows, [6, 2, 4, 87], 3);
    let earlier = from_manual("meta", "key,op,size,op_count,key_size\n17,SET,82,1,40\n17,GET,82,18,40\n", CACHE, false);
    assert_eq!(columns(&earlier.deney(RUN).succeeds().stdout, ["reads", "hits"]), [18, 17]);
}

#[test]
fn msrs_layout_loads() {
    let rows = "128166372000000000,hm,0,Read,8192,4096,900\n128166372005000000,hm,0,Read,8192,4096,800\n\
                128166372006000000,hm,0,Write,65536,512,700\n128166372015000000,hm,0,Read,8192,4096,600\n";
    assert_recipe("msr", rows, [3, 1, 2, 4096], 1);
}

#[test]
fn arcs_layout_loads() {
    assert_recipe("arc", "110765 64 0 0\n110828 2 0 1\n", [66, 0, 1, 65 * 512], 1);
}

#[test]
fn a_warning_reaches_the_user_from_stored_results_too() {
    let trace =
        "kind = 'trace'\npath = 'log.csv'\nformat = 'csv'\nkey_column = 'key'\nop_column = 'op'\nwrite_ops = ['set']";
    let project = project(trace, CACHE);
    project.write("experiments/log.csv", "op,key\nGET,a\nGET,a\n");
    for _ in 0..2 {
        project.deney(RUN).succeeds().says(&["warning", "`write_ops` matches no row", "size.toml:7"]);
    }
    project.write("experiments/log.csv", "op,key\nSET,b\nGET,a\nDELETE,a\nGET,a\n");
    project.deney(RUN).exits(2).says(&["taken for reads: `GET`, `DELETE`", "size.toml:6", "delete_ops"]);
    project.edit("experiments/size.toml", "write_ops", "delete_ops = ['delete']\nwrite_ops");
    let outcome = project.deney(RUN).succeeds();
    assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
    assert_eq!(columns(&outcome.stdout, ["reads", "hits"]), [2, 0]);
}

#[test]
fn a_long_trace_gives_the_same_on_any_number_of_threads() {
    let project = project("kind = 'trace'\npath = 'keys.txt'\nformat = 'text'", CACHE);
    let keys = (0..60_000u64).map(|index| format!("{:040}\n", index * index % 5003 % (index % 300 + 1)));
    project.write("experiments/keys.txt", keys.collect::<String>());
    let on = |jobs| project.deney(&[RUN, &["--no-cache", "--jobs", jobs]].concat()).succeeds().stdout;
    assert_eq!(on("1"), on("4"));
}

#[test]
fn a_param_can_have_the_name_of_a_workloads_field() {
    let project = project("kind = 'scan'\nkeys = '= rate'\nreads = '= arrivals'", CACHE);
    project.edit(
        "experiments/size.toml",
        "[grids.all]\n",
        "[params]\narrivals = 9\nrate = 1\n[grids.all]\nrate = [4, 5]\n",
    );
    assert_eq!(columns(&project.deney(RUN).succeeds().stdout, ["rate", "hits"]), [4, 5]);
}
