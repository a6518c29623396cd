use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Printed;
use crate::diagnostic::{Problem, Severity};
use crate::expr::Number::{Float, Int};
use crate::locale::{Format, Locale, Unit};

fn locale(tag: &str) -> Locale {
    Locale::new(tag).unwrap()
}

/// The value and the text after it, as a lesson has them, and what is wrong with that text.
fn written(tag: &str, printed: Printed<'_>, after: &str) -> (String, Option<(Severity, Problem)>) {
    let value = match printed {
        Printed::Digits(number, format) => locale(tag).number(number, format),
        Printed::Words(text) | Printed::Text(text) => text.to_owned(),
    };
    match locale(tag).adjust(printed, after) {
        Some(change) => (change.value.unwrap_or(value) + &change.text + &after[change.length..], change.fault),
        None => (value + after, None),
    }
}

fn whole(number: i64) -> Printed<'static> {
    Printed::Digits(Int(number), Format::default())
}

fn percent(share: f64) -> Printed<'static> {
    Printed::Digits(Float(share), Format { percent: true, ..Format::default() })
}

fn in_unit(number: i64, unit: Unit) -> Printed<'static> {
    Printed::Digits(Int(number), Format { unit: Some(unit), ..Format::default() })
}

/// A Turkish suffix after the number that is shown so.
fn respell(shown: &str, suffix: &str) -> Result<String, Problem> {
    let decimals = shown.split_once(',').map_or(0, |(_, fraction)| fraction.len() as u8);
    let number = Float(shown.replace(['.', '%'], "").replace(',', ".").parse().unwrap());
    let format = Format { decimals: Some(decimals), ..Format::default() };
    match written("tr", Printed::Digits(number, format), &format!("'{suffix}")) {
        (_, Some((_, problem))) => Err(problem),
        (text, None) => Ok(text.split_once('\'').unwrap().1.to_owned()),
    }
}

#[test]
fn every_reference_suffix_is_respelled_from_each_of_its_spellings() {
    let reference = include_str!("../../../tests/reference/turkish-suffixes.tsv");
    let table: Vec<Vec<&str>> = reference.lines().map(|line| line.split('\t').collect()).collect();
    assert_eq!((table.len(), table[0].len()), (33, 23));
    for row in &table[1..] {
        for column in 1..row.len() {
            for typed in table.iter().map(|other| other[column]) {
                let respelled = respell(row[0], typed);
                if ["ı", "i", "u", "ü"].contains(&typed) {
                    assert!(
                        respelled.unwrap_err().hint.is_some_and(|hint| hint.contains("'yi") && hint.contains("'si"))
                    );
                } else {
                    assert_eq!(respelled.as_deref(), Ok(row[column]), "{}'{typed}", row[0]);
                }
            }
        }
    }
}

#[test]
fn chains_of_suffixes_are_respelled() {
    let cases = "9 sindeki undaki, 40 dedir tadır, 3 siydi üydü, 6 lükten lıktan, 9 dekiler dakiler, 6 inciye ncıya, \
        100 liği lüğü, 10 lerde larda, 2 se yse, 40 miş mış, 6 dekinden dakinden, 9 liğinde luğunda, 2 inki ninki, \
        4 incisi üncüsü, 6 erli şarlı, 10 lerce larca, 40 yken ken, 9 likken lukken, 10 deyken dayken, -3 DEN TEN, \
        2 IN NİN, 6 I\u{307}N NIN, 5 s\u{327}er er, 2.000.000.000 e a, 2.000.000.000 in ın, 3.000.000.000.000 in un, \
        1.000.000.000.000.000.000 li lu, 0,100 e e, 300.000 dan den";
    for case in cases.split(", ") {
        let [shown, typed, expected] = case.split(' ').collect::<Vec<_>>()[..] else { panic!("{case}") };
        assert_eq!(respell(shown, typed).as_deref(), Ok(expected), "{case}");
    }
}

#[test]
fn an_unknown_suffix_is_never_guessed() {
    for typed in ["s", "xyz", "dende", "ki", "ile", "liğ", &"lik".repeat(1000)] {
        assert!(respell("5", typed).unwrap_err().hint.is_some_and(|hint| hint.contains("\\'")), "{typed}");
    }
}

#[test]
fn the_text_after_a_value_follows_its_sound() {
    for (tag, printed, after, expected) in [
        ("tr", Printed::Words("yirmi üç"), "'den az", "yirmi üçten az"),
        ("tr", Printed::Words("on dört"), "’ye", "on dörde"),
        ("tr", Printed::Words("Dört"), "'inci", "Dördüncü"),
        ("tr", Printed::Words("dört"), "'den", "dörtten"),
        ("tr", Printed::Words("İki"), "'in", "İkinin"),
        ("tr", Printed::Words("altı"), "'e", "altıya"),
        ("tr", in_unit(2_000, Unit::Bytes), "'den", "2 kB'tan"),
        ("tr", in_unit(2_000, Unit::Bytes), "'i", "2 kB'ı"),
        ("tr", in_unit(40, Unit::Milliseconds), "'a", "40 ms'ye"),
        ("tr", percent(0.06), "'e", "%6'ya"),
        ("tr", whole(6), "\\'e", "6'e"),
        ("tr", whole(6), "' dedi", "6' dedi"),
        ("en", whole(6), "'e", "6'e"),
        ("az", whole(5), "-dan", "5-dən"),
        ("az", whole(6), "-ci", "6-cı"),
        ("az", whole(2), "-a", "2-yə"),
        ("az", whole(9), "-ni", "9-u"),
        ("az", whole(50), "-ın", "50-nin"),
        ("az", whole(40), "-lik", "40-lıq"),
        ("az", whole(3), "-lığa", "3-lüyə"),
        ("az", whole(10), "-dəki", "10-dakı"),
        ("az", whole(3), "-sindən", "3-ündən"),
        ("az", percent(0.06), "-ı", "6%-i"),
        ("az", whole(5), "\\-dan", "5-dan"),
        ("az", whole(5), "-10", "5-10"),
        ("az-Cyrl", whole(5), "-дан", "5-дан"),
        ("ko", whole(2), "이(가) 있다", "2가 있다"),
        ("ko", whole(10), "를(을)", "10을"),
        ("ko", whole(7), "(으)로", "7로"),
        ("ko", whole(3), "(으)로", "3으로"),
        ("ko", whole(1_000_000_000_000), "과(와)", "1,000,000,000,000와"),
        ("ko", whole(5), "(이)나", "5나"),
        ("ko", percent(0.03), "은(는)", "3%는"),
        ("ko", Printed::Text("정책"), "은(는)", "정책은"),
        ("ko", Printed::Text("LRU"), "은(는)", "LRU은(는)"),
    ] {
        assert_eq!(written(tag, printed, after), (expected.to_owned(), None));
    }
}

