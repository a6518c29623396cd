use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{Kind, Node, Tree};
use crate::markdown::{ActiveMarkupFinder, Replacement, escape};

/// As in `Paragraph(a Emphasis(b))`.
fn shape(markdown: &str) -> String {
    fn write(tree: &Tree, nodes: &[Node]) -> String {
        let each = nodes.iter().map(|node| match &node.kind {
            Kind::Text | Kind::Decoded(_) => tree.text(std::slice::from_ref(node)),
            Kind::SoftBreak => " ".to_owned(),
            Kind::Math { tex, .. } | Kind::Formula(tex) => format!("Math({})", tex.trim()),
            Kind::Code(code) => format!("Code({code})"),
            Kind::Callout(own) => format!("{:?}{:?}({})", own.fold, own.look, write(tree, &node.children)),
            Kind::Link(target) => format!("Link({})", target.destination),
            Kind::Picture(target) => {
                format!("Picture({:?} {:?})", target.attributes.get("alt"), target.attributes.size())
            }
            kind => {
                let name = format!("{kind:?}");
                format!("{}({})", name.split([' ', '(']).next().unwrap(), write(tree, &node.children))
            }
        });
        each.collect()
    }
    let tree = Tree::parse(markdown);
    write(&tree, &tree.blocks)
}

#[track_caller]
fn assert_sentences(cases: &[(&str, &str)]) {
    for (markdown, expected) in cases {
        assert_eq!(shape(markdown), format!("Paragraph({expected})"), "{markdown}");
    }
}

#[test]
fn every_spelling_of_a_callout_gives_the_same_nodes() {
    for markdown in [
        "!!! tip \"A *b*\"\n    c\n",
        "!!! tip A *b*\n\n    c\n",
        "/// tip | A *b*\nc\n///\n",
        "::: tip A *b*\nc\n:::\n",
        ":::tip[A *b*]\nc\n",
        ":::{tip} A *b*\nc\n:::\n",
        "::: {#own .callout-tip title=\"A *b*\"}\nc\n:::\n",
        "> [!tip] A *b*\n> c\n",
    ] {
        assert_eq!(shape(markdown), "NeverTip(Title(A Emphasis(b))Paragraph(c))", "{markdown}");
    }
    assert_eq!(shape("!!! tip a b\n    c"), "NeverTip(Title(a b)Paragraph(c))");
    assert_eq!(shape("!!! tip inline end\n    c"), "NeverTip(Paragraph(c))");
    let nested = "::::: challenge\na\n\n::: solution\nb\n:::\n:::::\nc";
    assert_eq!(shape(nested), "NeverPlain(Paragraph(a)ClosedSolution(Paragraph(b)))Paragraph(c)");
    let in_list = "+ a\n\n??? note \"[b]\"\n    c\n\n+ d\n\n[b]: e.md";
    assert_eq!(
        shape(in_list),
        "List(Item(Paragraph(a)))ClosedNote(Title(Link(e.md))Paragraph(c))List(Item(Paragraph(d)))"
    );
    assert_eq!(shape("```\n::: tip\n```\na\n      ::: tip"), "CodeBlock(::: tip\n)Paragraph(a ::: tip)");
    assert_eq!(shape("> {% highlight c %}\n> a*b*\n>\n> {% endhighlight %}"), "Quote(CodeBlock(a*b*\n\n))");
}

#[test]
fn backslashes_and_dollars_open_a_formula_only_where_one_is_meant() {
    assert_sentences(&[
        (r"\(x\), \[x\] ve \(a_1 * b_1 * c\)", "Math(x), Math(x) ve Math(a_1 * b_1 * c)"),
        (r"\(O(n \log n)\) \[a \\[2pt] = b\]", r"Math(O(n \log n)) Math(a \\[2pt] = b)"),
        (r"\[1\] \[sic\] a\[i\] \(see above\) \\(x\\) `\(x\)`", r"[1] [sic] a[i] (see above) \(x\) Code(\(x\))"),
        ("$5-$10, 5$'dan `a` 6$'a ve $x$", "$5-$10, 5$'dan Code(a) 6$'a ve Math(x)"),
    ]);
    for markdown in ["\\[\na\n\\]", "$$\na\n$$ {#eq}", "```math\na\n```", "{% katex %}\na\n{% endkatex %}"] {
        assert_eq!(shape(markdown), "Math(a)");
    }
    assert_eq!(shape("> $$\n> a\n>\n> - b\n> $$ (1)"), "Quote(Math(a\n\n- b)Paragraph((1)))");
    assert_eq!(shape(&escape::link_text("[x] [a=b] \\(x\\)")), "Paragraph([x] [a=b] \\(x\\))");
}

#[test]
fn a_bare_address_is_a_link_as_on_github() {
    assert_sentences(&[
        (
            "(https://a.org/b_(c)), **https://a.org/__d__.html**.",
            "(Link(https://a.org/b_(c))), Strong(Link(https://a.org/__d__.html)).",
        ),
        (
            "www.a.org/?b=1&c=2! a_b@c.org. 见https://a.org。",
            "Link(http://www.a.org/?b=1&c=2)! Link(mailto:a_b@c.org). 见Link(https://a.org)。",
        ),
        ("[https://a.org](b) `https://a.org` <https://c.org>", "Link(b) Code(https://a.org) Link(https://c.org)"),
        ("https:// serde@1.0.2 awww.no", "https:// serde@1.0.2 awww.no"),
    ]);
    assert_eq!(shape("|https://a.org|b|\n|-|-|"), "Table(Row(Cell(Link(https://a.org))Cell(b)))");
}

