use super::{TEMPLATE, TOML, built, review, texts};

/// Two results, `a` and `b`, that an edit of the params `x` and `y` sets.
fn pair(x: &str, y: &str, format: &str) -> String {
    format!(
        "[params]\nx = {x}\ny = {y}\n[values]\na = {{ value = \"= x * 1\"{format} }}\nb = {{ value = \"= y * 1\"{format} }}\n"
    )
}

/// Each sentence is a paragraph of its own, and starts with `!` if the edit must hold it.
#[track_caller]
fn assert_holds(language: &str, [before, after]: [&str; 2], opening: &str, sentences: &[&str]) {
    let body: Vec<&str> = sentences.iter().map(|sentence| sentence.trim_start_matches('!')).collect();
    let project = built(language, before, &format!("{opening}\n\n{}", body.join("\n\n")));
    project.write(TOML, after);
    let (review, template) = (review(&project, &[]), project.read(TEMPLATE));
    let line = |entry: &serde_json::Value| template.lines().nth(entry["line"].as_u64().unwrap() as usize - 1).unwrap();
    let held: Vec<&str> = review["held"].as_array().unwrap().iter().map(line).collect();
    let expected: Vec<&str> = sentences.iter().filter_map(|sentence| sentence.strip_prefix('!')).collect();
    assert_eq!(held, expected, "{review:#}");
}

#[test]
fn a_change_of_order_holds_a_sentence_in_any_language() {
    let edit = [&pair("140", "151", "") as &str, &pair("160", "151", "")];
    assert_holds(
        "tr",
        edit,
        "",
        &["!Yük {{b}}'den {{a}}'a iniyor.", "!Yük 150'den {{a}}'a iniyor.", "Yük {{a}} oldu."],
    );
    assert_holds("en", edit, "", &["!It rises from {{a}} to {{b}}.", "!LRU misses {{a}} times, and FIFO {{b}} times."]);
    assert_holds("fr", edit, "", &["!La charge passe de {{a}} à {{b}}.", "!{{a}} est bien plus petit que {{b}} ici."]);
    assert_holds("ja", edit, "", &["!負荷は{{a}}から{{b}}に増える。"]);
    let range = [&pair("0.35", "0.37", "") as &str, &pair("0.37", "0.35", "")];
    assert_holds("tr", range, "", &["!Pay {{a}} ile {{b}} arasında kalıyor."]);
    let tie = [&pair("0.06", "0.074", ", percent = true") as &str, &pair("0.068", "0.074", ", percent = true")];
    assert_holds("tr", tie, "", &["!Pay {{a}} ile {{b}} arasında."]);
}

#[test]
fn numbers_that_only_move_flow_through() {
    let sentences =
        ["It rises from {{a}} to {{b}}.", "{{b}} is more than {{a}}.", "We saw about {{a}} of them in 2019."];
    assert_holds("en", [&pair("140", "151", ""), &pair("20", "900", "")], "", &sentences);
    assert_holds(
        "en",
        [&pair("5", "10", ""), &pair("20", "10", "")],
        "",
        &["It lives {{x}} seconds, and holds {{y}} entries."],
    );
}

#[test]
fn a_sign_a_zero_and_a_hidden_unit_hold_a_sentence() {
    let sentences = ["!Le gain est {{a}}.", "!La perte est {{b}}."];
    assert_holds("fr", [&pair("4", "0", ""), &pair("-4", "3", "")], "", &sentences);
    assert_holds(
        "tr",
        [&pair("0.2", "1", ", percent = true"), &pair("0.001", "1", ", percent = true")],
        "",
        &["!{{a}} çoğalıyor."],
    );
    let bytes = ", unit = \"bytes\"";
    let sentences = ["!Es sind {{bare a}} Megabyte.", "Es sind {{a}}.", "Dazu {{bare b}} Megabyte."];
    assert_holds("de", [&pair("15e6", "2e6", bytes), &pair("2e9", "9e6", bytes)], "", &sentences);
}

