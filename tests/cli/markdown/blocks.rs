//! What translators get, and how their words are put back.

use super::{CATALOG, body, html, translate};
use crate::support::{EXPERIMENT, Project, assert_contains};

/// Each word `söz` is to be translated, and each `kod` is not.
const DIALECTS: [&str; 27] = [
    "!!! tip \"söz\"\n    söz {{keys}}\n\n    - söz\n\n    ```\n    kod\n    ```\n\n        kod\n\nsöz",
    "!!! note\n\n    söz\n\n    ???+ info inline end \"söz\"\n        söz  \n        söz",
    "- söz\n\n    !!! note söz\n        söz",
    "=== \"söz\"\n\n    söz\n\n=== \"söz söz\"\n    | söz |\n    |---|\n    | söz |",
    "```\n!!! tip \"kod\"\n    kod\n::: tip kod\n> [!tip] kod\n```\n\n    !!! tip \"kod\"",
    "::: tip söz\nsöz\n:::",
    ":::tip[söz]{.kod}\nsöz\n:::",
    "::: {.callout-note title=\"söz\"}\nsöz\n:::",
    ":::{admonition} söz\nsöz\n:::\n\n:::{figure} kod.png\n:::",
    "/// details | söz\nsöz\n///",
    "> [!tip] söz\n> söz\n\n> [!info]-\n> söz\n\n> [!NOTE]\n> söz",
    "<img src=\"https://example.com/kod.png\" alt=\"söz {{keys}}\" class=\"kod\">",
    "<p align=\"center\">\n  <img alt='söz'\n    title=\"söz\">\n</p>",
    "<details><summary>söz</summary>\n<pre>\nkod\n  kod\n\nkod\nkod\n</pre>\n</details>",
    "<details><summary>söz</summary>\n<script>\n// kod\nkod()\n</script>\nsöz\n</details>",
    "<a href=\"https://example.com\">\nsöz </a>",
    "söz\n{% highlight js %}\nkod\n\nkod\n{% endhighlight %}\nsöz",
    "{% if kod %}\nsöz\n{% endif %}\n{% include a.html text=\"söz\" %}",
    "\\{{< note >}}\nsöz\n\\{{< /note >}}\n\n\\{{< highlight go >}}\nkod\nkod\n\\{{< /highlight >}}",
    "söz\n{: .kod }\n\n{: .kod }\n> söz\n{:#kod}\n\nsöz\n{ .kod }",
    "*[A]: söz\n*[B]: söz",
    "$$\nkod\n\nkod % kod\nkod\n$$\n\nsöz\n\n- $$\n  kod\n  $$\n- söz",
    "\\[\nkod\nkod\n\\]",
    "$$ söz\n\n# söz\n\n$$\nkod\n$$",
    "> - söz\\\n>   söz",
    "söz\n===\n\n## söz {#kod}",
    "{{#each size}}- söz {{capacity}}\n{{/each}}",
];

#[test]
fn words_are_translated_and_every_other_byte_stays() {
    let project = Project::empty();
    for (index, template) in DIALECTS.iter().enumerate() {
        project.write(&format!("experiments/{index}.toml"), EXPERIMENT);
        project.write(&format!("templates/{index}.md.hbs"), format!("---\nlanguage: tr\n---\n{template}\n"));
    }
    let sources = translate(&project, |source| source.replace("söz", "word"));
    assert!(sources.iter().all(|source| source.contains("söz") && !source.contains("kod")), "{sources:#?}");
    project.deney(&["build"]).succeeds();
    for index in 0..DIALECTS.len() {
        let [source, translation] = ["tr", "en"].map(|language| body(&project, &format!("{language}/{index}.md")));
        // Beside an element that keeps its lines, the rest of the HTML is still joined.
        assert_eq!(translation, source.replace("söz", "word").replace("word\n</details>", "word </details>"));
    }
}

