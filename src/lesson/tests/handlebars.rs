//! Structure, scope and white space, as Handlebars has them.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::{Catalog, Fixture};
use crate::diagnostic::Source;
use crate::lesson::{Edition, Lesson, Partials};
use crate::template;

#[test]
fn a_loop_keeps_its_line_ends() {
    Fixture::new("en").gives(&[
        ("{{#each g}}- {{capacity}}\n{{/each}}\n\nNext", "- 10\n- 20\n- 30\n\nNext"),
        ("```\n{{#each g}}{{capacity}}\n{{/each}}\n```", "```\n10\n20\n30\n```"),
        ("```\n{{#each xs}}{{this}}\n\n{{/each}}\n```", "```\n1\n\n2\n\n```"),
        ("```\n  {{#each xs}}\n  {{this}}\n  {{/each}}end\n```", "```\n  1\n    2\n  end\n```"),
        ("{{#each xs}}- {{this}}\n{{else}}\nnone\n{{/each}}", "- 1\n- 2"),
        ("{{#each xs}}{{#if yes}}- {{this}}\n{{/if}}\n{{/each}}", "- 1\n- 2"),
        ("a {{#if no}}b\n{{/if}}\n\nNext", "a \n\nNext"),
    ]);
}

#[test]
fn a_translated_loop_keeps_them_too() {
    let catalog = Catalog::of(&[("{{#each xs}}- satır {{this}} {{/each}}", "{{#each xs}}- line {{this}} {{/each}}")]);
    let rendered =
        Fixture::new("tr").render_into("{{#each xs}}- satır {{this}}\n{{/each}}\n\n---", "en", Some(&catalog));
    assert_eq!(rendered.document.body, "- line 1\n- line 2\n\n---\n");
}

#[test]
fn a_block_at_the_edges_of_lines_holds_whole_rows_and_paragraphs() {
    let english = Fixture::new("en");
    english.gives(&[
        (
            "| a | b |\n|--|--|\n{{#each xs}}| {{this}} | c |\n{{/each}}\nNext",
            "| a | b |\n|--|--|\n| 1 | c |\n| 2 | c |\nNext",
        ),
        ("| a | b |\n|--|--|\n|{{#each xs}} {{this}} |{{/each}}", "| a | b |\n|--|--|\n| 1 | 2 |"),
        ("{{#each xs}}## {{this}}\n\nText.\n\n{{/each}}End", "## 1\n\nText.\n\n## 2\n\nText.\n\nEnd"),
        ("{{#if no}}One.\n\nTwo.{{else}}Three.{{/if}}", "Three."),
        ("{{#claim \"grows\"}}{{#if yes}}One.\n\nTwo.{{/if}}{{/claim}}", "One.\n\nTwo."),
        ("```\n{{#each xs}}{{this}}\n{{/each}}```\n\nNext", "```\n1\n2\n```\n\nNext"),
    ]);
    english.says(&[("Some {{#if yes}}words.\n\nMore{{/if}} words.", "not closed in the paragraph")]);

    let catalog = Catalog::of(&[("Boy {{this}}", "Size {{this}}"), ("Metin.", "Text.")]);
    let template = "{{#each xs}}## Boy {{this}}\n\nMetin.\n\n{{/each}}";
    let body = Fixture::new("tr").render_into(template, "en", Some(&catalog)).document.body;
    assert_eq!(body.trim_end(), "## Size 1\n\nText.\n\n## Size 2\n\nText.");
}

#[test]
fn a_comment_ends_where_handlebars_ends_it() {
    Fixture::new("en").gives(&[
        ("{{!-- a --~}}\n\nOne\n\nTwo\n\n{{!-- b --}}", "One\n\nTwo"),
        ("a {{~! x ~}} b {{~!-- }} --~}} c", "abc"),
        ("a{{! -- x }} b {{!--}}c {{!-- y --}}", "a b c"),
        ("\\{{{{a}} \\\\{{a}}", "{{12 \\\\12"),
        ("```\n{{{{raw}}}}\n{{x}}\n{{{{/raw}}}}\n```", "```\n{{x}}\n```"),
    ]);
}

