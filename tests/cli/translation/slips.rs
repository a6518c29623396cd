//! Ordinary slips get a warning at their line, and sound translations get none.

use super::{CATALOG, translate_paragraph, with_paragraph};
use crate::support::{EXPERIMENT, Project, assert_contains};

/// Each translation of `body` gives that message at its line or, for an empty message, no word about the catalog.
#[track_caller]
fn judge(body: &str, language: &str, cases: &[(&str, &str)]) {
    let experiment = format!("{EXPERIMENT}all_fit = \"= large.misses == keys\"\n")
        .replace("[values]", "[values]\nbulk = { value = \"= keys * 150\", unit = \"bytes\" }");
    let project = Project::with(&experiment, body);
    project.deney(&["translate", language]).succeeds();
    for (translation, message) in cases {
        let line = translate_paragraph(&project, language, translation);
        let said = project.deney(&["build"]).succeeds().stderr;
        match message.is_empty() {
            true => assert!(!said.contains(".po:"), "{translation}\n{said}"),
            false => assert_contains(&said, &[message, &format!("{language}.po:{line}:")]),
        }
    }
}

#[test]
fn a_percent_sign_or_unit_is_not_typed_again() {
    let cases = [
        ("Ratio {{large.hit_ratio}}%, {{keys}}, {{bulk}}.", "with its percent sign"),
        ("Ratio **{{large.hit_ratio}}** percent, {{keys}}, {{bulk}}.", "with its percent sign"),
        ("Ratio %{{large.hit_ratio}}, {{keys}}, {{bulk}}.", "with its percent sign"),
        ("Ratio {{large.hit_ratio}}, {{keys}}, {{bulk}} kB.", "with its unit"),
        ("Ratio {{bare large.hit_ratio}} percent, {{keys}}% {{bulk}}.", ""),
    ];
    judge("Oran {{large.hit_ratio}}, yüzde {{keys}}, {{bulk}}.\n", "en", &cases);
}

#[test]
fn the_source_s_words_are_not_left_in() {
    let body = "Iska {{small.misses}}'den aşağı iner. Bellek dolunca her şey değişir.\n";
    let cases = [
        ("Misses fall below {{small.misses}}'den. All changes.", "suffix `'den`"),
        ("Misses fall below **{{small.misses}}**’ten. All changes.", "suffix `’ten`"),
        (body.trim(), "a copy of its source"),
        ("Misses fall below {{small.misses}}. Bellek dolunca her şey değişir.", "a sentence of its source"),
        ("Misses fall below {{small.misses}}'s level. All changes.", ""),
    ];
    judge(body, "en", &cases);
    judge("Redis ve `maxmemory`\n", "en", &[("Redis and `maxmemory`", "")]);
    judge("# Least Recently Used\n", "en", &[("Least Recently Used", "")]);
}

#[test]
fn emphasis_is_closed() {
    let cases = [
        ("A **bold word, `a*b` and 2 * x.", "** with no partner"),
        ("A ** bold** word.", "** with no partner"),
        ("A **bold* word.", "with no partner"),
        ("A **bold** word, `code.", "` with no partner"),
        ("A ***bold** word*, `a*b`, a \\* and 2 * x, snake__case.", ""),
        ("只有**「粗体」**的", ""),
    ];
    judge("Bir **kalın** söz, `a*b` ve 2 * x.\n", "en", &cases);
}

#[test]
fn links_lead_where_the_source_s_do() {
    judge("Bkz. [kısa].\n\n[kısa]: https://example.org\n", "en", &[("See [short].", ""), ("See [short][kısa].", "")]);
    let cases = [
        ("See [this](https://example.org/b) and[^n].", "links to `https://example.org/b`"),
        ("See [this](https://example.org/ a) and[^n].", "https://example.org/a"),
        ("See [this] (https://example.org/a) and[^n].", "is broken"),
        ("See this](https://example.org/a) and[^n].", "is broken"),
        ("See [this](https://example.org/a) and[^note].", "[^n]"),
        ("See [this](https://example.org/a) and <a href=\"https://example.com\">that</a>[^n].", "source doesn't"),
        ("And[^n], see [that one](https://example.org/a \"a title\") [sic].", ""),
    ];
    judge("Bakın [şu](https://example.org/a) ve[^n].\n\n[^n]: `x`\n", "en", &cases);
    judge(
        "Bakın ![şu](https://example.org/a.png).\n",
        "zh",
        &[("见！[图](https://example.org/a.png)", "has become a link")],
    );
}

