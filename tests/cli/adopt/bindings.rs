//! Params, columns, grids and numbers that the author worked out.

use super::{accepted, adopted, built, last_line, printing};
use crate::support::{assert_contains, replaced};

const SIZES: &str = r#"```sh
# sizes.sh
READS=7_300 # reads in a day
LARGE=400
RATE=0.50
reads=${READS//_/} total=0
total=$((total + 1))
echo "all 7300 of them, large cache: 400 {{as typed}}"
echo "size  cold misses"
for size in 150 $LARGE; do printf '%4d %12d\n' $size $((reads * 90 / size)); done
```

```
all 7300 of them, large cache: 400 {{as typed}}
size  cold misses
 150         4380
 400         1642
```

We replay 7,300 reads. The small cache has 4,380 cold misses and the large one 1,642, which is 63% fewer.
"#;

#[test]
fn a_constant_becomes_a_param_and_keeps_its_spelling() {
    let (project, outcome) = adopted(SIZES, "en");
    outcome.prints(&[
        "has the params reads, large, rate\n",
        "sizes.sh.hbs:7 has 7300 typed inside a text; if that is `reads`, write {{reads}} there",
        "sizes.sh.hbs:7 has 400 typed inside a text; the words there name `large`, so it follows that now",
    ]);
    project.edit("experiments/lesson.toml", "reads = 7300", "reads = 14600");
    project.edit("experiments/lesson.toml", "rate = 0.5", "rate = 2");
    project.deney(&["build", "--allow-commands"]).exits(1).says(&["is held", "“7300” is typed"]);
    assert_contains(
        &accepted(&project, "en"),
        &["READS=14_600 # reads", "RATE=2.00", "We replay 14,600 reads. The small cache has 8,760 cold misses"],
    );
}

#[test]
fn a_row_that_a_param_names_follows_it_and_a_percent_follows_both() {
    let (project, _) = adopted(SIZES, "en");
    project.edit("experiments/lesson.toml", "large = 400", "large = 600");
    assert_contains(&built(&project, "en"), &["large cache: 600", "the large one 1,095, which is 75% fewer."]);
}

#[test]
fn a_row_that_only_equals_a_param_stays_where_it_is() {
    let lesson = "```sh\n# loop.sh\nRUNS=30\necho 'size  hits'\nfor size in 30 31; do echo \"$size    $((size * 139))\"; done\n```\n\n\
        ```\nsize  hits\n30    4170\n31    4309\n```\n\nThe smaller has 4,170 hits.\n";
    let (project, _) = adopted(lesson, "en");
    project.edit("experiments/lesson.toml", "runs = 30", "runs = 31");
    assert_eq!(last_line(&built(&project, "en")), "The smaller has 4,170 hits.");
}

#[test]
fn a_new_column_changes_no_sentence_and_the_table_is_a_grid() {
    let table = "policy   reads  misses\nlru     200000    4817\nfifo    200000    5309";
    let prose = "Of 200,000 reads, LRU has 4,817 misses.";
    let (project, _) = adopted(&printing(table, prose), "en");
    let wider = "policy   ratio   reads  misses\nlru     0.1679  200000    4817\nfifo    0.1811  200000    5309";
    project.edit("experiments/lesson/show.sh", table, wider);
    assert_eq!(last_line(&built(&project, "en")), prose);

    let template = project.read("templates/lesson.md.hbs") + "\n{{cell \"show_table\" \"misses\" policy=\"fifo\"}}\n";
    project.write("templates/lesson.md.hbs", template);
    assert_eq!(last_line(&built(&project, "en")), "5,309");
}

#[test]
fn a_range_follows_the_least_and_the_greatest_of_its_column() {
    let prose = "The policies have between 4,817 and 6,203 misses.";
    let (project, _) =
        adopted(&printing("policy  misses\nlru       4817\nfifo      5309\nrandom    6203", prose), "en");
    project.edit("experiments/lesson/show.sh", "5309", "7001");
    assert_eq!(last_line(&built(&project, "en")), replaced(prose, "6,203", "7,001"));
}

#[test]
fn a_rounded_ratio_follows_in_digits_and_in_words() {
    let prose = "Bayt 717.260'tan 6.535.929'a, dokuz katına çıkar. Süre 7,83 ms iken yaklaşık 71 ms olur.";
    let output = "düzen     bayt   süre\nseyrek  717260   7.83\nsık    6535929  71.23";
    let (project, _) = adopted(&printing(output, prose), "tr");
    project.edit("experiments/lesson/show.sh", "6535929  71.23", "4303560  55.81");
    assert_eq!(
        last_line(&built(&project, "tr")),
        "Bayt 717.260'tan 4.303.560'a, altı katına çıkar. Süre 7,83 ms iken yaklaşık 56 ms olur."
    );
}