#[test]
fn with_and_sections_choose_as_handlebars_does() {
    Fixture::new("en").gives(&[
        ("{{#with none}}A{{else}}B{{/with}}{{#with empty}}A{{else}}B{{/with}}{{#with no}}A{{else}}B{{/with}}", "BBB"),
        ("{{#with zero}}{{this}}{{else}}B{{/with}} {{#with xs.[5]}}A{{else}}B{{/with}}", "0 B"),
        ("{{^none}}A{{/none}}{{^xs}}B{{/xs}}{{^no}}C{{else}}D{{/no}}{{^row.yes}}E{{/row.yes}}", "AC"),
        ("{{#xs}}{{.}}{{/xs}} {{#row}}{{capacity}}{{/row}} {{#yes}}{{a}}{{^}}B{{/yes}}", "12 20 12"),
        ("{{^if no}}A{{/if}} {{^claim \"shrinks\"}}B{{/claim}} {{xs.length}}", "A B 2"),
    ]);
}

#[test]
fn names_have_handlebars_scope() {
    Fixture::new("en").with_partials(&[("says", "{{capacity}}")]).gives(&[
        ("{{#each xs as |capacity|}}{{#with ../row}}{{capacity}}/{{this.capacity}} {{/with}}{{/each}}", "1/20 2/20"),
        ("{{#each xs as |capacity|}}{{#with ../row}}{{> says}} {{/with}}{{/each}}", "20 20"),
        ("{{#each xs}}{{#each ../g}}{{#with this}}{{@../index}}{{/with}}{{/each}}{{/each}}", "000111"),
        ("{{#with row}}{{#with this}}{{../capacity}}{{/with}} {{#with ..}}{{capacity}}{{/with}}{{/with}}", "7 7"),
        ("{{#each xs}}{{@key}}:{{.}}:{{lookup ../xs @index}} {{/each}}", "0:1:1 1:2:2"),
        ("{{#each row as |cell name|}}{{#if (eq @key \"twice\")}}{{name}}={{cell}}{{/if}}{{/each}}", "twice=40"),
        (
            "{{#each row}}{{#if (eq @key \"xs\")}}{{this}}{{else if (eq @key \"a\")}}{{words .}} {{/if}}{{/each}}",
            "twelve 1; 2",
        ),
        ("{{#with row}}{{#with @root}}{{capacity}}{{/with}}{{/with}} {{> says .}} {{> \"says\" row}}", "7 7 20"),
    ]);
}

#[test]
fn a_string_or_a_name_that_looks_like_syntax_is_left_alone() {
    Fixture::new("en").with("a = 12", "a = 12\nelsewhere = 5\ncount = 6\nwords = 7\noutput = 8").gives(&[
        ("{{plural a other=\"x }} . y\"}} {{#if yes}}{{elsewhere}}{{/if}}", "x }} . y 5"),
        ("{{count}} {{words}} {{words count}}\n\n{{output}}", "6 7 six\n\n8"),
    ]);
}

#[test]
fn the_body_of_an_empty_loop_is_checked() {
    let fixture = Fixture::new("en");
    fixture.gives(&[(
        "a{{#each none as |r|}}{{twice}}{{r.twice}}{{this}}{{words @index}}{{#each r}}{{.}}{{/each}}{{/each}}",
        "a",
    )]);
    fixture.says(&[
        ("{{#each none}}{{tpyo}}{{/each}}", "unknown name `tpyo`"),
        ("{{#each none as |r|}}{{r.twcie}}{{/each}}", "did you mean `twice`?"),
        ("{{#each none}}{{#if (eq this tpyo)}}x{{/if}}{{/each}}", "unknown name `tpyo`"),
        ("{{#with no}}{{tpyo}}{{/with}}", "unknown name `tpyo`"),
        ("{{^tpyo}}x{{/tpyo}}", "unknown name `tpyo`"),
    ]);
}

