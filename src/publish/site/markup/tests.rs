use proptest::prelude::*;

use super::marks::{Mark, Marks, Span};
use super::{Markup, can_run_scripts};
use crate::markdown::Tree;
use crate::markdown::html::{Attribute, Token, scan_xml};
use crate::publish::site::links::Links;
use crate::publish::site::words::Words;

fn render(markdown: &str, mut marks: Marks) -> Markup {
    let links = Links {
        root: "../".to_owned(),
        folder: "en".to_owned(),
        contents: "index",
        attachments: vec![],
        pair: None,
        on_this_page: Default::default(),
    };
    marks.sort_spans();
    super::render(&Tree::parse(markdown), &marks, &links, &Words::new(|phrase| phrase.english.to_owned()), "")
}

fn html(markdown: &str) -> String {
    render(markdown, Marks::default()).blocks.concat()
}

/// Each of `parts` is found in the Markdown, and gets a `<q>`, with `!` after it.
fn marked(markdown: &str, parts: &[&str]) -> String {
    let mut marks = Marks::default();
    for part in parts {
        let start = markdown.find(part).unwrap();
        let with = Span { element: "q", after: "!".to_owned(), origin: Some(7), ..Span::default() };
        marks.spans.push(Mark { range: start..start + part.len(), with });
    }
    render(markdown, marks).blocks.concat()
}

#[track_caller]
fn assert_has(html: &str, parts: &[&str]) {
    for part in parts {
        assert!(html.contains(part), "expected {part:?} in {html}");
    }
}

#[test]
fn a_mark_follows_its_text_through_any_markup() {
    assert_eq!(
        marked("A **b 12** c. D", &["b 12** c.", "12"]),
        "<p>A <strong><q>b <q>12</q></q></strong>!<q> c.</q>! D</p>"
    );
    assert_eq!(marked("a\n\n- b\n- c\n", &["a\n\n- b"]), "<p><q>a</q></p><ul><li><q>b</q>!</li><li>c</li></ul>");
    assert_has(&marked("`x = 12`", &["12"]), &["<code>x = <q>12</q>"]);
    assert_has(
        &marked("> ```toml\n> a = 1\n> b = 12\n> ```\n", &["12"]),
        &["<q><span class=\"hl-constant\">12</span></q>"],
    );
    assert_has(&marked("<table><tr><td>&lt; 12</td></tr></table>", &["12"]), &["<td>&lt; <q>12</q>"]);
    assert_has(&marked("$x = 12$", &["12"]), &["<span data-origin=\"7\"><math"]);
    assert_has(&marked("!!! tip \"Top 34\"\n\n    Only 12.\n", &["34", "12"]), &["Top <q>34</q>", "Only <q>12</q>!."]);
}

#[test]
fn callouts_of_other_tools_come_out_alike() {
    let expected = |title: &str| {
        format!("<div class=\"callout tip\"><div class=\"callout-title\">{title}</div><p>Body <em>text</em></p></div>")
    };
    for (markdown, title) in [
        ("> [!TIP]\n> Body *text*\n", "Tip"),
        ("> [!tip] A *title*\n> Body *text*\n", "A <em>title</em>"),
        ("!!! tip\n    Body *text*\n\nAfter", "Tip"),
        ("!!! tip \"Title\"\n\n    Body *text*\n", "Title"),
        (":::tip[Title]\nBody *text*\n:::\n", "Title"),
        ("::: tip Title\nBody *text*\n:::\n", "Title"),
        ("::: {.callout-tip title=\"Title\"}\nBody *text*\n:::\n", "Title"),
        ("1. Item\n\n    !!! tip\n\n        Body *text*\n", "Tip"),
        ("=== \"Tab\"\n\n    !!! tip\n\n        Body *text*\n", "Tip"),
    ] {
        assert_has(&html(markdown).replace('\n', "").replace("> <", "><"), &[&expected(title)]);
    }
    assert_has(
        &html("??? note\n    ```sh\n    :::\n    ```\n"),
        &["<details class=\"callout note\"><summary>Note", ":::"],
    );
    assert!(!html("```\n!!! tip\n:::tip\n```\n\n!!! What a day\n").contains("callout"));
}

#[test]
fn formulas_become_mathml_or_stay_as_their_source() {
    assert_has(&html("$\\frac{1}{2} < 71\\%$"), &["<mfrac>", "&lt;", "%"]);
    assert_has(&html("$$\na\n\n- b\n$$\n"), &["display=\"block\"", "<mi>b</mi>"]);
    assert_has(&html("$0{,}25$"), &["<mn>0</mn><mtext>,</mtext><mn>25</mn>"]);
    assert_eq!(marked("It costs $5-$10.", &["10"]), "<p>It costs $5-$<q>10</q>!.</p>");
    assert_eq!(html("$5 and $10"), "<p>$5 and $10</p>");
    for tex in ["\\nope", "\\def\\a{\\a}\\a"] {
        let markup = render(&format!("${tex}$"), Marks::default());
        assert_has(&markup.blocks[0], &[&format!("<code>{tex}</code>")]);
        assert_eq!(markup.remarks.len(), 1);
    }
    html(&format!("${}x{}$", "\\sqrt{".repeat(400), "}".repeat(400)));
}

