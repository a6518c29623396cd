use std::process::Command;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::{Locale, Unit, fold};
use crate::expr::Number::{self, Float, Int};
use crate::locale::Format;

const JUDGED: [&str; 11] = ["tr", "en", "de", "es", "fr", "ru", "hi", "ja", "pt-BR", "ar-EG", "fa"];

fn locale(tag: &str) -> Locale {
    Locale::new(tag).unwrap()
}

fn plain(decimals: impl Into<Option<u8>>) -> Format {
    Format { decimals: decimals.into(), ..Format::default() }
}

fn percent(decimals: impl Into<Option<u8>>) -> Format {
    Format { percent: true, ..plain(decimals) }
}

#[test]
fn tags_are_made_canonical_and_unknown_ones_refused() {
    for (typed, tag) in [("pt_BR", "pt-BR"), ("pt-br", "pt-BR"), ("TR", "tr"), ("iw", "he"), ("zh_hant", "zh-Hant")] {
        assert_eq!(locale(typed).tag(), tag);
    }
    for tag in
        "en en-GB ja ko zh th ar fa ur sw no nb nn fil az kk ku sr-Latn es-419 cy ga eu yo ar-u-nu-latn".split(' ')
    {
        assert_eq!(locale(tag).tag(), tag);
    }
    for tag in ["xx", "turkish", "", "und", "xx-TR", "tlh", "ff-Adlm-GN", "../tr", "de.po", "türkçe"] {
        assert!(Locale::new(tag).is_err_and(|problem| problem.hint.is_some()), "{tag}");
    }
}

#[test]
fn gettext_s_names_are_read_as_tags() {
    let tags = ["sr@latin", "sr_RS@Latin", "ca@valencia", "uz@cyrillic", "de_DE@euro"].map(locale);
    assert_eq!(tags.each_ref().map(Locale::tag), ["sr-Latn", "sr-Latn-RS", "ca-valencia", "uz-Cyrl", "de-DE"]);
}

#[test]
fn a_parent_has_the_same_language_and_script() {
    for (tag, expected) in [
        ("de-AT", "de de-Latn"),
        ("es-MX", "es-419 es es-Latn"),
        ("zh-TW", "zh-Hant"),
        ("zh-CN", "zh zh-Hans"),
        ("sr-Latn", ""),
        ("ca-valencia", "ca ca-Latn"),
        ("ar-u-nu-latn", "ar ar-Arab"),
    ] {
        assert_eq!(locale(tag).parents().iter().map(Locale::tag).collect::<Vec<_>>().join(" "), expected);
    }
}

#[test]
fn a_locale_knows_its_name_and_direction() {
    fn crosses_threads(_: impl Send + Sync) {}
    crosses_threads(locale("tr"));
    let names = ["tr", "de", "ja", "en", "pt-BR", "haw"].map(|tag| locale(tag).native_name());
    assert_eq!(names, ["Türkçe", "Deutsch", "日本語", "English", "português (Brasil)", "ʻŌlelo Hawaiʻi"]);
    assert_eq!(["ar-EG", "he", "fa", "tr"].map(|tag| locale(tag).is_right_to_left()), [true, true, true, false]);
    assert_eq!(["tr-CY", "az"].map(|tag| locale(tag).is_turkish()), [true, false]);
}

#[test]
fn numbers_are_rounded_once_and_laid_out_by_cldr() {
    for (tag, number, format, expected) in [
        ("tr", Float(165_730.0 / 200_000.0), plain(4), "0,8286"),
        ("en", Float(2.5), plain(0), "2"),
        ("en", Float(0.375), plain(2), "0.38"),
        ("en", Float(1.005), plain(2), "1.00"),
        ("en", Float(0.125), percent(None), "12%"),
        // A little over a half, though times 100 in floating point it is exactly one.
        ("en", Float(0.025), percent(None), "3%"),
        ("en", Float(-0.00001), plain(None), "0"),
        ("en", Float(-0.001), percent(None), "0%"),
        ("en", Float(-0.0), plain(2), "0.00"),
        ("en", Float(1.50), plain(None), "1.5"),
        ("en", Float(1e21), plain(None), "1,000,000,000,000,000,000,000"),
        ("en", Int(i64::MIN), percent(1), "-922,337,203,685,477,580,800.0%"),
        ("en", Int(0), percent(1), "0.0%"),
        ("tr", Int(8524), Format { group: false, ..plain(None) }, "8524"),
        ("tr", Float(-0.92), percent(None), "-%92"),
        ("de", Float(0.92), percent(None), "92\u{a0}%"),
        ("es", Int(8524), plain(None), "8524"),
        ("es", Int(57_815), plain(None), "57.815"),
        ("fr", Float(57_815.5), plain(None), "57\u{202f}815,5"),
        ("hi", Int(12_345_678), plain(None), "1,23,45,678"),
        ("ar-EG", Float(0.92), percent(None), "٩٢٪\u{61c}"),
        ("ar-EG", Float(1234.5), plain(None), "١٬٢٣٤٫٥"),
        ("az-Cyrl-AZ", Float(1234.5), plain(None), "1.234,5"),
        ("se", Float(-1234.5), plain(None), "−1\u{a0}234,5"),
        ("mzn-u-nu-latn", Int(12), plain(None), "12"),
    ] {
        assert_eq!(locale(tag).number(number, format), expected, "{tag} {number:?}");
    }
}