#[test]
fn partials_keep_their_lines() {
    let partials = [
        ("apart", "One\n\n"),
        ("line", "One\n"),
        ("rows", "{{#each xs}}\n| {{this}} |\n{{/each}}\n"),
        ("nothing", "{{#if no}}\nx\n{{/if}}\n"),
    ];
    Fixture::new("en").with_partials(&partials).gives(&[
        ("{{> apart}}\nTwo", "One\n\nTwo"),
        ("{{> apart}}Two", "One\n\nTwo"),
        ("> {{> apart}}\n> Two", "> One\n>\n> Two"),
        ("{{> line}}\nTwo {{> line}}.", "One\nTwo One."),
        ("| x |\n|---|\n{{> rows}}\n| 3 |", "| x |\n|---|\n| 1 |\n| 2 |\n| 3 |"),
        ("- a\n{{> nothing}}\n- b", "- a\n- b"),
    ]);
}

#[test]
fn partial_blocks_and_inline_partials_work() {
    let partials = [
        ("box", "[{{> @partial-block}}]"),
        ("layout", "{{> title}}!"),
        ("note", "> Note\n>\n> {{> @partial-block}}\n"),
    ];
    let fixture = Fixture::new("en").with_partials(&partials);
    fixture.gives(&[
        ("{{#> box}}a {{#> box}}{{a}}{{/box}}{{/box}}", "[a [12]]"),
        ("{{#> missing}}else{{/missing}}", "else"),
        ("{{#each xs as |x|}}{{#> box}}{{x}} {{../capacity}}{{/box}}{{/each}}", "[1 7][2 7]"),
        ("{{> cell row}}\n\n{{#*inline \"cell\"}}\nIt is {{twice}}.\n{{/inline}}", "It is 40."),
        ("{{#> layout}}{{#*inline \"title\"}}Hello{{/inline}}{{/layout}}", "Hello!"),
        ("{{#> note}}\nOne\n\nTwo\n{{/note}}\n\nThree", "> Note\n>\n> One\n>\n> Two\n\n\nThree"),
    ]);
    fixture.says(&[
        ("{{> box}}", "with no block"),
        ("{{#*inline \"x\"}}{{> x}}{{/inline}}{{> x}}", "x → x"),
        ("{{#if yes}}\n{{#*inline \"x\"}}a{{/inline}}\n{{/if}}\n{{> x}}", "unknown partial `x`"),
    ]);
}

#[test]
fn translators_get_an_inline_partials_words_and_the_authors_notes() {
    let body = "{{! translators: A title,\n  so keep it short. }}\n{{a}}\n\n# Yer\n\n{{! other }}\n\
                {{#*inline \"x\"}}iç{{/inline}} dış {{> x}} {{!-- Translators: informal --}}\n\n{{#> box}}\ngövde\n{{/box}}\n";
    let lesson = Lesson::parse("size", &Source::new("size", &format!("---\nlanguage: tr\n---\n{body}"))).unwrap();
    let partials = Partials([("box".to_owned(), Partials::parse(&Source::new("box", "kutu")).ok())].into());
    let units = lesson.units(&partials, [].into_iter());
    let found: Vec<(&str, String)> = units.iter().map(|unit| (unit.source, unit.notes.join("|"))).collect();
    let expected = [
        ("Yer", "A title, so keep it short."),
        ("iç", ""),
        ("dış {{> x}} {{!-- Translators: informal --}}", "informal"),
        ("gövde", ""),
        ("kutu", ""),
    ];
    assert_eq!(found, expected.map(|(source, note)| (source, note.to_owned())));
}

