//! `run --explore`.

use serde_json::json;

use crate::support::{BODY, EXPERIMENT, Project};

#[test]
fn it_lists_the_settings_at_which_a_claim_is_false_or_nothing_can_be_measured() {
    // Up to 5 keys fit both caches, 30 fit neither, and a workload can't have none.
    let project = Project::with(&format!("{EXPERIMENT}\n[explore]\nkeys = [0, 4, 15, 30]\n"), BODY);
    let listed =
        ["claim room_helps: FALSE at 2 of 5 settings\n  keys = 4\n  keys = 30\n", "1 of 5 settings\n  keys = 0\n"];
    project.deney(&["run", "size", "--explore"]).succeeds().prints(&listed).says(&["at keys = 0"]);
    let expected = json!({"false_at": {"room_helps": [{"keys": 4}, {"keys": 30}]}, "failed": [{"keys": 0}]});
    assert_eq!(project.json(&["size", "--explore"]), expected);
    project.deney(&["build", "--no-cache"]).succeeds().says(&["2 points run"]);
    Project::small().deney(&["run", "size", "--explore"]).exits(2).says(&["no `[explore]`"]);
}
