//! Old lessons, damaged by seeded chance. `adopt` either gives each back word for word, or writes nothing.

use super::{adopt, bare_project, body, built, printing};

/// The program only quotes this text, so no damage to it can run a command.
const OUTPUT: &str =
    "düzen     ıska  isabet  eşzamanlama\nlru      57815   71.1%           23\nfifo      8524  0.7109            4";
const PROSE: &str = "# 57.815 ıska\n\nLRU 57.815'ten iner, **8524**'e varır; isabet %71,1, yani yüzde 71'i.\n\n\
    - Yirmi üç eşzamanlama, fifo için dörde iner: `0.7109`, $0{,}71$.\n\n\
    | düzen | ıska |\n|---|---|\n| lru | 57.815 |\n\n> 58 bin [ıska](#x) <i>8.524</i>\n\n```\nlru 57815\n```\n";
const PIECES: [&str; 32] = [
    "{{",
    "}}",
    "{",
    "}",
    "\\",
    "`",
    "```\n",
    "$",
    "$$",
    "**",
    "'",
    "’i",
    "\n",
    "\n\n",
    "    ",
    "\t",
    "|",
    "> ",
    "- ",
    "1. ",
    "<!--",
    "<b>",
    "&amp;",
    "%",
    "-",
    ",",
    ".",
    "0",
    "İ",
    "e\u{301}",
    "\u{a0}",
    "99999999999999999999",
];

/// A xorshift generator, which is all that choosing places needs.
fn below(state: &mut u64, bound: usize) -> usize {
    *state ^= *state << 13;
    *state ^= *state >> 7;
    *state ^= *state << 17;
    (*state % bound as u64) as usize
}

fn damaged(text: &str, seed: u64) -> String {
    let (mut state, mut text) = (seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1, text.to_owned());
    for _ in 0..=below(&mut state, 8) {
        let start = text.floor_char_boundary(below(&mut state, text.len()));
        let end = text.ceil_char_boundary(start + below(&mut state, 3));
        text.replace_range(start..end, PIECES[below(&mut state, PIECES.len())]);
    }
    text
}

#[test]
fn a_damaged_lesson_is_adopted_whole_or_not_at_all() {
    let rounds = std::env::var("DENEY_DAMAGE_ROUNDS").map_or(24, |rounds| rounds.parse().unwrap());
    let mut refusals = Vec::new();
    for seed in 1..=rounds {
        // A fence in the output would end the program's block.
        let output =
            if seed % 3 == 0 { damaged(OUTPUT, seed).replace('`', "").trim().to_owned() } else { OUTPUT.to_owned() };
        let (project, lesson) = (bare_project(), printing(&output, &damaged(PROSE, seed)));
        let outcome = adopt(&project, &lesson, "tr");
        match outcome.status {
            Some(0) => {
                assert_eq!(body(&built(&project, "tr")), body(&lesson), "seed {seed}");
                for command in ["review", "site"] {
                    let outcome = project.deney(&[command, "--allow-commands"]);
                    assert_eq!(outcome.status, Some(0), "seed {seed}: {outcome:?}");
                }
            }
            Some(2) => {
                assert!(!project.has("templates") && !project.has("experiments/lesson"), "seed {seed}");
                refusals.push(format!("seed {seed}: {}", outcome.stderr));
            }
            _ => panic!("seed {seed}:\n{lesson}\n{}", outcome.stderr),
        }
    }
    assert!(refusals.len() as u64 <= rounds / 20, "{}", refusals.concat());
}