#[test]
fn a_translation_cannot_break_out_of_its_place() {
    let cases = [
        ("<img alt=\"söz\">", r#"a \"b\""#, "<img alt=\"a &quot;b&quot;\">"),
        ("## söz", r"a  \nb", "## a   b"),
        ("| söz |\n|---|", r"a|b", "| a\\|b |\n|---|"),
        ("söz", r"1. a  \n- b\\\n===", "1\\. a  \n\\- b\\\n\\==="),
        ("söz\n---", "# a", "\\# a\n---"),
        ("!!! tip\n    söz", r"a\nb  \nc", "!!! tip\n    a b  \n    c"),
        ("{{#if keys}}söz{{else}}söz{{/if}}", "{{#if keys}}> a{{else}}b{{/if}}", "\\> a"),
    ];
    for (template, translation, expected) in cases {
        let project = Project::with(EXPERIMENT, &format!("{template}\n"));
        translate(&project, |source| if source.contains("söz") { translation } else { source }.to_owned());
        project.deney(&["build"]).succeeds();
        assert_eq!(body(&project, "en/size.md"), expected);
    }
}

#[test]
fn a_link_that_is_its_own_label_survives_translation() {
    let template = "[söz bir] a[i] [söz][]\n\nBak: [söz], [LRU] [söz değil].\n\n\
                    [söz bir]: https://example.com/1\n[söz]: https://example.com/2\n[lru]: https://example.com/3\n";
    let project = Project::with(EXPERIMENT, template);
    translate(&project, |source| source.replace("söz", "word"));
    project.deney(&["build"]).succeeds().says(&["same order", "[your words][söz bir]"]);
    assert_eq!(html(&body(&project, "en/size.md")), html(&body(&project, "tr/size.md")).replace("söz", "word"));
}

#[test]
fn a_block_that_runs_across_markup_still_builds() {
    let project = Project::with(EXPERIMENT, "{{#if keys}}söz\n{: .a }\nsöz{{/if}}\n");
    assert_eq!(translate(&project, str::to_owned), ["{{#if keys}}söz {: .a } söz{{/if}}"]);
}

#[test]
fn an_entry_for_a_whole_commonmark_block_keeps_its_translation_and_approval() {
    let template = "!!! tip \"Bir\"\n    İki.\n\nÜç.\n{: .note }\n\n<details><summary>Dört</summary>\n<pre>\na\nb\n</pre>\n</details>\n";
    let project = Project::with("", template);
    let entries = [
        ("size:title", "Yer", "Room"),
        ("size", r#"!!! tip \"Bir\" İki."#, r#"!!! tip \"One\" Two."#),
        ("size", "Üç. {: .note }", "Three. {: .note }"),
        (
            "size",
            "<details><summary>Dört</summary> <pre> a b </pre> </details>",
            "<details><summary>Four</summary> <pre> a b </pre> </details>",
        ),
    ];
    let entry = |(context, source, text)| format!("msgctxt \"{context}\"\nmsgid \"{source}\"\nmsgstr \"{text}\"\n\n");
    project.write(CATALOG, entries.map(entry).concat());
    let expected = template.replace("Bir", "One").replace("İki", "Two").replace("Üç", "Three").replace("Dört", "Four");
    for _before_and_after_translate in 0..2 {
        project.deney(&["build"]).succeeds();
        assert_eq!(body(&project, "en/size.md"), expected.trim_end());
        project.deney(&["check", "--strict"]).succeeds();
        project.deney(&["translate", "en"]).succeeds();
    }
    assert_contains(&project.read(CATALOG), &["msgid \"İki.\"\nmsgstr \"Two.\""]);
}

#[test]
fn emphasis_works_beside_text_with_no_spaces() {
    let cases = [
        ("只有**{{large.hit_ratio}}**的", "只有<strong>%99,5</strong>的"),
        ("**終わり。**これ", "<strong>終わり。</strong>これ"),
        ("有**71%**的和**20%**的", "有<strong>71%</strong>的和<strong>20%</strong>的"),
        (
            "是**「甲」**和***乙。***丙~~丁。~~戊",
            "是<strong>「甲」</strong>和<em><strong>乙。</strong></em>丙<del>丁。</del>戊",
        ),
        ("**`LRU`**는 *끝。*다", "<strong>`LRU`</strong>는 <em>끝。</em>다"),
        ("!!! tip\n\n    **終。**こ", "!!! tip\n\n    <strong>終。</strong>こ"),
    ];
    let untouched = "这是**粗体**字 `**甲。**乙` 价格*(1+税率)*数量 \\*\\*甲。\\*\\*乙 **a.**b\n\n    **甲。**乙";
    let (templates, expected): (Vec<_>, Vec<_>) = [(untouched, untouched)].into_iter().chain(cases).unzip();
    let project = Project::with(EXPERIMENT, &templates.join("\n\n"));
    project.deney(&["build"]).succeeds();
    assert_eq!(body(&project, "tr/size.md"), expected.join("\n\n"));
}

#[test]
fn an_untranslated_title_or_description_is_marked_within_its_quotes() {
    let project = Project::with(EXPERIMENT, "!!! tip \"Söz {{keys}}\"\n    {{keys}}\n\n<img alt=\"Söz\">\n");
    translate(&project, |source| if source.contains("Söz") { "" } else { source }.to_owned());
    project.deney(&["build"]).succeeds();
    let expected = "!!! tip \"Söz 10 *\\[not translated\\]*\"\n    10\n\n<img alt=\"Söz [tr]\">";
    assert_eq!(body(&project, "en/size.md"), expected);
    project.deney(&["check", "--strict"]).exits(1).says(&["size.md.hbs:5"]);
}

#[test]
fn a_translation_that_cannot_be_divided_is_offered_as_fuzzy() {
    let project = Project::with("", "> [!tip] Başlık\n> Uzun bir gövde metni.\n");
    let entry = "msgid \"[!tip] Başlık Uzun bir gövde metni.\"\nmsgstr \"[!tip] Title A long body.\"\n";
    project.write(CATALOG, format!("msgctxt \"size\"\n{entry}"));
    project.deney(&["translate", "en"]).succeeds();
    assert_contains(
        &project.read(CATALOG),
        &["fuzzy", "msgid \"Uzun bir gövde metni.\"\nmsgstr \"[!tip] Title A long body.\""],
    );
}
