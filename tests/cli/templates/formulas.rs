//! Formulas as lessons on algorithms and systems have them, on the site and beside npm's `katex`.

use std::process::Command;

use html5gum::{Token, Tokenizer};
use unicode_normalization::UnicodeNormalization;

use crate::support::{Outcome, Project, assert_contains, repository};

const FORMULAS: &str = include_str!("formulas.tex");
const RENDER: &str = "
    const [katex, formulas] = process.argv.slice(1).map((path) => require(path));
    const options = { output: 'mathml', displayMode: true, strict: false };
    console.log(JSON.stringify(formulas.map((tex) => katex.renderToString(tex, options))));";

/// KaTeX's characters, and ours for the same sign.
const SAME_SIGNS: [(&str, &str); 7] =
    [("∣", "|"), ("∥", "‖"), ("ˉ", "¯"), ("^", "ˆ"), ("~", "˜"), ("\u{20d7}", "→"), (":=", "≔")];

/// These look as KaTeX's do, by other markup: lines come from the style sheet, and fonts have their primes raised.
const OTHER_MARKUP: [(&str, &str); 5] = [
    (r"\overline{AB} + \underline{x} + \widehat{xy}", "AB+x+mover(xy,ˆ)"),
    (r"\cancel{n} + \phantom{0}1", "n+01"),
    (r"f'(x) + f''(x)", "f′(x)+f′′(x)"),
    (r"E = mc^2 \tag{1}", "E=mmsup(c,2)(1)"),
    (r"a = b \\ c = d", "mtable(mtr(mtd(a=b)),mtr(mtd(c=d)))"),
];

/// The `<math>` element of each, from the site.
fn on_the_site(formulas: &[&str]) -> Vec<String> {
    let project = Project::small();
    let blocks: Vec<String> = formulas.iter().map(|tex| format!("$$\n{tex}\n$$\n")).collect();
    project.write("templates/a.md.hbs", format!("---\ntitle: A\nlanguage: en\n---\n{}", blocks.join("\n")));
    let outcome = project.deney(&["site"]).succeeds();
    assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
    let page = project.read("site/en/a.html");
    let element = |rest: &str| format!("<math{}</math>", rest.split_once("</math>").unwrap().0);
    let elements: Vec<String> = page.split("<math").skip(1).map(element).collect();
    assert_eq!(elements.len(), formulas.len());
    elements
}

/// Its signs, and the parts of each script, fraction, root and table. Spacing and fonts are left out.
fn shape(mathml: &str) -> String {
    let mut open: Vec<Vec<String>> = vec![Vec::new()];
    for token in Tokenizer::new(mathml).flatten() {
        let part = match token {
            Token::StartTag(tag) if tag.self_closing => String::new(),
            Token::StartTag(_) => {
                open.push(Vec::new());
                continue;
            }
            Token::String(text) => String::from_utf8_lossy(&text).into_owned(),
            Token::EndTag(tag) => {
                let (name, parts) = (String::from_utf8_lossy(&tag.name), open.pop().unwrap());
                match &*name {
                    "annotation" => String::new(),
                    "msqrt" | "mtd" | "mphantom" => format!("{name}({})", parts.concat()),
                    "mfrac" | "mroot" | "msub" | "msup" | "msubsup" | "munder" | "mover" | "munderover" | "mtable"
                    | "mtr" => format!("{name}({})", parts.join(",")),
                    _ => parts.concat(),
                }
            }
            _ => continue,
        };
        open.last_mut().unwrap().push(part);
    }
    let shape = SAME_SIGNS.iter().fold(open.concat().concat(), |shape, (theirs, ours)| shape.replace(theirs, ours));
    shape.nfkc().filter(|c| !c.is_whitespace() && !matches!(c, '\u{2061}' | '\u{2063}')).collect()
}

#[test]
fn what_the_converter_alone_gets_wrong_is_mended() {
    let cases = [
        (r"n \log_2 n", "nmsub(log,2)n"),
        (r"k \ln^2 2", "kmsup(ln,2)2"),
        (r"100~\mathrm{ms}", "100ms"),
        (r"\text{hit\_ratio if $n^2$}", "hit_ratioifmsup(n,2)"),
        (r"{a + 1 \over b}", "mfrac(a+1,b)"),
        (r"\operatorname{<mi>}", "<mi>"),
    ];
    let cases = [&cases[..], &OTHER_MARKUP].concat();
    let drawn = on_the_site(&cases.iter().map(|(tex, _)| *tex).collect::<Vec<_>>());
    for ((tex, expected), mathml) in cases.iter().zip(&drawn) {
        assert_eq!(shape(mathml), *expected, "{tex}");
    }
    assert_contains(&on_the_site(&[r"\boxed{x}"])[0], &["<mrow class=\"tex-boxed\"><mi>x</mi></mrow>"]);
}

#[test]
#[ignore = "needs Node and npm's katex"]
fn formulas_agree_with_katex() {
    let mut formulas: Vec<&str> = FORMULAS.lines().collect();
    formulas.retain(|tex| OTHER_MARKUP.iter().all(|(other, _)| other != tex));
    assert!(formulas.len() > 100);
    let project = Project::empty();
    project.write("input.json", serde_json::json!(formulas).to_string());
    let package = repository().join("target/tools/katex/node_modules/katex");
    let outcome =
        Outcome::of(Command::new("node").args(["-e", RENDER]).arg(package).arg(project.root.join("input.json")));
    let by_katex: Vec<String> = serde_json::from_str(&outcome.succeeds().stdout).unwrap();
    assert_eq!(by_katex.len(), formulas.len());
    for ((tex, ours), theirs) in formulas.iter().zip(on_the_site(&formulas)).zip(by_katex) {
        assert_eq!(shape(&ours), shape(&theirs), "{tex}");
    }
}
