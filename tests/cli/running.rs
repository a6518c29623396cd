//! `deney run`, stored results and shards.

use std::process::Stdio;

use serde_json::json;

use crate::support::{BODY, EXPERIMENT, Outcome, Project, files_under, replaced, repository};

/// Runs each row of a reference file through the experiment that it was measured with.
fn reproduces(experiment: &str, reference: &str, first_metric: &str) {
    let project = Project::shipped();
    let shipped = project.read(&format!("experiments/{experiment}.toml"));
    project.write(
        "experiments/size.toml",
        shipped
            .split(
                "
[explore]",
            )
            .next()
            .unwrap(),
    );
    let mut reader = csv::Reader::from_path(repository().join("tests/reference").join(reference)).unwrap();
    let names = reader.headers().unwrap().clone();
    let settings = names.iter().position(|name| name == first_metric).unwrap();
    for record in reader.records().map(Result::unwrap) {
        let sets: Vec<String> =
            names.iter().zip(&record).take(settings).map(|(name, value)| format!("--set={name}={value}")).collect();
        let measured = project.json(&["size"].into_iter().chain(sets.iter().map(String::as_str)).collect::<Vec<_>>());
        for (name, expected) in names.iter().zip(&record).skip(settings) {
            assert_eq!(measured["grids"]["default"][0][name].to_string(), expected, "{name} with {sets:?}");
        }
    }
}

#[test]
fn the_reference_figures_come_out_of_the_binary() {
    reproduces("refresh-ahead", "cache.csv", "reads");
    reproduces("persistence-choice", "persistence.csv", "bytes_written");
}

#[test]
fn set_replaces_an_axis_and_what_it_breaks_is_a_warning() {
    let project = Project::small();
    let outcome = project.deney(&["run", "size", "--set", "capacity=7"]).succeeds();
    outcome.says(&["warning: no row has capacity = 5", "at least two values"]).prints(&["|        7 | 2000 |"]);
    project.deney(&["run", "size", "--set", "keys=30"]).succeeds().says(&["warning: the claim `room_helps` is false"]);
    project
        .deney(&["run", "size", "--set", "eviction=[lru,fifo]"])
        .succeeds()
        .prints(&["| fifo     |       20 |   10 |"]);
    project.deney(&["run", "size", "--set", "capcity=1"]).exits(2).says(&["did you mean `capacity`?"]);
    project.deney(&["run", "size", "--set", "refresh_threshold=0,25"]).exits(2).says(&["decimal point"]);
    assert!(!project.has("output"));
}

#[test]
fn json_has_flat_unrounded_rows() {
    let measured = Project::small().json(&["size"]);
    let row = &measured["grids"]["size"][1];
    assert_eq!(
        json!([row["keys"], row["capacity"], row["ttl"], row["misses"], row["hit_ratio"]]),
        json!([10, 20, "never", 10, 0.995])
    );
    assert_eq!((&measured["values"]["large"], &measured["claims"]), (row, &json!({ "room_helps": true })));
}

#[test]
fn a_label_stays_text_in_a_spreadsheet() {
    for label in ["=1+1", "+x", "-x", "@x"] {
        let project = Project::with(
            &replaced(
                EXPERIMENT,
                "label = \"kapasite\"",
                &format!("label = \"{label}\", labels = {{ 5 = \"{label},\" }}"),
            ),
            BODY,
        );
        let csv = project.deney(&["run", "size", "--format", "csv", "--table", "size"]).succeeds().stdout;
        assert_eq!(csv, format!("'{label},ıska,isabet\n\"'{label},\",2000,0\n20,10,0.995\n"));
    }
}

#[test]
fn any_toml_file_runs_without_a_project() {
    let project = Project::empty();
    project.write("notes/base.toml", "[params]\nkeys = 12\n");
    project.write(
        "notes/try.toml",
        format!("use = {{ base = \"base\" }}\n{}", replaced(EXPERIMENT, "keys = 10", "keys = \"= base.keys\"")),
    );
    assert_eq!(project.json(&["notes/try.toml"])["values"]["large"]["misses"], 12);
    project.deney(&["build"]).exits(2).says(&["deney init"]);
}