#[test]
fn of_two_good_explanations_neither_is_bound_and_the_proposal_can_be_pasted() {
    let prose = "Packed, 81,234 bytes become 47,811 bytes and 9,103 ms become 5,359 ms, which saves 41 percent.";
    let (project, outcome) =
        adopted(&printing("name    bytes    ms\nraw     81234  9103\npacked  47811  5359", prose), "en");
    let tag = outcome.stdout.split_once("perhaps ").unwrap().1.lines().next().unwrap();
    project.edit("experiments/lesson.toml", "# packed_", "packed_");
    project.edit("templates/lesson.md.hbs", "41 percent", tag);
    assert_eq!(last_line(&built(&project, "en")), prose);
}

#[test]
fn what_stays_typed_is_held_by_the_very_first_build() {
    let project = super::bare_project();
    let lesson =
        printing("name    bytes\nraw     81234\npacked  39811", "Packed, 81,234 bytes become 39,811: half as many.");
    super::adopt(&project, &lesson, "en").succeeds();
    project.edit("experiments/lesson/show.sh", "39811", "71811");
    project.deney(&["build", "--allow-commands"]).exits(1).says(&["is held", "“half” is typed"]);
}

#[test]
fn the_article_bir_is_not_listed_and_a_printed_number_comes_before_a_sum() {
    let output = "ad   tarama  yazma\nalfa      1   4810\nbeta     70   4880";
    let (project, outcome) = adopted(&printing(output, "Alfa bir tarama yapar.\n\n# Sonra\n\nGeriye 70 kalır."), "tr");
    assert!(!outcome.stdout.contains(" bir ") && !outcome.stdout.contains("perhaps"), "{}", outcome.stdout);
    outcome.prints(&["equals show.number('beta', column='tarama')"]);
    assert_contains(&project.read("templates/lesson.md.hbs"), &["Alfa bir tarama"]);
}

#[test]
fn lines_that_name_their_own_numbers_are_no_table() {
    let output = "load=50%  mean=42.7 ms  timeouts=155\nload=85%  mean=318.3 ms  timeouts=2118";
    let (project, _) = adopted(&printing(output, "The mean grows from 42.7 ms to 318.3 ms."), "en");
    project.edit("experiments/lesson/show.sh", "42.7", "39.1");
    assert_eq!(last_line(&built(&project, "en")), "The mean grows from 39.1 ms to 318.3 ms.");
    assert!(!project.read("experiments/lesson.toml").contains("[data"));
}

#[test]
fn a_number_after_about_stands_for_the_cell_that_it_rounds() {
    let output = "load   mean  worst\nhigh   7.83     71\nfull  71.23    690";
    let prose = "The mean is 7.83 steps at first, and then about 71 steps. That is about nine times as many.";
    let (project, _) = adopted(&printing(output, prose), "en");
    project.edit("experiments/lesson/show.sh", "71.23", "47.31");
    assert_eq!(last_line(&built(&project, "en")), replaced(&replaced(prose, "71", "47"), "nine", "six"));
}

#[test]
fn unlike_columns_do_not_explain_a_round_percent() {
    let output = "policy  delay  drops\nplain    58.1    412\ncareful  21.7     43";
    let prose = "The careful policy has a delay of 21.7 ms and 43 drops. It needs about 100% more memory.";
    let (project, _) = adopted(&printing(output, prose), "en");
    assert_contains(&project.read("templates/lesson.md.hbs"), &["{{careful_drops}} drops. It needs about 100% more"]);
}

#[test]
fn a_number_that_equals_a_seed_or_a_named_param_by_chance_stays_typed() {
    let lesson = "The limit is ten requests. We watch seven pools for ten minutes.\n\n\
        ```sh\n# admit.sh\nSEED=7\nLIMIT=10\necho \"admitted: $((LIMIT * 131 + SEED))\"\n```\n\n```\nadmitted: 1317\n```\n";
    let (project, _) = adopted(lesson, "en");
    assert_contains(
        &project.read("templates/lesson.md.hbs"),
        &["{{words limit}} requests. We watch seven pools for ten minutes."],
    );
}

#[test]
fn a_block_whose_title_starts_another_is_found_without_its_numbers() {
    let output = "[push]\n  half: 10.5 rounds\n  sends: 8.15\n[push-pull]\n  half: 6.5 rounds\n  sends: 3.62";
    let (project, _) = adopted(&printing(output, "Push has 8.15 sends."), "en");
    project.edit("experiments/lesson/show.sh", "10.5", "11.2");
    project.edit("experiments/lesson/show.sh", "8.15", "8.67");
    assert_eq!(last_line(&built(&project, "en")), "Push has 8.67 sends.");
}