#[test]
fn a_typed_number_is_held_once_it_is_no_longer_what_it_stood_for() {
    let setting = ["[params]\nttl_s = 5\nkeys = 1000\n", "[params]\nttl_s = 30\nkeys = 1000\n"];
    assert_holds(
        "en",
        setting,
        "",
        &["!It lives for five seconds.", "!Set `ttl_s = 5`.", "There are 1,000 keys.", "Seven is odd."],
    );
    assert_holds("tr", setting, "", &["!Beş saniye yaşar.", "Bir girdi yaşar."]);
    assert_holds("fr", setting, "", &["!Elle vit 5 secondes."]);
    let formula =
        ["[params]\ndays = 7\n[values]\nv = \"= 2 * days\"\n", "[params]\ndays = 7\n[values]\nv = \"= 3 * days\"\n"];
    assert_holds("tr", formula, "", &["!Süre ikiye katlanırsa {{v}} olur."]);

    let edit = [&pair("9816", "18763", "") as &str, &pair("4070", "17908", "")];
    let turkish = [
        "!{{b}} girişin {{a}}'sı, yani yarısından fazlası eksik.",
        "!{{b}} girişten {{a}} kaldı. Bu, yüzde 52 eder.",
        "!{{b}}, {{a}} sayısının 1,9 katı.",
        "!{{b}} ile {{a}} farkı 8.947.",
        "!Eksik giriş 9.816.",
        "{{b}} girişin {{a}}'sı, yani üçte ikisinden azı eksik.",
    ];
    assert_holds("tr", edit, "", &turkish);
    let english =
        ["!{{b}} is nearly twice {{a}}.", "!Of {{b}}, {{a}} are lost: one in two.", "{{b}} is over 1.5 times {{a}}."];
    assert_holds("en", edit, "", &english);
    assert_holds("de", edit, "", &["!Von {{b}} fehlen {{a}}, mehr als die Hälfte."]);
    assert_holds("en", [edit[0], &pair("9990", "18700", "")], "", &["{{a}} of {{b}} is about half."]);
}

#[test]
fn a_word_of_degree_is_held_when_the_proportions_move() {
    let sentences = ["!The load hardly changes: {{a}}, and then {{b}}.", "The load grows: {{a}}, and then {{b}}."];
    assert_holds("en", [&pair("1000", "1040", ""), &pair("1000", "3100", "")], "", &sentences);
    assert_holds("en", [&pair("1000", "1040", ""), &pair("2010", "2070", "")], "", &[&sentences[0][1..]]);
    assert_holds(
        "de",
        [&pair("1000", "1040", ""), &pair("1000", "3100", "")],
        "",
        &["!Erst {{a}}. Dann {{b}}. Das ist fast gleich."],
    );
}

#[test]
fn a_comparison_is_held_when_the_rows_of_its_table_change_order() {
    let experiment = |cost: u32| {
        format!(
            "[columns]\nprice = {{ label = \"fiyat\", value = \"= cost * 1\" }}\n[grids.g]\n\
             cases = [{{ name = \"günlük\", cost = {cost} }}, {{ name = \"görüntü\", cost = 500 }}]\n\
             [tables.g]\ncolumns = [\"case\", \"price\"]\n"
        )
    };
    let opening = "Önbellek okumayı daha hızlı yapar.\n\n{{table \"g\"}}";
    assert_holds(
        "tr",
        [&experiment(300), &experiment(900)],
        opening,
        &["!Günlük en ucuz düzendir.", "Tablo fiyatları verir."],
    );
    assert_holds("tr", [&experiment(300), &experiment(100)], opening, &["Günlük en ucuz düzendir."]);
}

#[test]
fn a_claim_takes_its_sentence_out_of_the_rules() {
    let [before, after] =
        [pair("140", "151", ""), pair("160", "151", "")].map(|toml| toml + "[claims]\nnear = \"= about(a, b)\"\n");
    let sentences = [
        "{{#claim \"near\"}}It goes from {{a}} to {{b}}.{{/claim}}",
        "!{{#claim \"near\"}}Near{{/claim}}: from {{a}} to {{b}}.",
    ];
    assert_holds("en", [&before, &after], "", &sentences);
}

