//! Words that follow their number.

use std::process::Command;

use super::{translate_paragraph, with_paragraph};
use crate::support::{Outcome, Project, assert_contains, repository};

#[test]
fn a_translation_s_grammar_follows_a_changed_number() {
    let ordinal = "{{keys}}{{ordinal keys one=\"st\" two=\"nd\" few=\"rd\" other=\"th\"}}, {{words keys}}";
    let dual = "{{count keys zero=\"#\" one=\"مفتاح\" two=\"مفتاحان\" few=\"# مفاتيح\" many=\"#\" other=\"#\"}}";
    for (language, translation, at_ten, at_two) in [
        ("en", ordinal, "10th, ten", "2nd, two"),
        ("az", "{{keys}}-dən {{keys}}-a {{keys}} də", "10-dan 10-a 10 da", "2-dən 2-yə 2 də"),
        ("ko", "{{keys}}이(가) **{{keys}}**(으)로", "10이 **10**으로", "2가 **2**로"),
        ("ar-MA", dual, "10 مفاتيح", "\nمفتاحان"),
    ] {
        let project = with_paragraph("{{words keys}}'den fazla.\n", language, translation);
        project.edit("experiments/size.toml", "room_helps = \"= decreasing(size.misses)\"", "");
        let lesson = || {
            let said = project.deney(&["build"]).succeeds().stderr;
            assert!(!said.contains(".po:"), "{said}");
            project.read(&format!("output/{language}/size.md"))
        };
        assert_contains(&lesson(), &[at_ten]);
        project.edit("experiments/size.toml", "keys = 10", "keys = 2");
        assert_contains(&lesson(), &[at_two]);
        translate_paragraph(&project, language, "{{words small.misses}}");
        project.deney(&["build"]).exits(1).says(&["{{small.misses}}, which its source doesn't"]);
    }
}

/// Everything up to 2,100, then numbers of each length that end in each number of zeros.
fn numbers() -> Vec<u64> {
    let mut numbers: Vec<u64> = (0..=2100).collect();
    for zeros in 0..15 {
        for start in (1..=21).chain([100, 101, 1001]).chain((1..100).map(|n| n * n * n * 7919 % 999_983)) {
            numbers.extend(u64::checked_mul(start, 10_u64.pow(zeros)).filter(|number| *number < 10_u64.pow(16)));
        }
    }
    numbers
}

#[test]
#[ignore = "needs Debian's python3-icu"]
fn words_suffixes_and_particles_agree_with_icu_s_spelling() {
    let numbers: Vec<String> = numbers().iter().map(u64::to_string).collect();
    assert!(numbers.len() > 3500);
    for (language, line) in [
        ("tr", "{{words n}};{{words n}}'inci;{{words n}}'den;{{n}}'e;{{n}}'si"),
        ("az", "{{n}}-dan;{{n}}-ya;{{n}}-in;{{n}}-ci;{{n}}-lik;{{n}}-sində"),
        ("ko", "{{n}}이(가);{{n}}을(를);{{n}}은(는);{{n}}과(와);{{n}}(으)로"),
        ("en", "{{words n}};{{ordinal n one=\"st\" two=\"nd\" few=\"rd\" other=\"th\"}}"),
        ("de", "{{words n}}"),
    ] {
        let project = Project::with(&format!("[params]\nall = [{}]\n", numbers.join(", ")), "");
        let template =
            format!("---\nlanguage: {language}\n---\n{{{{#each all as |n|}}}}\n\n;{line}\n\n{{{{/each}}}}\n");
        project.write("templates/size.md.hbs", template);
        project.deney(&["build"]).succeeds();
        let lesson = project.read(&format!("output/{language}/size.md"));
        let without_digits = |line: &str| line.replace(|c: char| c.is_ascii_digit() || c == '.' || c == ',', "");
        let ours: Vec<String> = lesson.lines().filter_map(|line| line.strip_prefix(';')).map(without_digits).collect();

        let speller = repository().join("tests/cli/translation/speller.py");
        let judged =
            Outcome::of(Command::new("/usr/bin/python3").arg(speller).args([language, &numbers.join(" ")])).succeeds();
        assert_eq!((ours.len(), judged.stdout.lines().count()), (numbers.len(), numbers.len()));
        let differences: Vec<_> =
            numbers.iter().zip(ours.iter().zip(judged.stdout.lines())).filter(|(_, (a, b))| a != b).collect();
        assert!(
            differences.is_empty(),
            "{language}: {} differ: {:#?}",
            differences.len(),
            &differences[..differences.len().min(12)]
        );
    }
}

#[test]
fn turkish_clitics_and_an_ordinal_s_suffix_follow_the_number() {
    let cases = [
        ("{{n}} de, {{n}} mi? {{n}}.'ye", "40 da, 40 mı? 40.'ya", "3 de, 3 mü? 3.'ye"),
        ("a {{n}}.'sü, {{n}}.'dan, {{n}}. de", "a 40.'sı, 40.'dan, 40. da", "a 3.'sü, 3.'den, 3. de"),
        (
            "{{n}}'den de, {{n}}'e mi, **{{n}}** muydu",
            "40'tan da, 40'a mı, **40** mıydı",
            "3'ten de, 3'e mi, **3** müydü",
        ),
        ("{{words n}}\nde midir?", "kırk\nda mıdır?", "üç\nde midir?"),
        ("{{n}} müdür, {{n}} mil, {{n}} daha", "40 müdür, 40 mil, 40 daha", "3 müdür, 3 mil, 3 daha"),
        ("{{n}} \\de facto, `{{n}} de`", "40 de facto, `40 de`", "3 de facto, `3 de`"),
        ("{{n}}\n\nde", "40\n\nde", "3\n\nde"),
    ];
    let body = cases.map(|(template, ..)| template).join("\n\n");
    for (n, expected) in [(40, cases.map(|case| case.1)), (3, cases.map(|case| case.2))] {
        let project = Project::with(&format!("[params]\nn = {n}\n"), &body);
        project.deney(&["build"]).succeeds();
        assert_contains(&project.read("output/tr/size.md"), &expected);
    }
}

#[test]
fn a_word_that_looks_like_a_turkish_clitic_is_no_slip_in_a_translation() {
    let project = with_paragraph("{{keys}}'den fazla.\n", "fr", "Plus que {{keys}} de ces clés.");
    assert!(!project.deney(&["build"]).succeeds().stderr.contains("suffix"));
}