#[test]
fn code_is_highlighted() {
    let toml = html("```toml\n[a.b] # c\nd = [1.5, { e = \"<\" }]\n```");
    assert_has(
        &toml,
        &["keyword\">[a.b] <", "comment\"># c<", "name\">d<", "constant\">1.5<", "name\">e<", "string\">&quot;&lt;"],
    );
    assert_has(&html("```python\ndef f(): return 'x'\n```"), &["keyword\">def<", "string\">'x'<"]);
    assert_has(&html("```mermaid\nA --> B\n```"), &["A --&gt; B", "shown as its source"]);
}

#[test]
fn footnotes_go_last_in_the_order_of_their_references() {
    let html = html("[^b]: Second\n\n[^a]: First\n\n[^c]: Unused\n\nOne[^a] two[^B]\n");
    let places = ["One", "#fn:1", "#fn:2", "First", "Second"].map(|part| html.find(part).unwrap());
    assert!(places.is_sorted() && !html.contains("Unused"), "{html}");
}

#[test]
fn links_lead_to_pages_and_nothing_loads_from_elsewhere() {
    assert_has(
        &html(
            "[a](b.md#c) [d](../de/README.md) ![e](f%20g.png) ![h](https://example.org/i.png) <img src=//example.org/j>",
        ),
        &[
            "\"../en/b.html#c\"",
            "\"../de/index.html\"",
            "src=\"../en/f%20g.png\"",
            "href=\"https://example.org/i.png\">h<",
        ],
    );
    assert!(!html("<img src='\\\\example.org/a'><video poster=http://example.org/b>").contains("src="));
}

#[test]
fn a_drawing_with_a_script_is_told_from_a_plain_one() {
    assert!(!can_run_scripts(b"<?xml version='1.0'?><!-- a --><svg><a href='b'><text>online</text></a></svg>"));
    for svg in
        ["<svg><x:script/></svg>", "<svg onload='a'/>", "<a href='java&#9;script:a'/>", "<![CDATA[<!--]]><script/>"]
    {
        assert!(can_run_scripts(svg.as_bytes()), "{svg}");
    }
}

const PIECES: &[&str] = &[
    "\n",
    "\n\n",
    " ",
    "    ",
    "\t",
    "> ",
    "- ",
    "# ",
    "*",
    "**",
    "`",
    "```",
    "$",
    "$$",
    "|a|\n|-|\n",
    "|",
    "[",
    "](",
    ")",
    "![",
    "[^a]",
    "[^a]: ",
    "!!! tip \"",
    "??? ş",
    ":::",
    ":::tip ",
    "[!tip]",
    "=== \"",
    "{: ",
    "}",
    "{",
    "\\",
    "\\text{",
    "\\operatorname{",
    "\\color{",
    "^",
    "&",
    "&amp;",
    "\"",
    "'",
    "<",
    ">",
    "</",
    "<!--",
    "-->",
    "<![CDATA[",
    "<script>",
    "<svg>",
    "<math>",
    "<style>",
    "<div>",
    "</div>",
    "</section>",
    "<a href=",
    "<img src=",
    " onerror=a ",
    " data-part=a ",
    "javascript:a",
    "java&#10;script:a",
    "<iframe>",
    "ğ",
    "12",
    "±",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn no_text_gives_a_script_or_leaves_an_element_open(
        pieces in prop::collection::vec(prop::sample::select(PIECES), 0..30),
        ends in any::<[prop::sample::Index; 2]>(),
    ) {
        let markdown = pieces.concat();
        let [a, b] = ends.map(|end| markdown.floor_char_boundary(end.index(markdown.len() + 1)));
        let span = Mark { range: a.min(b)..a.max(b), with: Span { element: "q", ..Span::default() } };
        for block in render(&markdown, Marks { spans: vec![span], ..Marks::default() }).blocks {
            let mut open = Vec::new();
            for (token, _) in scan_xml(&block) {
                match token {
                    Token::Start(tag) => {
                        prop_assert!(!["script", "style", "iframe", "section"].contains(&&*tag.name), "{block}");
                        for Attribute { name, value, .. } in &tag.attributes {
                            prop_assert!(!name.starts_with("on") && name != "data-part", "{block}");
                            prop_assert!(name != "href" || !value.replace('\n', "").starts_with("javascript:"), "{block}");
                        }
                        open.extend((!tag.is_self_closing && !["img", "hr", "br"].contains(&&*tag.name)).then_some(tag.name));
                    }
                    Token::End(name) => prop_assert_eq!(open.pop(), Some(name), "{}", block),
                    _ => {}
                }
            }
            prop_assert!(open.is_empty(), "{block}");
        }
    }
}