#[test]
fn a_claim_that_is_added_after_an_edit_releases_no_other_sentence() {
    let body = "{{table \"g\"}}\n\nLRU has more hits than FIFO.\n\nRandom waits longest.";
    let project = built("en", &policies([900, 310], [700, 420], [500, 640]), body);
    project.write(TOML, policies([600, 310], [700, 420], [500, 640]) + "[claims]\nslow = \"= increasing(g.waits)\"\n");
    project.edit(TEMPLATE, "Random waits longest.", "{{#claim \"slow\"}}Random waits longest.{{/claim}}");
    project.deney(&["build"]).exits(1).says(&["LRU has more hits than FIFO."]);
}

#[test]
fn a_round_number_that_a_changed_setting_may_give_is_held() {
    let edit = ["0.9", "0.7"].map(|load| format!("[params]\nload = {load}\nservers = 12\nservice_ms = 18\n"));
    let sentences = ["!The load is {{load}}, which works out to 600 requests a second.", "### 2.5 Results"];
    assert_holds("en", [&edit[0], &edit[1]], "", &sentences);
}

#[test]
fn a_switch_that_nothing_reads_holds_the_whole_lesson() {
    let experiment = "[workloads.w]\nkind = \"scan\"\nreads = 100\nkeys = 10\n[model]\nkind = \"cache\"\nworkload = \"w\"\n\
        capacity = 5\neviction = \"lru\"\n[grids.g]\n[values]\nrow = \"= g.at()\"\n";
    let project =
        built("en", experiment, "{{listing \"model\"}}\n\nThe oldest entry leaves. It has {{row.reads}} reads.");
    project.edit(TOML, "\"lru\"", "\"random\"");
    project.deney(&["build"]).exits(1).says(&[
        "the lesson `a` is held",
        "eviction: lru → random",
        "experiments/a.toml:9",
    ]);
    project.edit(TOML, "eviction = \"random\"", "eviction = \"lru\"\nwrite_policy = \"invalidate\"");
    assert_eq!(texts(&review(&project, &[])["held"]), ["write_policy = invalidate"]);
    project.edit(TEMPLATE, "The oldest", "Writes {{row.write_policy}}. The oldest");
    project.deney(&["build"]).succeeds();
}

#[cfg(unix)]
#[test]
fn a_programs_constant_is_a_setting_even_where_the_program_has_it_typed_in_a_text() {
    let project = crate::support::Project::empty();
    project.write("experiments/run.sh", "CRASH=55000\necho \"crash: 55000\"\necho \"steps: $((CRASH / 2))\"\n");
    project.write(TOML, "[programs.p]\nrun = [\"sh\", \"run.sh\"]\n[values]\ncrash = \"= p.number('crash')\"\n");
    project.write(
        TEMPLATE,
        "---\nlanguage: en\n---\n{{output \"p\"}}\n\nIt crashes at {{crash}}. So 55,000 writes are done.\n",
    );
    project.deney(&["build", "--allow-commands"]).succeeds();
    project.edit("experiments/run.sh", "CRASH=55000", "CRASH=45000");
    assert_eq!(
        texts(&review(&project, &[])["held"]),
        ["crash: 55000", "It crashes at 55,000.", "So 55,000 writes are done."]
    );
}

#[test]
fn a_description_is_held_too() {
    let project = built("en\ndescription: From {{a}} up to {{b}}.", &pair("1", "2", ""), "Text.");
    project.edit(TOML, "x = 1", "x = 3");
    project.deney(&["build"]).exits(1).says(&["templates/a.md.hbs:4", "then: From 1 up to 2."]);
}