#[test]
fn a_fault_is_blamed_on_its_own_tag_once() {
    Fixture::new("en").says(&[
        ("a\n\n{{table \"g}}\n\n{{table \"g\"}}", "size.md.hbs:6:1"),
        ("{{#if a +}}\nx\n{{else}}\ny\n{{/if}}", "size.md.hbs:4:1"),
        ("a {{/if}}", "belongs to no open block"),
        ("{{#if a}}x{{else}}y{{else}}z{{/if}}", "belongs to no open block"),
        ("{{#if a}}\n{{else if b}}\nx", "this `if` is never closed"),
        ("{{#> p}}\nx", "this `p` is never closed"),
        ("{{{{raw}}}}{{a}} {{b}}", "raw block is not closed"),
        ("{{#if a}}{{! a", "this comment is not closed"),
        ("a\n\n{{len 007}}", "size.md.hbs:6:1"),
        ("{{* log}}", "the only decorator"),
        ("{{> (lookup row \"x\")}}", "typed out"),
        ("{{this}}", "only inside `each` or `with`"),
        ("{{@index}}", "no loop"),
        ("$\\frac{{{a}} + 1}{2}$", "put a space"),
    ]);
    assert_eq!(Fixture::new("en").render("{{a +}} {{b}}\n\n{{a\n\n{{b *}}").diagnostics.len(), 3);
}

/// The crate gets a long template in stretches, and here each kind of tag comes to lie on a cut.
#[test]
fn a_long_template_reads_as_its_parts_do() {
    let part = "{{#each xs}}\n{{#if no}}\nx\n{{else if yes}}\n{{.}}{{!-- {{a}} }} --}}{{! {{b}} \\{{a}}\n{{else}}\ny\n{{/if}}\n{{/each}}\n\
                {{#> none}}{{{{raw}}}}{{a}}{{b}}{{{{/raw}}}}{{/none}} {{plural a other=\"{{}}\"}} {{{b}}}\n\n";
    let fixture = Fixture::new("en");
    let once = "1 {{a}}\n2 {{a}}\n{{a}}{{b}} {{}} 34\n\n";
    let long = format!("{{{{#with row}}}}\n{}{{{{/with}}}}", part.repeat(200));
    fixture.gives(&[(part, once.trim_end()), (&long, once.repeat(200).trim_end())]);
    fixture.says(&[(&long.replace("{{/with}}", "{{/if}}"), "`with` is open here")]);
}

#[test]
fn any_jumble_of_syntax_gives_a_lesson_or_a_message() {
    const PIECES: [&str; 44] = [
        "{{",
        "}}",
        "{",
        "}",
        "~",
        "\\",
        "\"",
        "'",
        "\n",
        "\n\n",
        " ",
        "  ",
        "ş",
        ".",
        "!",
        "--",
        "^",
        "(",
        "`",
        "$",
        "|",
        "> ",
        "- ",
        "{{a}}",
        "{{{text}}}",
        "{{#each xs}}",
        "{{/each}}",
        "{{#if no~}}",
        "{{~/if}}",
        "{{else}}",
        "{{else if a}}",
        "{{> p}}",
        "{{#> p}}",
        "{{/p}}",
        "{{#*inline \"p\"}}",
        "{{/inline}}",
        "{{{{raw}}}}",
        "{{{{/raw}}}}",
        "{{!--",
        "--}}",
        "{{#claim \"shrinks\"}}",
        "{{/claim}}",
        "{{table \"g\"}}",
        "```",
    ];
    let fixture = Fixture::new("tr").with_text("`ş\n|").with_partials(&[("p", "ğ {{#if no}}x{{/if}}\n\n")]);
    let (results, partials) = (fixture.results(), fixture.parsed_partials());
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut rendered = 0;
    for _ in 0..3000 {
        let length = 1 + random.next_u64() % 9;
        let body: String = (0..length).map(|_| PIECES[random.next_u64() as usize % PIECES.len()]).collect();
        let ranges = template::tag_ranges(&body);
        assert!(ranges.windows(2).all(|pair| pair[0].end <= pair[1].start), "{body:?}");
        let Ok(lesson) = Lesson::parse("size", &Source::new("size", &format!("---\nlanguage: tr\n---\n{body}"))) else {
            continue;
        };
        let edition = Edition { locale: &lesson.locale, translator: None };
        let mut document = lesson.render(&partials, &results, edition, true).document;
        let text = document.body.clone();
        document.each_range(|range| assert!(text.get(range.clone()).is_some(), "{body:?}"));
        rendered += 1;
    }
    assert!(rendered > 500, "{rendered}");
}
