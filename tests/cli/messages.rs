//! The commonest messages, whole, so that a change to one is seen in review.
//!
//! Each file in `tests/messages/` has a command, the project's files, and what the command says:
//!
//! ```text
//! $ deney build
//! ~~~ experiments/a.toml
//! [params]
//! ~~~ exit status 2
//! error: …
//! ```
//!
//! To add one, write it without its last part. `DENEY_UPDATE_MESSAGES=1 cargo test --test cli messages` writes that.

use crate::support::{Project, files_under, repository, with_slashes};

const HEADING: &str = "\n~~~ ";

/// The snapshot with this input and today's message.
fn snapshot(input: &str) -> String {
    let mut parts = input.split(HEADING);
    let command = parts.next().unwrap().strip_prefix("$ deney ").expect("the first line is a command");
    let project = Project::empty();
    std::fs::create_dir(project.root.join("experiments")).unwrap();
    for part in parts {
        let (file, text) = part.split_once('\n').unwrap_or((part, ""));
        project.write(file, format!("{text}\n"));
    }
    let outcome = project.deney(&[vec!["--quiet"], command.split(' ').collect()].concat());
    assert!(!outcome.stderr.is_empty(), "no message for:\n{input}");
    // Windows has other words for this.
    let not_found = std::io::Error::from_raw_os_error(2).to_string();
    let said = outcome.stderr.replace(&not_found, "No such file or directory (os error 2)");
    format!("{input}{HEADING}exit status {}\n{}\n", outcome.status.unwrap(), said.trim_end())
}

#[test]
fn each_message_is_as_its_snapshot_has_it() {
    let folder = repository().join("tests/messages");
    let snapshots = files_under(&folder);
    assert!(snapshots.len() >= 30);
    let mut differences = String::new();
    for (name, bytes) in snapshots {
        let stored = String::from_utf8(bytes).unwrap().replace("\r\n", "\n");
        let today = snapshot(stored.split(&format!("{HEADING}exit status")).next().unwrap().trim_end());
        if std::env::var_os("DENEY_UPDATE_MESSAGES").is_some() {
            std::fs::write(folder.join(name), today).unwrap();
        } else if with_slashes(&today) != with_slashes(&stored) {
            differences += &format!("==== {name} has\n{stored}==== but today it is\n{today}\n");
        }
    }
    assert!(differences.is_empty(), "{differences}If that is meant, run this again with DENEY_UPDATE_MESSAGES=1.");
}
