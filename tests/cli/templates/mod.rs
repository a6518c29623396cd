//! What a template gives, and what is said of a bad one.

mod against_npm;
mod exhibits;
mod formulas;
mod generator;

use crate::support::{BODY, EXPERIMENT, FRONT_MATTER, Project, assert_contains, replaced};

/// The built lesson without its front matter and marker.
#[track_caller]
fn body(project: &Project) -> String {
    project.deney(&["build"]).succeeds();
    let lesson = project.read("output/tr/size.md");
    lesson.strip_prefix(FRONT_MATTER).unwrap().split("\n\n<!-- Generated").next().unwrap().to_owned()
}

#[test]
fn a_lesson_has_its_table_chart_numbers_and_suffixes() {
    let expected = "# Yer

| kapasite |  ıska | isabet |
| -------: | ----: | -----: |
|        5 | 2.000 |   %0,0 |
|       20 |    10 |  %99,5 |

![ıska – kapasite](size.size.svg)

Iska 2.000'den 10'a iner.
İsabet %99,5 olur.";
    assert_eq!(body(&Project::small()), expected);
}

#[test]
fn tags_give_their_text() {
    let cases = [
        ("**{{keys}}**'den, `{{keys}}`’ye, [{{keys}}](a.md)'sindeki", "**10**'dan, `10`’a, [10](a.md)'undaki"),
        ("{{keys}}\\'den '{{keys}}' {{#claim \"room_helps\"}}{{keys}}{{/claim}}'dedir", "10'den '10' 10'dadır"),
        ("{{#each size}}{{@index}}:{{misses}}{{#unless @last}} / {{/unless}}{{/each}}", "0:2.000 / 1:10"),
        ("{{#each size.hit_ratio as |ratio|}}{{ratio}} {{/each}}{{size.[1].misses}}", "%0,0 %99,5 10"),
        ("{{#if (gt keys 10)}}a{{else if (eq keys 10)}}b{{else}}c{{/if}}", "b"),
        ("{{#with large}}{{misses}} {{../keys}} {{this.capacity}}{{/with}}", "10 10 20"),
        ("{{cell \"size\" \"hit_ratio\" capacity=20}} {{label \"misses\"}} {{len size}} {{{keys}}}", "%99,5 ıska 2 10"),
        ("\\{{keys}} {{! no }}{{!-- {{no}} --}}{{{{raw}}}}{{x}}{{{{/raw}}}} a {{~keys~}} b", "{{keys}} {{x}} a10b"),
        ("a\n{{#if keys}}\nb\n{{else}}\nc\n{{/if}}\nd", "a\nb\nd"),
        ("a\n{{#if keys}}\nb{{/if}} {{#if keys}}c\n{{/if}}\nd", "a\nb c\nd"),
        ("{{keys}}. yazma, \"{{keys}}\"'den `{{plain large.hit_ratio}}`", "10\\. yazma, \"10\"'dan `0.995`"),
        ("{{listing \"grids.size\" \"params.keys\"}}", "```toml\n[grids.size]\ncapacity = [5, 20]\n\nkeys = 10\n```"),
        ("- a\n\n  {{listing \"params\"}}", "- a\n\n  ```toml\n  [params]\n  keys = 10\n  ```"),
        ("{{> says row=large}} b\n\n> {{> says row=small}}", "Iska 10'dur. b\n\n> Iska 2.000'dir."),
    ];
    let project = Project::small();
    project.write("templates/partials/says.hbs", "Iska {{row.misses}}'dir.\n");
    for (template, expected) in cases {
        project.write("templates/size.md.hbs", format!("{FRONT_MATTER}{template}\n"));
        assert_eq!(body(&project), expected);
    }
}

#[test]
fn a_table_or_a_partial_keeps_to_its_own_block() {
    let project = Project::with(EXPERIMENT, "{{table \"size\"}}\nsonra\n\n> {{> two}}\n");
    project.write("templates/partials/two.hbs", "a\n\nb\n");
    assert!(body(&project).ends_with("%99,5 |\n\nsonra\n\n> a\n>\n> b"));
}