#[test]
fn a_closed_pipe_is_no_fault() {
    let project = Project::small();
    let mut command = project.command(&["run", "size", "--format", "json", "--set", "keys== range(1, 300)"]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Outcome::of(command.stdout(writer)).succeeds();
}

#[test]
fn keep_files_saves_what_each_crash_left() {
    let store = "[workloads.w]\nkind = \"scan\"\nwrites = 4\nkeys = 2\nvalue = \"= 'v' ~ i\"\n[model]\nkind = \"persistence\"\nworkload = \"w\"\n\
                 log = true\nsync_every = 2\ncrash_after = 3\n[grids.g]\ncrash = [\"process\", \"power\"]\n";
    let project = Project::with(store, "");
    project.deney(&["run", "size"]).succeeds();
    project.deney(&["run", "size", "--keep-files", "left"]).succeeds();
    assert_eq!(project.read("left/g/1-crash=process/log.txt"), "Y\t0\tv0\nY\t1\tv1\nY\t0\tv2\n");
    assert_eq!(project.read("left/g/2-crash=power/log.txt"), "Y\t0\tv0\nY\t1\tv1\n");
}

#[test]
fn no_point_runs_twice() {
    let project = Project::with(&format!("{EXPERIMENT}[grids.again]\ncapacity = 20.0\neviction = \"lru\"\n"), BODY);
    project.deney(&["build"]).succeeds().says(&["2 points run, 0 from"]);
    project.edit("templates/size.md.hbs", "olur", "oldu");
    project.deney(&["build"]).succeeds().says(&["0 points run, 2 from"]);
    project.edit("experiments/size.toml", "[5, 20]", "[5, 20, 30]");
    project.deney(&["run", "size"]).succeeds().says(&["1 point run, 2 from"]);
    project.deney(&["run", "size", "--no-cache"]).succeeds().says(&["3 points run, 0 from"]);
}

#[test]
fn a_damaged_entry_is_recomputed() {
    let project = Project::small();
    let expected = project.json(&["size"]);
    let entries = files_under(&project.root.join(".deney/results"));
    let damages: [fn(&str, &str) -> String; 4] = [
        |_, _| String::new(),
        |own, _| own[..own.len() - 1].into(),
        |own, _| own.replace("2000", "2001"),
        |_, other| other.into(),
    ];
    for damage in damages {
        let texts: Vec<_> = entries.values().map(|bytes| String::from_utf8_lossy(bytes)).collect();
        project.write(&format!(".deney/results/{}", entries.keys().next().unwrap()), damage(&texts[0], &texts[1]));
        let outcome = project.deney(&["run", "size", "--format", "json"]).succeeds().says(&["1 point run, 1 from"]);
        assert_eq!(serde_json::from_str::<serde_json::Value>(&outcome.stdout).unwrap(), expected);
    }
}

#[test]
fn each_version_of_a_long_trace_has_its_own_result() {
    let trace = "[workloads.w]\nkind = 'trace'\npath = 't'\nformat = 'text'\n";
    let project = Project::with(&format!("{trace}[model]\nkind = 'cache'\nworkload = 'w'\ncapacity = 9\n"), "");
    let line = |key: &str| key.repeat(1 << 19) + "\n";
    for (last, misses, work) in [("a", 1, "1 point run"), ("b", 2, "1 point run"), ("a", 1, "0 points run")] {
        project.write("experiments/t", line("a").repeat(33) + &line(last));
        let outcome = project.deney(&["run", "size", "--format", "json"]).succeeds().says(&[work]);
        outcome.prints(&[&format!("\"misses\": {misses},")]);
    }
}

#[test]
fn check_neither_reads_nor_writes_the_store() {
    let project = Project::small();
    project.deney(&["build"]).succeeds();
    project.deney(&["check"]).succeeds().says(&["2 points run"]);
    std::fs::remove_dir_all(project.root.join(".deney")).unwrap();
    project.deney(&["check"]).succeeds();
    assert!(!project.has(".deney"));
}

#[test]
fn a_trace_is_known_by_its_contents() {
    let experiment = "[workloads.t]\nkind = \"trace\"\npath = \"t.txt\"\nformat = \"text\"\n[model]\nkind = \"cache\"\nworkload = \"t\"\ncapacity = 9\n";
    let project = Project::empty();
    for (folder, trace) in [("a", "x\nx\n"), ("b", "x\ny\n")] {
        project.write(&format!("experiments/{folder}/e.toml"), experiment);
        project.write(&format!("experiments/{folder}/t.txt"), trace);
    }
    project.deney(&["build"]).succeeds().says(&["2 points run"]);
    let trace = project.root.join("experiments/a/t.txt");
    let saved = trace.metadata().unwrap().modified().unwrap();
    project.write("experiments/a/t.txt", "y\nz\n");
    std::fs::File::options().write(true).open(&trace).unwrap().set_modified(saved).unwrap();
    project.deney(&["build"]).succeeds().says(&["1 point run, 1 from"]).prints(&["default.misses: 1 → 2"]);
}

#[test]
fn shards_gather_into_the_bytes_of_a_single_run() {
    let project = Project::with(
        &replaced(&replaced(EXPERIMENT, "\"scan\"", "\"zipf\"\nskew = 1"), "[5, 20]", "[2, 5, 7, 20]\nreplicates = 5"),
        BODY,
    );
    let shards = ["1/3", "2/3", "3/3"]
        .map(|shard| project.command(&["run", "size", "--shard", shard]).stderr(Stdio::piped()).spawn().unwrap());
    let said = shards.map(|shard| String::from_utf8(shard.wait_with_output().unwrap().stderr).unwrap());
    assert_eq!(said, [7, 7, 6].map(|count| format!("{count} points run, 0 from stored results\n")));
    let gathered = project.deney(&["run", "size", "--format", "json"]).succeeds().says(&["0 points run, 20 from"]);
    assert_eq!(gathered.stdout, project.deney(&["run", "size", "--format", "json", "--no-cache"]).stdout);
    project.deney(&["run", "size", "--shard", "0/3"]).exits(2).says(&["from 1 to N"]);
}
