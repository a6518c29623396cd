//! Numbers in words, with their forms, and the warnings on rounding.

use super::{Catalog, Fixture};
use crate::locale::Locale;

#[test]
fn a_number_can_be_words_or_bare() {
    Fixture::new("tr").gives(&[
        ("{{words a}}'dan {{words b}}'e, {{words xs.[1] capital=true}}", "on ikiden otuz dörde, İki"),
        ("yüzde {{bare share}}'sı, yüzde {{words (bare share)}}, {{bare size}}", "yüzde 71'i, yüzde yetmiş bir, 1,5"),
    ]);
    Fixture::new("de").gives(&[("{{words b}}", "vierunddreißig")]);
    Fixture::new("fi").gives(&[("{{words b}}", "34")]);
    Fixture::new("en").says(&[
        ("{{words quarter}}", "warning: `quarter` is not a whole number"),
        ("{{words share}}", "{{words (bare share)}}"),
        ("{{words text}}", "expected a number"),
        ("{{bare row}}", "expected a number"),
    ]);
}

#[test]
fn a_form_follows_its_number() {
    let ordinal = "{{#each xs}}{{this}}{{ordinal this one=\"st\" two=\"nd\" few=\"rd\" other=\"th\"}} {{/each}}";
    Fixture::new("en").with("[1, 2]", "[1, 2, 3, 11, 21]").gives(&[
        (ordinal, "1st 2nd 3rd 11th 21st"),
        (
            "{{count xs.[0] one=\"an entry\" other=\"# entries\"}}, {{count a other=\"**#** entries\"}}",
            "an entry, **12** entries",
        ),
    ]);
    Fixture::new("tr").gives(&[("{{count a other=\"#'dan az\"}}", "12'den az")]);
    Fixture::new("ar").gives(&[("{{count xs.[1] two=\"مدخلان\" other=\"# مدخل\"}}", "مدخلان")]);
    Fixture::new("ko").gives(&[("{{a}}이(가) {{capacity}}이(가)", "12가 7이")]);
    Fixture::new("en").says(&[
        ("{{ordinal xs.[0] other=\"th\"}}", "takes the form `one`"),
        ("{{count a one=\"entry\" other=\"entries\"}}", "put # where the number goes"),
    ]);
}

#[test]
fn rounding_to_all_or_none_gets_a_warning() {
    let share = |value: &str| Fixture::new("en").with("\"= 0.71\"", value);
    share("\"= 0.9997\"")
        .says(&[("{{share}}", "`share` is 0.9997, but prints as 100%"), ("{{bare share}}", "prints as 100")]);
    share("\"= 0.0004\", decimals = 1").says(&[("{{share}}", "`share` is 0.0004, but prints as zero")]);
    share("\"= 0.1 * 3 + 0.7 + 1e-15\"").gives(&[("{{share}}", "100%")]);
    share("\"= 0.9997\"").gives(&[("a{{#if no}}{{share}}{{/if}}", "a")]);
    let tiny = Fixture::new("en").with("\"= capacity * 2\"", "\"= capacity / 100_000\", percent = true, decimals = 1");
    tiny.says(&[("{{table \"g\"}}", "`twice` is 0.0001, but prints as zero")]);
}

#[test]
fn a_fallback_is_marked_and_keeps_its_own_languages_numbers() {
    let catalog = Catalog::of(&[("Oran {{quarter}}.", "Share {{quarter}}."), ("kapasite", "capacity")]);
    let catalog = Catalog { fallback: Locale::new("en").ok(), ..catalog };
    let rendered = Fixture::new("tr").render_into(
        "Oran {{quarter}}.\n\n{{label \"capacity\"}}\n\n{{a}}'dan",
        "de",
        Some(&catalog),
    );
    let mark = "*\\[nicht übersetzt\\]*";
    assert_eq!(rendered.document.body, format!("Share 0.25. {mark}\n\ncapacity [en]\n\n12'den {mark}\n"));
}

#[test]
fn a_translation_cannot_bring_a_false_claim_out_of_hiding() {
    let source = "a {{#if no}}{{#claim \"shrinks\"}}azalır{{/claim}}{{/if}}";
    let catalog = Catalog::of(&[(source, "{{#if no}}a{{/if}} {{#claim \"shrinks\"}}it shrinks{{/claim}}")]);
    let fixture = Fixture::new("tr");
    assert!(fixture.render(source).diagnostics.is_empty());
    let diagnostics = fixture.render_into(source, "en", Some(&catalog)).diagnostics;
    assert!(diagnostics.fails() && diagnostics.to_string().contains("the claim `shrinks` is false"));
}