#[test]
fn a_bad_tag_is_an_error_at_its_place_never_empty_text() {
    let cases: &[(&str, &[&str])] = &[
        ("{{small.hit_rato}}", &["size.md.hbs:5:9", "did you mean `hit_ratio`?"]),
        ("{{#if nope}}x{{/if}}", &["unknown name `nope`"]),
        ("{{#if keys}}x{{else}}{{nope}}{{/if}}", &["unknown name `nope`"]),
        ("{{table}}", &["needs an argument"]),
        ("{{table size}}", &["in quotes"]),
        ("{{table \"sise\"}}", &["did you mean `size`?"]),
        ("{{tabel \"size\"}}", &["did you mean `table`?"]),
        ("bak: {{table \"size\"}}", &["a line of its own"]),
        ("{{plural keys on=\"a\" other=\"b\"}}", &["did you mean `one`?"]),
        ("{{plural keys one=\"a\"}}", &["no `other`"]),
        ("{{small}}", &["a whole row"]),
        ("{{misses}}", &["is a column"]),
        ("{{keys * 2}}", &["no arithmetic"]),
        ("{{keys}}'i", &["'yi", "'si"]),
        ("{{keys}}'zzz", &["\\'"]),
        ("{{keys", &["not closed"]),
        ("{{#claim}}x{{/claim}}", &["{{#claim \"NAME\"}}"]),
        ("{{#claim \"room_help\"}}x{{/claim}}", &["did you mean `room_helps`?"]),
        ("w {{#claim \"room_helps\"}}x\n\ny{{/claim}}", &["at the start or end of a line"]),
        ("{{#claim \"room_helps\"}}\nx", &["never closed"]),
        ("{{#if keys}}x{{/each}}", &["`if` is open here"]),
        ("{{listing \"grids.sise\"}}", &["did you mean `grids.size`?"]),
        ("{{> a}}", &["a → b → a"]),
        ("{{#if (eq small.eviction \"lur\")}}x{{/if}}", &["size.md.hbs:5:27", "did you mean `lru`?"]),
        ("{{#if (ne keys \"10\")}}x{{/if}}", &["cannot compare"]),
    ];
    let project = Project::small();
    project.write("templates/partials/a.hbs", "{{> b}}");
    project.write("templates/partials/b.hbs", "{{> a}}");
    for (template, message) in cases {
        project.write("templates/size.md.hbs", format!("{FRONT_MATTER}{template}\n"));
        project.deney(&["build"]).exits(2).says(message).says(&[".hbs:", "help:"]);
        assert!(!project.has("output"), "{template}");
    }
}

#[test]
fn a_small_number_does_not_turn_into_zero_unnoticed() {
    let project = Project::with(&replaced(EXPERIMENT, "keys = 10", "keys = 10\ntiny = -0.00001"), "{{tiny}}\n");
    project.deney(&["build"]).succeeds().says(&["warning: `tiny` is -0.00001, but prints as zero"]);
    assert_eq!(body(&project), "0");
}

#[test]
fn a_false_claim_holds_its_lesson_back_and_no_other() {
    let project = Project::small();
    project.deney(&["build"]).succeeds();
    let before = project.output();
    project.edit("experiments/size.toml", "keys = 10", "keys = 30");
    project.write("templates/other.md.hbs", "---\ntitle: Öteki\nlanguage: tr\n---\nMetin.\n");
    project.deney(&["build"]).exits(1).says(&[
        "Iska {{small.misses}}",
        "decreasing(size.misses)",
        "size.misses = [2000, 2000]",
    ]);
    let after = project.output();
    assert!(before.iter().filter(|(file, _)| file.contains("size")).all(|(file, bytes)| after[file] == *bytes));
    assert_contains(&project.read("output/tr/README.md"), &["[Öteki](other.md)", "[Yer](size.md)"]);

    project.deney(&["build", "--draft"]).succeeds().says(&["warning: the claim"]);
    assert_contains(
        &project.read("output/tr/size.md"),
        &["yanlış iddia: room_helps", "<del>Iska 2.000'den 2.000'e iner.</del>"],
    );
    project.deney(&["check"]).exits(1);

    project.edit("templates/size.md.hbs", "{{/claim}}", "{{else}}Yer yetmez.{{/claim}}");
    project.deney(&["review", "--accept"]).succeeds();
    assert!(body(&project).ends_with("\n\nYer yetmez.\nİsabet %0,0 olur."));

    project.write("templates/size.md.hbs", FRONT_MATTER);
    project.deney(&["build"]).exits(1).says(&["the claim `room_helps` is false"]);
}

