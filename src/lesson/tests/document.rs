//! What a document says of its own parts.

use std::ops::Range;

use super::{Catalog, Fixture};
use crate::lesson::Document;
use crate::lesson::document::{Branch, ValuePlace, Wording};
use crate::markdown::Replacement;

fn text<'a>(document: &'a Document, range: &Range<usize>) -> &'a str {
    &document.body[range.clone()]
}

#[test]
fn a_value_has_its_place_and_its_origin() {
    let body = "{{table \"g\"}}\n**{{best}}**'den `{{a}}` ${{share}}$ [x]({{a}}) <i id=\"{{a}}\">y</i> {{#each g}}{{twice}}{{/each}}";
    let document = Fixture::new("tr").render(body).document;
    let printed: Vec<_> = document.values.iter().map(|value| (text(&document, &value.range), value.place)).collect();
    let expected = [
        ("40", ValuePlace::Prose),
        ("12", ValuePlace::Code),
        ("\\%71", ValuePlace::Math),
        ("12", ValuePlace::Link),
        ("12", ValuePlace::Attribute),
    ];
    assert_eq!(printed[..5], expected);

    let best = &document.values[0];
    let quantity = best.quantity.as_ref().unwrap();
    assert_eq!((quantity.name.as_str(), quantity.label.as_deref()), ("best", Some("iki katı")));
    assert_eq!((quantity.formula.as_deref(), quantity.column.as_deref()), (Some("row.twice"), Some("twice")));
    assert_eq!((best.row[0].label.as_str(), best.row[0].text.as_str()), ("kapasite", "20"));
    let last = document.values.last().unwrap();
    assert_eq!(
        (last.quantity.as_ref().unwrap().formula.as_deref(), last.row[0].text.as_str()),
        (Some("capacity * 2"), "30")
    );
}

#[test]
fn tables_and_charts_keep_their_numbers() {
    let document = Fixture::new("tr")
        .render("{{a}}\n\n> {{table \"g\"}}\n\n{{table \"g\" style=\"text\"}}\n\n{{chart \"g\"}}")
        .document;
    assert_eq!(
        text(&document, &document.tables[1].range),
        "```text\nkapasite  iki katı\n      10        20\n      20        40\n      30        60\n```"
    );
    for table in &document.tables {
        let cell = table.rows[2][1].as_ref().unwrap();
        assert_eq!((text(&document, &cell.range), cell.row[0].text.as_str(), table.setting_columns), ("60", "30", 1));
    }
    let chart = &document.charts[0];
    assert_eq!(text(&document, &chart.range), "![iki katı – kapasite](size.g.svg)");
    assert_eq!(chart.drawing.rows[2], ["30", "60"]);
}

#[test]
fn a_guard_has_its_branch_and_its_evidence() {
    let body = "a {{#claim \"shrinks\"}}az{{else}}çok {{a}}{{/claim}}\n\n{{#claim \"grows\"}}\nbir\n\niki\n{{/claim}}\n\n\
                {{#claim \"shrinks\"}}yanlış{{/claim}}";
    let document = Fixture::new("tr").render(body).document;
    let [other, whole, struck] = &document.guards[..] else { panic!("{:?}", document.guards) };
    assert_eq!((text(&document, &other.range), other.branch, other.holds), ("çok 12", Branch::Else, false));
    assert_eq!(
        (text(&document, &whole.range), whole.is_block, whole.formula.as_str()),
        ("bir\n\niki", true, "best > a")
    );
    let evidence: Vec<_> = whole.evidence.iter().map(|read| (read.label.as_str(), read.text.as_str())).collect();
    assert_eq!(evidence, [("iki katı", "40"), ("a", "12")]);
    assert_eq!(&document.body[struck.marks[0].end..struck.marks[1].start], "yanlış");
}

#[test]
fn ids_hold_across_languages_settings_and_other_edits() {
    let body = "# Yer\n\n{{#if yes}}{{a}} {{/if}}ve {{a}}, {{b}}";
    let catalog =
        Catalog::of(&[("{{#if yes}}{{a}} {{/if}}ve {{a}}, {{b}}", "{{words b}} {{#if yes}}{{a}} {{/if}}and {{a}}")]);
    let ids = |document: &Document| document.values.iter().map(|value| value.id.clone()).collect::<Vec<_>>();
    let original = ids(&Fixture::new("tr").render(body).document);
    assert!(original[0] != original[1] && original[1] != original[2]);
    assert_eq!(ids(&Fixture::new("tr").with("yes = true", "yes = false").render(body).document), original[1..]);
    assert_eq!(ids(&Fixture::new("tr").render(&format!("Önce {{{{a}}}}\n\n{body}")).document)[1..], original);

    let translated = Fixture::new("tr").render_into(body, "en", Some(&catalog)).document;
    assert_eq!(ids(&translated), [2, 0, 1].map(|index| original[index].clone()));
    let blocks: Vec<_> = translated
        .blocks
        .iter()
        .map(|block| (text(&translated, &block.range), block.wording, block.language.tag()))
        .collect();
    let expected =
        [("Yer *\\[not translated\\]*", Wording::Fallback, "tr"), ("thirty-four 12 and 12", Wording::Translated, "en")];
    assert_eq!(blocks, expected);
}

#[test]
fn an_edit_moves_the_annotations() {
    let mut document = Fixture::new("en").render("a {{a}} {{b}}").document;
    let edits = [(7..7, ">"), (0..1, "three"), (2..2, "<"), (2..4, "twelve"), (3..4, "overlaps"), (5..5, "<")];
    document.edit(edits.map(|(range, text)| Replacement { range, text: text.to_owned() }).into());
    assert_eq!(document.body, "three <twelve <34>\n");
    let ranges = [&document.values[0].range, &document.values[1].range, &document.blocks[0].range];
    assert_eq!(ranges.map(|range| text(&document, range)), ["twelve", "34", "three <twelve <34"]);
}