#[test]
fn a_suffix_that_cannot_follow_its_value_is_reported() {
    for (tag, printed, after, expected, severity) in [
        ("tr", Printed::Text("lru"), "'dan", "lru'dan", Severity::Warning),
        ("tr", Printed::Words("iki"), "'i", "iki'i", Severity::Error),
        ("az", whole(2), "-i", "2-si", Severity::Warning),
        ("az", whole(32), "-bit", "32-bit", Severity::Warning),
    ] {
        let (text, fault) = written(tag, printed, after);
        assert_eq!((text.as_str(), fault.map(|fault| fault.0)), (expected, Some(severity)));
    }
}

#[test]
fn only_a_whole_number_in_a_known_language_has_words() {
    let words = |tag, number| locale(tag).words(number, Format::default());
    assert_eq!(
        ["tr", "en", "de"].map(|tag| words(tag, Int(23)).unwrap()),
        ["yirmi üç", "twenty-three", "dreiundzwanzig"]
    );
    assert_eq!(words("de-CH", Float(-30.0)).unwrap(), "minus dreissig");
    assert_eq!([words("fr", Int(23)), words("en", Float(2.5)), words("en", Int(i64::MIN))], [None, None, None]);
    let share = Format { percent: true, ..Format::default() };
    assert_eq!(locale("tr").words(Float(0.918), share).unwrap(), "doksan iki");
}

#[test]
fn numbers_in_words_are_found_in_prose() {
    for (tag, text, expected) in [
        ("tr", "Yirmi\nüç kayıt, KIRK ALTI ve yirmiüç", "Yirmi\nüç=23 | KIRK ALTI=46 | yirmiüç=23"),
        (
            "tr",
            "yirmi üçünü, on dörde, sıfıra, u\u{308}c\u{327}u\u{308}",
            "yirmi üç=23 | on dörd=14 | sıfır=0 | u\u{308}c\u{327}=3",
        ),
        ("tr", "do\u{308}rt, I\u{307}KI\u{307}, se\u{ad}kiz", "do\u{308}rt=4 | I\u{307}KI\u{307}=2 | se\u{ad}kiz=8"),
        ("tr", "yüzde doksan ikisi, iki üç", "yüzde doksan iki=92% | iki=2 | üç=3"),
        ("tr", "bu yüzden onun altında biri binlerce bina, onay, üçgen; 57 bin", ""),
        (
            "en",
            "Twenty-three, one hundred and five, a thousand",
            "Twenty-three=23 | one hundred and five=105 | thousand=1000",
        ),
        ("en", "between one hundred and two hundred", "one hundred=100 | two hundred=200"),
        (
            "en",
            "ninety percent; five minus three; at minus two",
            "ninety percent=90% | five=5 | three=3 | minus two=-2",
        ),
        ("en", "often someone tends to a tenant, sixteenth", ""),
        (
            "de",
            "Dreiundzwanzig und hundertdreißig, eine Million",
            "Dreiundzwanzig=23 | hundertdreißig=130 | eine Million=1000000",
        ),
        ("de", "ein Eintrag, eine Achtung, drei und zwanzig", "drei=3 | zwanzig=20"),
        ("fr", "vingt-trois", ""),
    ] {
        let show = |number: &crate::locale::TypedNumber| {
            format!("{}={}{}", &text[number.range.clone()], number.value(), if number.percent { "%" } else { "" })
        };
        assert_eq!(locale(tag).numbers_in_words(text).iter().map(show).collect::<Vec<_>>().join(" | "), expected);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_number_in_words_is_read_back(
        tag in proptest::sample::select(vec!["tr", "en", "de", "de-CH"]),
        (digits, zeros) in (-999_999_999_i64..999_999_999, 0..9_u32),
        dropped in 0..9_u32,
    ) {
        let number = Int(digits / 10_i64.pow(dropped) * 10_i64.pow(zeros));
        let words = locale(tag).words(number, Format::default()).unwrap();
        let found = locale(tag).numbers_in_words(&format!("a {words}."));
        prop_assert!(matches!(&found[..], [one] if one.shows(number) && one.range.len() == words.len()), "{words}: {found:?}");
    }

    #[test]
    fn numbers_in_words_never_overlap(text in "((yüzde|yüz|bin|on|iki|eksi|katrilyon|dörd|ü|İ|%|percent)[ \n-]?){0,40}") {
        let found = locale("tr").numbers_in_words(&text);
        prop_assert!(found.iter().all(|number| text.get(number.range.clone()).is_some()));
        prop_assert!(found.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
    }
}
