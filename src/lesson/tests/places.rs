//! A value is written as its place needs.

use super::Fixture;
use crate::markdown::{Kind, Tree};

#[test]
fn a_number_in_math_is_tex() {
    Fixture::new("en").gives(&[
        ("$$ h = {{share}} \\cdot n $$", "$$ h = 71\\% \\cdot n $$"),
        ("$$\nh =\n\n{{share}}\n$$", "$$\nh =\n\n71\\%\n$$"),
        ("$\\frac{{{a}}}{{{b}}}$ $\\frac{{a}}{{b}}$ $x^{{a}}$", "$\\frac{12}{34}$ $\\frac{12}{34}$ $x^{12}$"),
        ("\\frac{{{a}}}{{{b}}} {{{a}}}", "\\frac{12}{34} 12"),
        ("$\\frac{1 + {{a}}}{2}$ \\(h = {{share}}\\)", "$\\frac{1 + 12}{2}$ \\(h = 71\\%\\)"),
        ("```math\n{{size}}\n```", "```math\n1.5\\,\\text{MB}\n```"),
        ("`$ {{share}} $` and ${{a}} or {{share}} of ${{b}}", "`$ 71% $` and $12 or 71% of $34"),
    ]);
    Fixture::new("tr").with_text("a_b c").gives(&[
        ("$p = {{quarter}}$'ten $h = {{share}}$", "$p = 0{,}25$'ten $h = \\%71$"),
        (
            "$\\text{oran {{quarter}} }$ $x = {{text}}$ ${{{text}}}$",
            "$\\text{oran 0,25 }$ $x = \\text{a}\\_\\text{b c}$ ${a_b c}$",
        ),
        ("{{quarter}}$-{{quarter}}$ ve ${{quarter}}-${{quarter}}", "0,25$-0,25$ ve $0,25-$0,25"),
        ("!!! tip\n\n    $p = {{quarter}}$ {{text}}", "!!! tip\n\n    $p = 0{,}25$ a_b c"),
    ]);
}

#[test]
fn three_braces_number_a_list() {
    Fixture::new("tr").gives(&[
        ("{{#each xs}}\n{{{this}}}. soru\n{{/each}}", "1. soru\n2. soru"),
        ("{{#each xs}}\n{{this}}. soru\n{{/each}}", "1\\. soru\n2\\. soru"),
        ("{{a}}.\n\n```\n{{a}}. soru\n```", "12\\.\n\n```\n12. soru\n```"),
    ]);
}

#[test]
fn a_text_is_escaped_for_html_and_for_addresses() {
    Fixture::new("en").with_text("a \"b\" <c>&").gives(&[
        ("<img alt=\"{{text}}\">", "<img alt=\"a &quot;b&quot; &lt;c&gt;&amp;\">"),
        ("x <i title={{text}}>y</i>", "x <i title=a&#32;&quot;b&quot;&#32;&lt;c&gt;&amp;>y</i>"),
        ("<div title=\">\">{{text}}</div>", "<div title=\">\">a &quot;b&quot; &lt;c&gt;&amp;</div>"),
        ("<script>f(\"{{text}}\")</script>", "<script>f(\"a \\u0022b\\u0022 \\u003cc>&\")</script>"),
        ("[x]({{text}}?h={{share}})", "[x](a%20%22b%22%20%3Cc%3E&?h=71%25)"),
    ]);
    Fixture::new("en")
        .with_text("https://a.example/_x_%20?a=1&b")
        .gives(&[("[x]({{text}}) <{{text}}>", "[x](https://a.example/_x_%20?a=1&b) <https://a.example/_x_%20?a=1&b>")]);
}

/// The Markdown's elements and texts, with each run of text as one.
fn read(markdown: &str) -> Vec<String> {
    let (tree, mut parts) = (Tree::parse(markdown), vec![String::new()]);
    for node in tree.nodes() {
        let element = match &node.kind {
            Kind::Text | Kind::Decoded(_) => {
                *parts.last_mut().unwrap() += &tree.text(std::slice::from_ref(node));
                continue;
            }
            Kind::Code(text) => format!("code {text}"),
            Kind::Link(target) => format!("link {}", target.title),
            other => format!("{:?}", std::mem::discriminant(other)),
        };
        parts.extend([element, String::new()]);
    }
    parts
}

/// Whatever the text is, a Markdown parser finds the same elements as for a plain word, and the text in its place.
#[test]
fn a_text_stays_text_in_every_place() {
    let templates = [
        "above\n{{text}}\nbelow",
        "- {{text}}",
        "> {{text}}",
        "# a {{text}}",
        "a **{{text}}** {{text}}(b) {{text}}[c](d)",
        "[{{text}}](a \"{{text}}\") ![{{text}}](a)",
        "{{text}} b\n\n[a]: c",
        "a `{{text}}` b ``c` {{text}}`` d",
        "- a\n\n  ```\n  {{text}}\n  ```\n\nafter",
        "~~~\n{{text}}\n~~~\n\nafter",
        "| a | b |\n|---|---|\n{{#each xs}}\n| {{text}} | `{{text}}` |\n{{/each}}",
    ];
    let texts = [
        "---", "===", "-", "+ a", "1. a", "1)", "# a", "a #", "> a", "a`b", "`", "```", "~~~", "*a*", "_a_", "a|b",
        "[a]", "[x]", "a]", "[a](b)", "a!", "<b>", "<!--", "&amp;", "\\", "$a$", "\"a\"", "a {#b}", "[!NOTE]", "[^a]",
        "[a=b]", "\\(a\\)", "::: a", "/// a", "///",
    ];
    let plain = templates.map(|template| read(&Fixture::new("en").render(template).document.body));
    for text in texts {
        // In an experiment, a string that starts with `=` is an expression.
        let fixture = Fixture::new("en").with_text(if text == "===" { "= '==='" } else { text });
        for (template, plain) in templates.iter().zip(&plain) {
            let body = fixture.render(template).document.body;
            let expected: Vec<String> = plain.iter().map(|part| part.replace("TEXT", text)).collect();
            assert_eq!(read(&body), expected, "{text:?} in {template:?} gave {body:?}");
        }
    }
}

#[test]
fn a_texts_white_space_shapes_nothing() {
    Fixture::new("en").with_text("    a  ").gives(&[("{{text}}\nb", "&#32;   a &#32;\nb")]);
    Fixture::new("en").gives(&[("a `{{empty}}` b", "a ` ` b")]);
    Fixture::new("en").with_text("a\n\n```\nb").gives(&[
        ("> ```\n> {{text}}\n> ```", "> ````\n> a\n>\n> ```\n> b\n> ````"),
        ("x {{text}}", "x a  \\`\\`\\` b"),
    ]);
}