#[test]
fn plurals_go_by_the_number_as_displayed() {
    let english = locale("en");
    assert_eq!(english.plural(Float(1.2), plain(0)), "one");
    assert_eq!(english.plural(Int(1), plain(1)), "other");
    assert_eq!(english.plural(Float(0.01), percent(None)), "one");
    assert_eq!([21, 22, 25].map(|n| locale("ru").plural(Int(n), plain(None))), ["one", "few", "many"]);
    assert_eq!(locale("ar").plural_categories(), ["zero", "one", "two", "few", "many", "other"]);
    assert_eq!(locale("ja").plural_categories(), ["other"]);
    assert_eq!(["sr-Latn", "se", "pt-PT"].map(|tag| locale(tag).plural(Int(2), plain(None))), ["few", "two", "other"]);
    assert_eq!(["pt", "pt-PT"].map(|tag| locale(tag).plural(Int(0), plain(None))), ["one", "other"]);
}

#[test]
#[ignore = "needs Node"]
fn numbers_and_plurals_agree_with_node() {
    const JUDGE: &str = "for (const [tag, digits, decimals, percent, useGrouping] of JSON.parse(process.argv[1])) {
        const fixed = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
        const options = { ...fixed, style: percent ? 'percent' : 'decimal', useGrouping: useGrouping && 'auto' };
        // Where CLDR has no plural rules, Node would take English ones, and not the root locale's.
        const hasPlurals = Intl.PluralRules.supportedLocalesOf(tag).length > 0;
        console.log(new Intl.NumberFormat(tag, options).format(percent ? digits + 'e-2' : digits),
            hasPlurals ? new Intl.PluralRules(tag, fixed).select(Number(digits)) : 'other');
    }";
    let values = [0.0, 0.01, 0.7109, 1.0, 2.0, 5.0, 21.0, 999.0, 1234.5, 12_345.678, 1e6, 1_234_567_890.25];
    let formats = [plain(0), plain(2), percent(0), percent(1), Format { group: false, ..plain(1) }];
    let mut differences = Vec::new();
    // Node leaves out the locales whose data CLDR still counts as a draft.
    let twins: Vec<&str> = super::twins::rows().map(|(tag, _)| tag).filter(|tag| Locale::new(tag).is_ok()).collect();
    let has_data =
        "JSON.parse(process.argv[1]).filter(tag => new Intl.NumberFormat(tag).resolvedOptions().locale == tag)";
    let known = Command::new("node").args(["-p", &format!("{has_data}.join(' ')"), &json!(twins).to_string()]).output();
    let known = String::from_utf8(known.unwrap().stdout).unwrap();
    assert!(known.split_whitespace().count() > 50, "{known}");
    for tag in JUDGED.into_iter().chain(["sr-Latn", "uz-Cyrl"]).chain(known.split_whitespace()) {
        let numbers = values.iter().flat_map(|value| [Float(*value), Float(-value)]);
        let cases: Vec<(Number, Format)> = numbers.flat_map(|number| formats.map(|format| (number, format))).collect();
        let asked: Vec<_> =
            cases.iter().map(|&(n, f)| (tag, f.shown(n).digits.to_string(), f.decimals, f.percent, f.group)).collect();
        let output =
            Command::new("node").args(["-e", JUDGE, &serde_json::to_string(&asked).unwrap()]).output().unwrap();
        let answers = String::from_utf8(output.stdout).unwrap();
        assert_eq!(answers.lines().count(), cases.len(), "{}", String::from_utf8_lossy(&output.stderr));
        for (&(number, format), answer) in cases.iter().zip(answers.lines()) {
            let ours = format!("{} {}", locale(tag).number(number, format), locale(tag).plural(number, format));
            if ours != answer {
                differences.push(format!("{tag}: {ours:?}, but Node has {answer:?}"));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

/// Each number found, as `text=value`, with `%` after a percent's value.
fn found(tag: &str, text: &str) -> String {
    let show = |number: &super::TypedNumber| {
        format!("{}={}{}", &text[number.range.clone()], number.value(), if number.percent { "%" } else { "" })
    };
    locale(tag).numbers_in(text).iter().map(show).collect::<Vec<_>>().join(" | ")
}

#[test]
fn typed_numbers_are_read_in_the_language_s_spelling() {
    for (tag, text, expected) in [
        ("tr", "57.815'ten 0,7109'a, 8524.", "57.815=57815 | 0,7109=0.7109 | 8524=8524"),
        ("tr", "5 %92'si, Yüzde 7,5 ve -%3", "5=5 | %92=92% | Yüzde 7,5=7.5% | -%3=-3%"),
        ("tr", "0.7109 ve 0.710 ve 1,234.5", "0.7109=0.7109 | 0.710=0.71 | 1,234.5=1234.5"),
        ("tr", "%5-%10, %1–2 ve 3 aralık", "%5=5% | %10=10% | %1=1% | 2=2% | 3=3"),
        ("en", "92 percent, 4 percentage points, 92% 5", "92 percent=92% | 4=4 | 92%=92% | 5=5"),
        ("en", "-3 (−4) 5-10 6 - 7 8%-9%", "-3=-3 | −4=-4 | 5=5 | 10=10 | 6=6 | 7=7 | 8%=8% | 9%=9%"),
        ("en", "In July 92% took .5 s", "92%=92% | .5=0.5"),
        ("en", "1,2,3 or 0.5,0.75", "1=1 | 2=2 | 3=3 | 0.5=0.5 | 0.75=0.75"),
        ("en", "5ms, 2.5x, 100 200; 5 may fail", "5=5 | 2.5=2.5 | 100=100 | 200=200 | 5=5"),
        ("de", "92 Prozent, 92\u{a0}% und 1.234,5", "92 Prozent=92% | 92\u{a0}%=92% | 1.234,5=1234.5"),
        ("fr", "57 815,5 en 2026 100 fois, 1 23", "57 815,5=57815.5 | 2026=2026 | 100=100 | 1=1 | 23=23"),
        ("ja", "ミスは57,815回、９２％です", "57,815=57815 | ９２％=92%"),
    ] {
        assert_eq!(found(tag, text), expected);
    }
}

#[test]
fn names_dates_times_and_versions_are_not_numbers() {
    let text = "S3-FIFO mulberry32 p99 p99.9 SHA-256 2Q v1.2 7.0.15 127.0.0.1 2026-07-30 30.07.2026 7/30/2026 \
        2026-07-30T10:15:00Z; 30 Temmuz 2026'da; July 30, 2026; 30. Juli 2026; 30 de julio de 2026; May 2026; \
        14:30, saat 14.30, 9 Uhr, 3 p.m., version 7.0, 2026年7月30日";
    for tag in ["tr", "en", "fr"] {
        assert_eq!(found(tag, text), "");
    }
}

#[test]
fn a_typed_number_matches_at_its_own_precision() {
    let typed = locale("tr").numbers_in("0,8286 %83 0,830 2.000");
    let shown: Vec<bool> = typed.iter().map(|number| number.shows(Float(165_730.0 / 200_000.0))).collect();
    assert_eq!(shown, [true, true, false, false]);
    assert_eq!(typed.iter().map(|number| number.significant_digits()).collect::<Vec<_>>(), [4, 2, 3, 1]);
}

#[test]
fn a_word_of_scale_multiplies_the_number_and_its_precision() {
    let text = "58 bin, 57,8 bin'e, 0,06 milyon, 57 bin, 58 bina, 58–60 bin";
    let typed = locale("tr").numbers_in(text);
    let shown: Vec<bool> = typed.iter().map(|number| number.shows(Int(57_815))).collect();
    assert_eq!(shown, [true, true, true, false, false, true, false]);
    assert_eq!((&text[typed[1].range.clone()], typed[1].quantity()), ("57,8 bin", 57_800.0));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_number_shown_is_read_back(
        tag in proptest::sample::select([&JUDGED[..], &["de-CH", "he", "bn", "my", "sv", "eu"]].concat()),
        (mantissa, scale) in (-1.0..1.0, 0..12),
        (decimals, percent, group) in (proptest::option::of(0..6u8), any::<bool>(), any::<bool>()),
    ) {
        let number = Float(mantissa * libm::exp10(f64::from(scale)));
        let shown = locale(tag).number(number, Format { decimals, percent, group, ..Format::default() });
        let typed = locale(tag).numbers_in(&format!("a {shown}."));
        prop_assert!(matches!(&typed[..], [one] if one.shows(number)), "{shown:?}: {typed:?}");
    }

    #[test]
    fn typed_numbers_never_overlap(text in "([0-9]{1,4}|[-.,:%٪٥ \u{a0}\u{200e}–a年]|yüzde|May| percent){0,20}") {
        let typed = locale("fr").numbers_in(&text);
        prop_assert!(typed.iter().all(|number| text.get(number.range.clone()).is_some()));
        prop_assert!(typed.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
    }
}

#[test]
fn units_and_significant_digits() {
    let unit = |unit| Format { unit: Some(unit), ..Format::default() };
    let digits = |digits| Format { digits: Some(digits), ..Format::default() };
    for (tag, number, format, expected) in [
        ("en", Float(1.5e12), unit(Unit::Bytes), "1.5 TB"),
        ("en", Float(1.5e12), unit(Unit::BinaryBytes), "1.4 TiB"),
        ("tr", Int(-1500), unit(Unit::Bytes), "-1,5 kB"),
        ("en", Int(999), unit(Unit::Bytes), "999 B"),
        ("en", Int(0), unit(Unit::Bytes), "0 B"),
        ("en", Int(999_990), unit(Unit::Bytes), "1 MB"),
        ("en", Int(1023), unit(Unit::BinaryBytes), "1,023 B"),
        ("en", Int((1 << 20) - 1), unit(Unit::BinaryBytes), "1 MiB"),
        ("en", Float(2e21), unit(Unit::Bytes), "2,000 EB"),
        ("en", Int(2_000_000), Format { decimals: Some(2), ..unit(Unit::Bytes) }, "2.00 MB"),
        ("en", Int(1_234_567), Format { digits: Some(3), ..unit(Unit::Bytes) }, "1.23 MB"),
        ("de", Float(1500.25), unit(Unit::Milliseconds), "1.500,25 ms"),
        ("en", Float(0.25), unit(Unit::Seconds), "0.25 s"),
        ("en", Float(1.5e12), Format { bare: true, ..unit(Unit::Bytes) }, "1.5"),
        ("tr", Float(0.92), Format { bare: true, ..percent(None) }, "92"),
        ("en", Int(57_815), digits(3), "57,800"),
        ("en", Float(0.000_012_345), digits(3), "0.0000123"),
        ("en", Float(9.996), digits(3), "10"),
        ("en", Float(0.0), digits(3), "0"),
        ("en", Float(0.9997), Format { percent: true, ..digits(4) }, "99.97%"),
    ] {
        assert_eq!(locale(tag).number(number, format), expected, "{number:?}");
    }
}

#[test]
fn rounding_to_nothing_or_to_everything_is_noticed() {
    assert_eq!(
        [0.9997, 1.0, 0.994, 1.002].map(|share| percent(None).shows_all(Float(share))),
        [true, false, false, true]
    );
    assert_eq!([0.0004, 0.0, 0.0006].map(|share| percent(1).shows_zero(Float(share))), [true, false, false]);
    assert_eq!([2.0, 2.5, 2.00001].map(|number| plain(2).shows_whole(Float(number))), [true, false, true]);
}

#[test]
fn ordinals_have_categories_of_their_own() {
    let ordinals = [1, 2, 3, 4, 11, 21, 112].map(|n| locale("en-GB").ordinal(Int(n), plain(None)));
    assert_eq!(ordinals, ["one", "two", "few", "other", "other", "one", "other"]);
    assert_eq!(locale("fr").ordinal_categories(), ["one", "other"]);
    assert_eq!(locale("tr").ordinal_categories(), ["other"]);
}

#[test]
fn letter_case_is_folded_in_any_language() {
    for (upper, lower) in
        [("GÜNCELLE", "güncelle"), ("SİL", "sil"), ("KAYIT", "kayıt"), ("GU\u{308}N", "gün"), ("STRASSE", "straße")]
    {
        assert_eq!(fold(upper), fold(lower));
    }
    assert_ne!(fold("gün"), fold("gun"));
    assert_eq!(["tr", "en"].map(|tag| locale(tag).capitalized("iki üç")), ["İki üç", "Iki üç"]);
}