#[test]
fn claims_and_their_sides_stay_in_place() {
    let two = |first: &str, second: &str| {
        format!(
            "{{{{#claim \"{first}\"}}}}A {{{{keys}}}}.{{{{/claim}}}} {{{{#claim \"{second}\"}}}}B {{{{large.misses}}}}.{{{{/claim}}}}"
        )
    };
    let reordered =
        "{{#claim \"all_fit\"}}D {{large.misses}}.{{/claim}} {{#claim \"room_helps\"}}C {{keys}}.{{/claim}}";
    let cases = [(&*two("all_fit", "room_helps"), "seem to have changed places"), (reordered, "")];
    judge(&two("room_helps", "all_fit"), "en", &cases);

    let sides = |body: &str, otherwise: &str| {
        format!("{{{{#claim \"room_helps\"}}}}{body}{{{{else}}}}{otherwise}{{{{/claim}}}}")
    };
    for (source, translation) in [
        (
            ["{{keys}} yener {{bulk}}", "{{bulk}} yener {{keys}}"],
            ["{{keys}} beats {{bulk}}", "{{bulk}} beats {{keys}}"],
        ),
        (["LRU kazanır", "FIFO kazanır"], ["LRU wins", "FIFO wins"]),
        (
            ["Yer açmak ıskaları belirgin biçimde azaltır", "Fark yok"],
            ["More room clearly cuts the misses", "No change"],
        ),
    ] {
        let (kept, swapped) = (sides(translation[0], translation[1]), sides(translation[1], translation[0]));
        judge(&sides(source[0], source[1]), "en", &[(&swapped, "the two sides of"), (&kept, "")]);
    }
}

#[test]
fn a_false_claim_cannot_move_out_of_a_branch_that_is_not_taken() {
    let body = "Bir {{#unless keys}}{{#claim \"room_helps\"}}iner{{/claim}} belki{{/unless}} söz.\n";
    let project =
        with_paragraph(body, "en", "{{#claim \"room_helps\"}}It falls{{/claim}} {{#unless keys}}maybe{{/unless}}.");
    project.edit("experiments/size.toml", "decreasing", "increasing");
    project.deney(&["build"]).exits(1).says(&["the claim `room_helps` is false", "en.po:"]);
    assert!(!project.has("output/en/size.md"));
}

#[test]
fn every_form_of_the_language_is_asked_for_at_once() {
    let body = "{{keys}} anahtar.\n";
    let russian = [
        ("{{keys}} {{plural keys one=\"ключ\" many=\"ключей\" other=\"ключа\"}}", "no form for `few`"),
        ("{{count keys one=\"# ключ\" few=\"# ключа\" many=\"# ключей\" other=\"# ключа\"}}", ""),
    ];
    judge(body, "ru", &russian);
    let english = [
        ("{{keys}} {{plural keys other=\"keys\"}}", "no form for `one`"),
        ("{{keys}}{{ordinal keys one=\"st\" other=\"th\"}} key", "no form for `two` or `few`"),
    ];
    judge(body, "en", &english);
    judge(body, "fr", &[("{{keys}} {{plural keys one=\"clé\" other=\"clés\"}}", "")]);
}

#[test]
fn a_number_counts_in_digits_and_in_words() {
    judge("İki yol var.\n", "ja", &[("方法は 2 つあります。", ""), ("方法は 3 つあります。", "the number 3")]);
    judge(
        "Yirmi üç yol.\n",
        "en",
        &[("Twenty-three ways, or a hundred.", ""), ("Forty-two ways.", "the number Forty-two")],
    );
}