#[test]
fn a_superlative_is_held_when_its_row_is_overtaken_or_gone() {
    let experiment = |cases: &[(&str, u32)], table: &str| {
        let cases: Vec<String> =
            cases.iter().map(|(name, cost)| format!("{{ name = \"{name}\", cost = {cost} }}")).collect();
        let columns = "[columns]\ntime = { value = \"= cost * 1\" }";
        format!(
            "{columns}\n[grids.{table}]\ncases = [{}]\n[tables.{table}]\ncolumns = [\"case\", \"time\"]\n",
            cases.join(", ")
        )
    };
    let before = experiment(&[("arc", 100), ("lru", 200)], "g");
    for (cases, sentence) in [
        (&[("arc", 100), ("lru", 200), ("lfu", 50)][..], "!ARC is the fastest policy."),
        (&[("lfu", 100), ("lru", 200)], "!ARC is the fastest policy."),
        (&[("arc", 100), ("lru", 200), ("lfu", 150)], "ARC is the fastest policy."),
        (&[("arc", 100), ("lru", 200), ("lfu", 50)], "ARC is faster than LRU."),
    ] {
        assert_holds("en", [&before, &experiment(cases, "g")], "{{table \"g\"}}", &[sentence]);
    }
    let project = built("en", &before, "{{table \"g\"}}\n\nARC is the fastest policy.");
    project.write(TOML, experiment(&[("arc", 900), ("lru", 200)], "h"));
    project.edit(TEMPLATE, "\"g\"", "\"h\"");
    project.deney(&["build"]).exits(1);
}

#[test]
fn a_sentence_keeps_its_record_when_a_value_is_renamed_or_a_loop_gains_a_row() {
    let project = built("en", &pair("200", "100", ""), "It falls from {{a}} to {{b}}.");
    project.write(TOML, pair("200", "300", "").replace("\nb =", "\nc ="));
    project.edit(TEMPLATE, "{{b}}", "{{c}}");
    project.deney(&["build"]).exits(1).says(&["then: It falls from 200 to 100."]);
    project.edit(TEMPLATE, "from {{a}} to {{c}}", "from {{c}} to {{a}}");
    project.deney(&["build"]).succeeds();

    let grid = |axis: &str| {
        format!("[grids.g]\nn = {axis}\n[columns]\na = {{ value = \"= 10 * n\" }}\nb = {{ value = \"= 15 + 0\" }}\n")
    };
    assert_holds("en", [&grid("[2, 3]"), &grid("[1, 2, 3]")], "{{#each g}}\n- From {{a}} to {{b}}.\n{{/each}}", &[]);
}

#[test]
fn a_setting_is_known_in_another_unit_and_a_label_is_no_setting() {
    let edit = [
        "[params]\nttl_s = 60\nwait_ms = 500\nbytes = 1048576\nn = 5\n",
        "[params]\nttl_s = 600\nwait_ms = 900\nbytes = 9\nn = 8\n",
    ];
    assert_holds("en", edit, "", &["!It lives one minute.", "!We wait 0.5 s.", "!It holds 1 MiB.", "See section 5."]);
    let limits = ["[params]\nold = 200\nnew = 100\n", "[params]\nold = 200\nnew = 300\n"];
    assert_holds("en", limits, "", &["!The old limit is {{old}}. The new one falls to {{new}}."]);
    let project = built("en", &pair("200", "100", ""), "$$\n{{a}} > {{b}}\n$$");
    project.write(TOML, pair("200", "300", ""));
    project.deney(&["build"]).exits(1);
}

#[test]
fn a_switch_counts_by_what_runs_and_not_by_where_it_is_typed() {
    let experiment = |workload: &str, in_model: &str, in_grid: &str| {
        format!(
            "[params]\npolicy = \"fifo\"\n[workloads.{workload}]\nkind = \"scan\"\nreads = 100\nkeys = 10\n[model]\nkind = \"cache\"\n\
             workload = \"{workload}\"\ncapacity = 5\n{in_model}\n[grids.g]\nttl = [9]\n{in_grid}\n"
        )
    };
    let (plain, fifo) = (experiment("w", "", ""), experiment("w", "eviction = \"fifo\"", ""));
    for (before, after, status) in [
        (&plain, experiment("shop", "", ""), 0),
        (&plain, experiment("w", "eviction = \"lru\"", ""), 0),
        (&fifo, experiment("w", "eviction = \"= policy\"", ""), 0),
        (&fifo, experiment("w", "", "eviction = \"fifo\""), 0),
        (&fifo, plain.clone(), 1),
        (&plain, experiment("w", "", "eviction = [\"fifo\"]"), 1),
    ] {
        let project = built("en", before, "The oldest entry leaves.");
        project.write(TOML, after);
        project.deney(&["build"]).exits(status);
    }
}