#[test]
fn attributes_go_to_their_picture_and_are_never_text() {
    assert_sentences(&[
        ("![](a.svg){alt='It's *a*\nb' width=50%}", "Picture(Some(\"It's *a* b\") Some(\"width:50%\"))"),
        ("![](a.svg){: height=\"20\" .c} d", "Picture(None Some(\"height:20px\")) d"),
        ("[a](b){target=_blank} `c`{.py} [*d*]{.e} f{: .g}", "Link(b) Code(c) Emphasis(d) f"),
        ("[a](b){1, 2} {x=1} `c`{}", "Link(b){1, 2} {x=1} Code(c){}"),
    ]);
}

#[test]
fn a_comment_is_in_no_node() {
    for markdown in [
        "{% comment %}\nsecret\n\n# secret\n{% endcomment %}",
        "a {% comment %}secret{% endcomment %} b",
        "a {%- comment -%} *secret\n\n```\n# secret {%endcomment%} b*",
        "{% comment %}\n[secret](a.png) {% endcomment %}",
        "<div>\n{% comment %}\nsecret\n{% endcomment %}\n</div>",
        "a\n\n{% comment %}\nsecret\n\nsecret",
        "::: tip A {% comment %}secret{% endcomment %}",
        "<img alt=\"{% comment %}secret{% endcomment %}\"> a",
        "$$\na {% comment %}secret{% endcomment %}\n$$",
    ] {
        assert!(!["secret", "comment", "%"].iter().any(|word| shape(markdown).contains(word)), "{}", shape(markdown));
        assert_eq!(Tree::parse(markdown).comments.len(), 1, "{markdown}");
    }
    assert!(shape("`{% comment %}` a `{% endcomment %}`").contains(" a "));
}

#[test]
fn a_footnote_with_no_note_is_text_and_is_listed() {
    let markdown = "::: tip A[^b]\nc[^none] \\[^d] `[^e]`\n\n[^B]: f";
    let tree = Tree::parse(markdown);
    assert_eq!(tree.undefined_footnotes.iter().map(|range| &markdown[range.clone()]).collect::<Vec<_>>(), ["[^none]"]);
    assert!(shape(markdown).contains("Title(AFootnoteReference())Paragraph(c[^none] [^d]"));
}

#[test]
fn every_way_of_writing_a_destination_is_found_where_it_stands() {
    let body = "[a](one.md) [![b `](x)`](two(2).png \"t\")](<th ree.md>) [c][ref] <https://x.org> []( empty.md )\n\n\
                > <p><img alt='src=no'\n> SRC = five.png><source srcset=\"six.png 1x, seven.png 2x\"></p>\n\n\
                <!-- <img src=\"no.png\"> -->\n\n    [code](no.md)\n\n[REF]: four.md#x 'title'\n";
    let mut tree = Tree::parse(body);
    let expected = ["one.md", "two(2).png", "th ree.md", "empty.md", "five.png", "six.png", "seven.png", "four.md#x"];
    assert!(tree.links().iter().map(|link| &body[link.range.clone()]).eq(expected), "{:?}", tree.links());
    assert!(tree.links().iter().map(|link| &link.destination).eq(expected));

    tree.relink(tree.links().into_iter().map(|link| Replacement::new(link.range, "../new.md")).collect());
    assert_eq!(format!("{tree:?}"), format!("{:?}", Tree::parse(tree.source())));
}

#[test]
fn headings_get_githubs_ids_unless_they_have_their_own() {
    let tree =
        Tree::parse("# Ne *zaman*?\n## `a_b` & c\n## Özet\n## Özet\n## Özet-1\n## Karar {#choice}\n## Cost in O(n²)");
    let ids: Vec<&str> = tree.headings().map(|heading| heading.id).collect();
    assert_eq!(ids, ["ne-zaman", "a_b--c", "özet", "özet-1", "özet-1-1", "choice", "cost-in-on"]);
}

#[test]
fn no_nesting_is_too_deep() {
    for opening in ["> ", "- ", "::: a\n", "*a ", "![a "] {
        let markdown = format!("{}word{}", opening.repeat(5_000), " b*](c)".repeat(5_000));
        assert!(Tree::parse(&markdown).nodes().any(|node| markdown[node.range.clone()].contains("word")));
    }
}

/// Parted by `¦`.
const PIECES: &str = "\n¦\n¦\n\n¦    ¦\t¦ ¦> ¦- ¦+ ¦1. ¦# ¦söz¦命¦\\¦  \n¦!!! tip¦ \"ş\"¦=== ¦:::¦::: a ¦{.a title=\"ç\"}¦\
    [!tip]¦///¦|¦|-|¦{: .a }¦{% highlight a %}¦{% endhighlight %}¦{% comment %}¦{% endcomment %}¦$$¦$¦5¦\\[¦\\]¦\\(¦\\)¦\
    ```¦`¦<div>¦<img src=\"ü¦\">¦<!--¦[¦]¦![a](b)¦](¦)¦\n\n[a]: b\n\n¦[^a]¦: ¦**¦https://a.b¦a@b.c¦&amp;¦<script>¦ onclick=¦{{";

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), cases: 5000, failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn every_range_is_a_part_of_the_source(pieces in vec(select(PIECES.split('¦').collect::<Vec<_>>()), 0..24)) {
        let source = pieces.concat();
        let tree = Tree::parse(&source);
        for node in tree.nodes() {
            prop_assert!(source.get(node.range.clone()).is_some(), "{node:?}");
            let is_in_comment = |comment: &std::ops::Range<usize>| comment.contains(&node.range.start);
            prop_assert!(node.kind != Kind::Text || !tree.comments.iter().any(is_in_comment), "{node:?}");
        }
        prop_assert!(tree.links().iter().all(|link| source.get(link.range.clone()).is_some()));
        ActiveMarkupFinder::new(&tree).find(0..source.len());
    }
}
