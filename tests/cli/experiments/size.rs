//! Large experiments end in a result or a message.

use crate::support::Project;

#[test]
fn a_derived_column_of_long_lists_is_refused() {
    let toml = "[params]\nlong = \"= range(0, 100_000)\"\n[grids.g]\nn = \"= range(30)\"\n\
                [columns]\nlist.value = \"= long + long + long + [n]\"\n";
    Project::with(toml, "").deney(&["run", "size"]).exits(2).says(&["10 million cells", "size.toml:6:"]);
}

#[test]
fn a_long_chain_of_uses_keeps_its_value_and_format() {
    const LENGTH: usize = 3000;
    let link = |next: usize| format!("use = {{ base = \"e{next}\" }}\n[values]\nx = \"= base.x\"\n");
    let project = Project::with(&link(0), "{{x}}\n");
    for index in 0..LENGTH {
        project.write(&format!("experiments/e{index}.toml"), link(index + 1));
    }
    project.write(&format!("experiments/e{LENGTH}.toml"), "[values]\nx = { value = 0.5, percent = true }\n");
    project.deney(&["build", "size"]).succeeds();
    assert!(project.read("output/tr/size.md").contains("%50"));
}