/// A table of three policies, with their hits and their waits.
fn policies(lru: [u32; 2], fifo: [u32; 2], random: [u32; 2]) -> String {
    let case = |name: &str, [h, w]: [u32; 2]| format!("{{ name = \"{name}\", h = {h}, w = {w} }}");
    format!(
        "[columns]\nhits = {{ value = \"= h * 1\" }}\nwaits = {{ value = \"= w * 1\" }}\n[grids.g]\ncases = [{}, {}, {}]\n\
         [tables.g]\ncolumns = [\"case\", \"hits\", \"waits\"]\n",
        case("lru", lru),
        case("fifo", fifo),
        case("random", random)
    )
}

#[test]
fn a_sentence_is_judged_by_the_rows_and_columns_that_it_points_to() {
    let before = policies([900, 310], [700, 420], [500, 640]);
    let sentences = [
        "LRU has more hits than FIFO.",
        "!FIFO has fewer waits than random.",
        "!The last row waits longest.",
        "!FIFO waits less than 500 times.",
    ];
    let separated: Vec<String> = sentences.iter().map(|own| format!("{own}\n\nSo it goes.\n\nAnd so on.")).collect();
    let body = separated.join("\n\n");
    let paragraphs: Vec<&str> = body.split("\n\n").collect();
    assert_holds("en", [&before, &policies([900, 310], [700, 680], [500, 640])], "{{table \"g\"}}", &paragraphs);
}

#[test]
fn most_of_is_held_when_its_share_passes_a_half() {
    let edit = |now| [pair("0.53", "1", ", percent = true"), pair(now, "1", ", percent = true")];
    let [before, after] = edit("0.48");
    assert_holds("en", [&before, &after], "", &["!Most of the reads hit: {{a}}."]);
    assert_holds("tr", [&before, &after], "", &["!Okumaların çoğu, {{a}}, isabet ediyor."]);
    assert_holds("en", [&before, &edit("0.58")[1]], "", &["Most of the reads hit: {{a}}."]);
}

#[test]
fn a_slight_gap_may_close_but_not_widen_and_a_tie_may_not_break() {
    let before = pair("1000", "1040", "");
    assert_holds("en", [&before, &pair("1000", "1120", "")], "", &["!{{b}} is slightly above {{a}}."]);
    assert_holds("en", [&before, &pair("1000", "1010", "")], "", &["{{b}} is slightly above {{a}}."]);
    let drift =
        |error: &str| format!("[params]\ndrift = 40\nerror = {error}\n[values]\nlearned = \"= drift - error\"\n");
    assert_holds("en", [&drift("0"), &drift("0.4")], "", &["!It learns {{learned}}, which matches the drift."]);
}

#[cfg(unix)]
#[test]
fn two_cells_that_only_look_alike_hold_nothing() {
    let project = crate::support::Project::empty();
    project.write("experiments/run.sh", "echo 'keys  % rows'\necho '  10   0.005'\necho '1000   0.500'\n");
    let share = "share = { value = \"= p.number('1000', column='% rows') / 100\", percent = true, decimals = 1 }";
    project.write(TOML, format!("[programs.p]\nrun = [\"sh\", \"run.sh\"]\n[values]\n{share}\n"));
    project.write(TEMPLATE, "---\nlanguage: en\n---\n{{output \"p\"}}\n\nThat query returns {{share}} of the rows.\n");
    project.deney(&["build", "--allow-commands"]).succeeds();
    project.deney(&["build", "--allow-commands"]).succeeds();
}

