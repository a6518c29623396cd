//! Valid files, damaged at random: whatever comes of them, it is a message and not a panic.

use deney::{BuildOptions, Severity};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::support::{BODY, EXPERIMENT, Project, replaced};

const PIECES: &[&str] = &[
    "{{",
    "}}",
    "{{#if keys}}",
    "{{/if}}",
    "{{else}}",
    "{{/claim}}",
    "{{~",
    "~}}",
    "{{> part}}",
    "{{!",
    "{{#each size}}",
    "{{/each}}",
    "\n",
    "\n\n",
    "\\",
    "\"",
    "'",
    "|",
    "`",
    "```",
    "> ",
    "- ",
    "#",
    "[",
    "]",
    "{",
    "}",
    "(",
    ")",
    ",",
    ".",
    "=",
    ":",
    "-1",
    "0",
    "1e308",
    "9223372036854775807",
    "0.5",
    "nan",
    "\"never\"",
    "true",
    "[]",
    "ğ",
    "命",
    "\u{feff}",
    "\0",
    "\t",
    "\r",
    "---\n",
    "#, fuzzy\n",
    "#~ ",
    "msgstr \"",
    "size",
    "keys",
    "case",
    "misses",
    "_ci",
    " / 0",
    " ** 99",
    "<a>",
    "\n$$\n",
    "$$",
    "\n:::\n",
    "\n{{#if keys}}\n",
    "\n{{/if}}\n",
    "\n{{table \"size\"}}\n",
];

fn damaged(text: &str, rng: &mut Xoshiro256PlusPlus) -> Vec<u8> {
    let mut below = |bound: usize| rng.next_u64() as usize % bound;
    let mut text = text.to_owned();
    for _ in 0..=below(3) {
        let start = text.floor_char_boundary(below(text.len() + 1));
        let word = text[start..].find(|c: char| !c.is_alphanumeric()).unwrap_or(0);
        let end = text.ceil_char_boundary(start + [0, 1, word, word, below(40)][below(5)]);
        let from = text.floor_char_boundary(below(text.len() + 1));
        let copied = text[from..text.ceil_char_boundary(from + below(60))].to_owned();
        text.replace_range(
            start..end,
            ["", &copied, PIECES[below(PIECES.len())], PIECES[below(PIECES.len())]][below(4)],
        );
    }
    text.into_bytes()
}

/// A project that uses most of what the three kinds of file can say.
fn rich_project() -> Project {
    let more = "[grids.g]\nkeys = \"= range(3, 5)\"\ncases = [{ name = \"a\", label = \"A\", ttl = 5 }, { name = \"b\", eviction = \"arc\" }]\n\
                exclude = [{ case = \"a\", keys = 3 }]\nreplicates = 2\n[tables.g]\ncolumns = [\"keys\", { column = \"gap\", across = \"case\", ci = true }]\n\
                [charts.g]\nx = \"case\"\ny = [\"hits\", \"gap\"]\nover = \"keys\"\nwhere = { keys = 4 }\n";
    let gap = "[columns]\ngap = { value = \"= round(hits - row_with(case='b').hits, 1)\" }";
    let body = format!(
        "{BODY}\n{{{{listing \"grids\"}}}}\n\n- `{{{{keys}}}}`'e\n\n{{{{#each g}}}}\n> {{{{case}}}} | a\n{{{{/each}}}}\n\n{{{{table \"g\"}}}}\n\n{{{{chart \"g\"}}}}\n\n{{{{> part}}}}\n"
    );
    let project = Project::with(&(replaced(&replaced(EXPERIMENT, "[columns]", gap), "2000", "200") + more), &body);
    project.write("templates/partials/part.hbs", "| a | b |\n|--|--|\n| {{plural keys other=\"c\"}} | d |\n");
    project.deney(&["translate", "de"]).succeeds();
    let copy_source =
        |entry: &str| match entry.split_once("\nmsgid ").and_then(|(_, rest)| rest.split_once("\nmsgstr ")) {
            Some((source, _)) if entry.contains("msgctxt") => entry.replace("msgstr \"\"", &format!("msgstr {source}")),
            _ => entry.to_owned(),
        };
    project.write(
        "templates/locales/de.po",
        project.read("templates/locales/de.po").split("\n\n").map(copy_source).collect::<Vec<_>>().join("\n\n"),
    );
    project.deney(&["build"]).succeeds();
    project.deney(&["check", "--strict"]).succeeds();
    project
}

/// `DENEY_DAMAGE_ROUNDS` makes it a longer search.
fn survives_damage(file: &str) {
    let rounds = std::env::var("DENEY_DAMAGE_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    let files = rich_project();
    let mut project = deney::Project::open(&files.root).unwrap();
    (project.settings.use_store, project.settings.max_operations, project.settings.jobs) = (false, 10_000, 1);
    let (original, mut refused) = (files.read(file), 0);
    for seed in 0..rounds {
        let bytes = damaged(&original, &mut Xoshiro256PlusPlus::seed_from_u64(seed));
        files.write(file, &bytes);
        let outcome = std::panic::catch_unwind(|| {
            let found = project.build(&BuildOptions::default()).diagnostics;
            (found.worst(), found.to_string())
        });
        let (worst, messages) = outcome.unwrap_or_else(|_| panic!("seed {seed}:\n{}", String::from_utf8_lossy(&bytes)));
        if worst == Some(Severity::Error) {
            assert!(messages.contains("--> "), "seed {seed} gives no place:\n{messages}");
            refused += 1;
        }
    }
    assert!(refused > 0 && refused < rounds, "{refused} of {rounds} were refused");
}

#[test]
fn a_damaged_experiment_never_panics() {
    survives_damage("experiments/size.toml");
}

#[test]
fn a_damaged_template_never_panics() {
    survives_damage("templates/size.md.hbs");
}

#[test]
fn a_damaged_catalog_never_panics() {
    survives_damage("templates/locales/de.po");
}