#[test]
fn a_label_reads_as_typed_everywhere() {
    let label = "Ali'nin <b>a|b</b> & &amp; *c* _d_ `e` [f](g) 命中率\\";
    let experiment = replaced(
        EXPERIMENT,
        "label = \"kapasite\"",
        &format!("label = '''{label}''', labels = {{ 5 = '''{label}''' }}"),
    );
    let project = Project::with(
        &experiment,
        &format!("{BODY}\n{{{{small.capacity}}}}\n\n| x |\n|---|\n| {{{{small.capacity}}}} |\n"),
    );
    let lesson = body(&project);
    let (mut texts, mut text) = (Vec::new(), String::new());
    for event in pulldown_cmark::Parser::new_ext(
        &lesson,
        pulldown_cmark::Options::all() - pulldown_cmark::Options::ENABLE_SMART_PUNCTUATION,
    ) {
        match event {
            pulldown_cmark::Event::Text(part) => text += &part,
            _ => texts.push(std::mem::take(&mut text)),
        }
    }
    assert_eq!(texts.iter().filter(|text| text.ends_with(label)).count(), 5, "{lesson}");
    assert!(!project.read("output/tr/size.size.svg").contains("<b>"));
}

#[test]
fn front_matter_is_carried_over_as_valid_yaml_in_its_order() {
    let project = Project::small();
    let yaml = "title: {{keys}} yol\nversion: 1.10 # kept\nlanguage: no\ndescription: \"{{#claim \\\"room_helps\\\"}}a: b{{/claim}}\"\ntags:\n  - {{keys}}\n  - x\n";
    project.write("templates/size.md.hbs", format!("---\n{yaml}---\n"));
    project.deney(&["build"]).succeeds();
    let expected = "---\ntitle: \"10 yol\"\nversion: 1.10 # kept\nlanguage: \"no\"\ndescription: \"a: b\"\ntags:\n  - \"10\"\n  - x\n---\n";
    assert!(project.read("output/no/size.md").starts_with(expected), "{}", project.read("output/no/size.md"));

    for (template, message) in [
        ("# a\n", "no front matter"),
        ("---\ntitle: a\n---\n", "language"),
        ("---\nlanguage: xx\n---\n", "size.md.hbs:2:11"),
        ("---\nlanguage: tr\ntitle: a: b\n---\n", "size.md.hbs:3:"),
    ] {
        project.write("templates/size.md.hbs", template);
        project.deney(&["build"]).exits(2).says(&[message]);
    }
}

#[test]
fn a_template_that_would_never_end_is_refused() {
    let project = Project::with(EXPERIMENT, "{{> p0}}\n");
    (0..30).for_each(|level| {
        project.write(&format!("templates/partials/p{level}.hbs"), format!("{{{{> p{0}}}}}{{{{> p{0}}}}}", level + 1))
    });
    project.write("templates/partials/p30.hbs", "");
    project.deney(&["build"]).exits(2).says(&["past the limit"]);
    for deep in ["{{#if keys}}\n".repeat(10_000), format!("{{{{not {}keys{}}}}}", "(not ".repeat(500), ")".repeat(500))]
    {
        Project::with(EXPERIMENT, &deep).deney(&["build"]).exits(2).says(&["past the limit"]);
    }
}

#[test]
fn a_choice_compares_names_and_not_labels() {
    let cases = "[grids.g]\ncases = [{ name = \"off\", label = \"kapalı\", capacity = 0 }, { name = \"on\" }]\n\
                 [values]\nworst = \"= g.max_by('misses').case\"";
    let template = "{{#if (eq worst \"off\")}}a{{/if}}{{#each g}}{{#if (ne \"on\" case)}}b{{/if}}{{/each}}\n";
    let project = Project::with(&replaced(EXPERIMENT, "[values]", cases), template);
    assert_eq!(body(&project), "ab");
    project.edit("templates/size.md.hbs", "\"off\"", "\"kapalı\"");
    project.edit("templates/size.md.hbs", "\"on\"", "\"onn\"");
    project.deney(&["build"]).exits(2).says(&["`kapalı` is a label", "write `off`", "did you mean `on`?"]);
}

#[test]
fn a_partial_with_words_is_for_one_source_language() {
    let project = Project::with(EXPERIMENT, "{{> rule}}\n");
    project.write("templates/other.md.hbs", "---\nlanguage: en\n---\n{{> rule}}\n");
    project.write("templates/partials/rule.hbs", "* * *\n");
    assert!(!project.deney(&["build"]).succeeds().stderr.contains("warning"));
    project.write("templates/partials/rule.hbs", "* * *\n\nDers bitti.\n");
    project.deney(&["build"]).succeeds().says(&["rule.hbs:3:1", "both `other` (en) and `size` (tr)"]);
}