#[test]
fn a_number_that_two_params_equal_is_bound_only_where_the_text_names_one() {
    let lesson = "Most reads go to 100 of them.\n\nThe disk takes 100.\n\n\
        ```sh\n# cost.sh\nHOT=100\nDISK=100\necho \"cost: $((HOT * 13 + DISK))\"\n```\n\n```\ncost: 1400\n```\n";
    let (project, _) = adopted(lesson, "en");
    assert_contains(&project.read("templates/lesson.md.hbs"), &["go to 100 of them.", "The disk takes {{disk}}."]);
    project.deney(&["build", "--allow-commands"]).succeeds();
    project.edit("experiments/lesson.toml", "hot = 100", "hot = 250");
    project.deney(&["build", "--allow-commands"]).exits(1).says(&["Most reads go to 100"]);
}

#[test]
fn a_percent_is_no_printed_time_and_a_possessive_may_follow_an_adverb() {
    let output = "ortalama bekleme: 13.7 dk\nhiç beklemeyen: 1040\ngeciken: 686";
    let prose =
        "Ortalama bekleme 13,7 dakika. Müşterilerin yalnızca 1.040'ı hiç beklemiyor. 686 kişi (%13,7) gecikiyor.";
    let (project, _) = adopted(&printing(output, prose), "tr");
    assert_contains(&project.read("templates/lesson.md.hbs"), &["}}'si hiç beklemiyor", "(%13,7) gecikiyor"]);
}

#[test]
fn a_short_number_that_the_program_also_has_typed_is_no_param_unless_it_is_named() {
    let lesson = "We read in steps of 64 bytes.\n\n\
        ```sh\n# tlb.sh\nENTRIES=64\necho \"reach: $((ENTRIES * 4096 / 64 + 7))\"\n```\n\n```\nreach: 4103\n```\n";
    let (project, _) = adopted(lesson, "en");
    assert_contains(&project.read("templates/lesson.md.hbs"), &["steps of 64 bytes"]);
}

#[test]
fn a_short_number_with_another_noun_is_not_the_param_that_it_equals() {
    let lesson = "A read from the disk takes 100 microseconds. Of its 1,200 blocks, 100 popular ones get the reads.\n\n\
        ```sh\n# disk.sh\nDISK_US=100\nBLOCKS=1200\necho \"total: $((DISK_US * BLOCKS))\"\n```\n\n\
        ```\ntotal: 120000\n```\n\nThe total is 120,000.\n";
    let (project, _) = adopted(lesson, "en");
    project.edit("experiments/lesson.toml", "disk_us = 100", "disk_us = 250");
    assert_contains(&accepted(&project, "en"), &["takes 250 microseconds", "100 popular ones"]);
}

#[test]
fn a_line_of_json_is_found_by_its_first_number() {
    let lesson = "```sh\n# looks.sh\nJOBS=2400\n\
        for looks in 1 2; do echo \"{\\\"looks\\\":$looks,\\\"longest\\\":$((JOBS / looks + 37))}\"; done\n```\n\n\
        ```\n{\"looks\":1,\"longest\":2437}\n{\"looks\":2,\"longest\":1237}\n```\n\nThe longest queue has 1,237 jobs.\n";
    let (project, _) = adopted(lesson, "en");
    project.edit("experiments/lesson.toml", "jobs = 2400", "jobs = 3000");
    assert_contains(&built(&project, "en"), &["has 1,537 jobs"]);
}

#[test]
fn a_round_or_made_up_number_is_not_worked_out_from_results() {
    let output = "policy  p99  backups\nrandom  544      956\nturns   344      411\nrequests: 19873";
    let prose = "The p99 falls from 544 for random to 344 for turns, and it is set by the unluckiest 200 jobs.\n\n\
        Random sends 956 backups for 19,873 requests. If your allowance is 4.8%, you are inside it.";
    let (project, _) = adopted(&printing(output, prose), "en");
    assert_contains(&project.read("templates/lesson.md.hbs"), &["unluckiest 200 jobs", "allowance is 4.8%"]);
}

#[test]
fn a_product_of_settings_and_a_size_in_bytes_are_not_what_they_happen_to_equal() {
    let lesson = "```sh\n# drive.sh\nBLOCKS=64\nPAGES=33\nKEYS=1000\n\
        echo \"erases: $((KEYS * 2 + BLOCKS + PAGES + 15))\"\n```\n\n```\nerases: 2112\n```\n\n\
        It has 64 blocks of 33 pages, or 2,112 pages in all. We store 1,000 keys. A page has 1,000 bytes.\n";
    let (project, _) = adopted(lesson, "en");
    project.edit("experiments/lesson.toml", "keys = 1000", "keys = 3000");
    assert_contains(&accepted(&project, "en"), &["2,112 pages in all", "3,000 keys", "1,000 bytes"]);
}
