//! Valid files, damaged at random: whatever comes of them, it is a message and not a panic.

use deney::{BuildOptions, Report, Severity};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::support::{BODY, EXPERIMENT, Project, replaced};

const LOCK: &str = "templates/size.lock";
const SITE: &str = "title: &t \"Notlar\"\nintroduction: |\n  Önce [yeri](size.md#yer) okuyun.\n\n  ![Ağ](logo.png)\nauthor: *t\n\
    license: CC BY 4.0 # not\nlogo: logo.png\nurl: https://example.org/a\ncourses: [Bir, 'İki']\n";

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

/// A project that uses most of what its kinds of file can say.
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
    let prose = "Iska {{small.misses}} iken {{large.misses}} olur, yani yüzde 95 azalır. En ucuzu 20 yerlidir.";
    project.edit("templates/size.md.hbs", "İsabet", &format!("\n{prose}\n\nİsabet"));
    project.write("templates/site.yaml", SITE);
    project.write("templates/logo.png", "logo");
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

/// Whether the input was refused, and the messages.
fn told(report: &Report) -> (bool, String) {
    (report.diagnostics.worst() == Some(Severity::Error), report.diagnostics.to_string())
}

/// Most rounds build, and some review or make the site. `DENEY_DAMAGE_ROUNDS` makes it a longer search.
fn survives_damage(file: &str, usual_rounds: u64) {
    let rounds = std::env::var("DENEY_DAMAGE_ROUNDS").map_or(usual_rounds, |rounds| rounds.parse().unwrap());
    let files = rich_project();
    let mut project = deney::Project::open(&files.root).unwrap();
    (project.settings.use_store, project.settings.max_operations, project.settings.jobs) = (false, 10_000, 1);
    let (original, lock, mut refused) = (files.read(file), files.read(LOCK), 0);
    for seed in 0..rounds {
        let bytes = damaged(&original, &mut Xoshiro256PlusPlus::seed_from_u64(seed));
        let failure = format!("seed {seed}:\n{}", String::from_utf8_lossy(&bytes));
        files.write(LOCK, &lock);
        files.write(file, &bytes);
        let outcome = std::panic::catch_unwind(|| match seed % 10 {
            0 => {
                let review = files.deney(&["review", "--unguarded", "--max-operations", "10000"]);
                assert!(matches!(review.status, Some(0..=2)), "{review:?}");
                (review.status == Some(2), review.stderr)
            }
            1 => told(&project.site(None, false)),
            _ => told(&project.build(&BuildOptions::default())),
        });
        let (is_refused, messages) = outcome.unwrap_or_else(|_| panic!("{failure}"));
        if is_refused {
            assert!(messages.contains("--> "), "no place is given:\n{messages}\n{failure}");
            assert!(files.read(file).as_bytes() == bytes, "the file was overwritten: {failure}");
            refused += 1;
        }
    }
    assert!(refused > 0 && refused < rounds, "{refused} of {rounds} were refused");
}

#[test]
fn a_damaged_experiment_never_panics() {
    survives_damage("experiments/size.toml", 300);
}

#[test]
fn a_damaged_template_never_panics() {
    survives_damage("templates/size.md.hbs", 300);
}

#[test]
fn a_damaged_catalog_never_panics() {
    survives_damage("templates/locales/de.po", 300);
}

#[test]
fn a_damaged_lock_never_panics() {
    survives_damage(LOCK, 100);
}

#[test]
fn a_damaged_site_file_never_panics() {
    survives_damage("templates/site.yaml", 100);
}