#[test]
fn a_translator_can_say_that_it_is_meant_so() {
    let sentence = "Caches keep what was used last.";
    let project = with_paragraph(sentence, "de", sentence);
    project.deney(&["build"]).says(&["a copy of its source", "ignore-same"]);
    project.edit(CATALOG, "msgctxt \"size\"", "# ignore-same: a quotation\nmsgctxt \"size\"");
    assert!(!project.deney(&["build"]).succeeds().stderr.contains("de.po"));
}

#[test]
fn the_advice_on_curly_quotes_works() {
    let project = Project::with(EXPERIMENT, "{{keys}} anahtar.\n");
    project.deney(&["translate", "fr"]).succeeds();
    for tag in [
        "{{plural keys one=“l’entrée” other=“les entrées”}}",
        "{{plural keys one=„l’entrée“ other=\"les entrées”}}",
        "{{plural keys one=‘l’entrée’ other=«les entrées»}}",
    ] {
        translate_paragraph(&project, "fr", &format!("{{{{keys}}}} {tag}"));
        let said = project.deney(&["build"]).exits(1).stderr;
        let advice = said.split("use straight ones: ").nth(1).and_then(|rest| rest.lines().next()).expect(&said);
        assert_eq!(advice, "{{plural keys one=\"l’entrée\" other=\"les entrées\"}}");
    }
    translate_paragraph(&project, "fr", "{{keys}} {{plural keys one=\"l’“entrée”\" other=\"« entrées »\"}}");
    project.deney(&["build"]).succeeds();
    assert_contains(&project.read("output/fr/size.md"), &["10 « entrées »"]);
}

#[test]
fn many_warnings_of_one_kind_do_not_hide_another() {
    let letter =
        |n: u32| format!("{}{}", char::from_u32(0x61 + n / 26).unwrap(), char::from_u32(0x61 + n % 26).unwrap());
    let body: String = (0..60).map(|n| format!("Paragraf {}.\n\n", letter(n))).collect();
    let project = Project::with(EXPERIMENT, &(body + "Son [bağ](https://example.org).\n"));
    project.deney(&["translate", "ja"]).succeeds();
    super::fill(&project, "ja", "Paragraf", "2 つ");
    super::fill(&project, "ja", "Son", "リンク](https://example.org)");
    let said = project.deney(&["build"]).succeeds().stderr;
    assert!(said.find("is broken").unwrap() < said.find("the number 2").unwrap(), "{said}");
    assert_contains(&said, &["… and 57 more like it, at templates/locales/ja.po:"]);
}

#[test]
fn a_formula_a_heading_and_a_unit_keep_their_form() {
    judge(
        "Burada $a \\cdot b$ olur.\n",
        "en",
        &[("It is $a \\cdot b here.", "$ with no partner"), ("So $a \\cdot b$.", "")],
    );
    judge("## Karar\n", "en", &[("## The decision", "starts with #"), ("The decision", "")]);
    let project = Project::with("[values]\nwait = { value = \"= 20\", unit = \"ms\" }\n", "Süre {{wait}} olur.\n");
    project.deney(&["translate", "de"]).succeeds();
    translate_paragraph(&project, "de", "Es dauert {{wait}} Millisekunden.");
    project.deney(&["build"]).succeeds().says(&["with its unit"]);
}

#[test]
fn the_via_language_s_words_are_not_left_in() {
    let project = Project::with(EXPERIMENT, "Iska {{small.misses}} olur ve öyle kalır.\n");
    let english = "There are {{small.misses}} misses, and so it stays.";
    project.deney(&["translate", "en"]).succeeds();
    translate_paragraph(&project, "en", english);
    project.deney(&["translate", "fr", "--via", "en"]).succeeds();
    let line = translate_paragraph(&project, "fr", english);
    project.deney(&["build"]).succeeds().says(&["a copy of the `en` text", &format!("fr.po:{line}:")]);
}