#[test]
fn an_amount_is_read_in_each_of_its_spellings() {
    let edit = ["[params]\nstall = 0.01\nspike = 0.004\n", "[params]\nstall = 0.002\nspike = 0.001\n"];
    assert_holds("en", edit, "", &["!One call in a hundred hits a stall."]);
    assert_holds("tr", edit, "", &["!Binde 4 olasılıkla bir spike olur."]);
    let wait = [&pair("66", "5", "") as &str, &pair("44", "5", "")];
    assert_holds("en", wait, "", &["!They wait {{a}} minutes, which is over an hour."]);
    assert_holds("en", wait, "", &["!{{a}} exceeds {{b}} by more than a factor of ten."]);
}

#[test]
fn a_confidence_level_is_no_ratio_of_two_settings() {
    let edit = ["[params]\ncopies = 3\nperiod = 60\n", "[params]\ncopies = 3\nperiod = 30\n"];
    assert_holds("en", edit, "", &["The sign gives a 95% confidence interval."]);
}

#[test]
fn where_everything_grows_alike_only_typed_counts_are_held() {
    let edit = [policies([900, 310], [700, 420], [500, 640]), policies([2700, 930], [2100, 1260], [1500, 1920])];
    let sentences = [
        "Random waits about twice as often as LRU.",
        "LRU has far more hits, and a third of a loaf is not enough.",
        "!FIFO has 110 more waits than LRU.",
    ];
    assert_holds("en", [&edit[0], &edit[1]], "{{table \"g\"}}", &sentences);
}

#[test]
fn faint_doubts_hold_under_a_third_of_a_lesson_and_no_second_batch_follows() {
    let comparisons =
        (0..30).map(|turn| format!("Seen from side {}, LRU has far more hits.", char::from(b'A' + turn % 26)));
    let body = format!("{{{{table \"g\"}}}}\n\n{}", comparisons.collect::<Vec<_>>().join("\n\n"));
    let project = built("en", &policies([900, 310], [700, 420], [500, 640]), &body);
    project.write(TOML, policies([1200, 310], [700, 420], [500, 640]));
    project.deney(&["build"]).exits(1).says(&["so reread the whole lesson"]);
    let held = texts(&review(&project, &[])["held"]).len();
    assert!((5..10).contains(&held), "{held}");

    project.edit(TEMPLATE, "side A, LRU has far more", "side A, LRU has vastly more");
    project.deney(&["build"]).exits(1);
    assert_eq!(texts(&review(&project, &[])["held"]).len(), held - 1);
    project.deney(&["review", "--accept"]).succeeds();
    project.deney(&["check"]).succeeds();
}

#[test]
fn a_sentence_is_never_held_by_the_numbers_that_it_was_written_for() {
    let project =
        built("tr", &pair("0.524", "3", ", percent = true"), "En az 1 − 1/R0 kadarı, yani {{a}} bağışık olmalı.");
    project.deney(&["build"]).succeeds();
}

#[test]
fn a_time_in_words_is_a_setting_in_any_unit() {
    let edit = ["[params]\nttl_s = 1800\ndays = 14\n", "[params]\nttl_s = 600\ndays = 21\n"];
    assert_holds("en", edit, "", &["!It lives half an hour.", "!We run for two weeks.", "Both halves stay."]);
    assert_holds("tr", edit, "", &["!Yarım saat yaşar.", "Gece yarısı silinir."]);
}

#[test]
fn the_paragraph_right_under_a_table_is_about_it_though_it_names_nothing() {
    let edit = [policies([900, 310], [700, 420], [500, 640]), policies([710, 415], [700, 420], [690, 425])];
    let sentences = ["!The gap is huge.", "So it goes.", "And so on.", "Memory is very cheap."];
    assert_holds("en", [&edit[0], &edit[1]], "{{table \"g\"}}", &sentences);
}

#[test]
fn a_bound_that_is_a_setting_is_held_whichever_way_that_moves() {
    let edit = ["[params]\nbuffer_s = 30\ndelay = 0.08\n", "[params]\nbuffer_s = 60\ndelay = 0.15\n"];
    assert_holds("en", edit, "", &["!It never holds more than 30 seconds.", "!A reply takes 80 milliseconds."]);
}
