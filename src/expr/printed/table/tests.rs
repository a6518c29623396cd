use proptest::prelude::*;

use super::*;

/// Cells between commas, and lines between slashes.
fn shown(table: &Table<'_>) -> String {
    let line = |line: &TableLine| line.cells.iter().map(|cell| table.text(cell)).collect::<Vec<_>>().join(",");
    [&table.header].into_iter().chain(&table.rows).map(line).collect::<Vec<_>>().join("/")
}

#[test]
fn tables_are_read_as_programs_print_them() {
    for (output, expected) in [
        ("size  cold misses\n----  -----------\n 100           12\n\nafter 1", "size,cold misses/100,12"),
        ("size  cold misses\n100   12\n2000  7", "size,cold misses/100,12/2000,7"),
        ("size cold misses warm misses\n 100          12           3", "size,cold misses,warm misses/100,12,3"),
        ("size cold misses warm misses\n100  12          3", "size,cold misses,warm misses/100,12,3"),
        ("size name n\n1 lru 5\n20 fifo 10", "size,name,n/1,lru,5/20,fifo,10"),
        ("size   min max\n 100    10  20\n 200   100 200", "size,min,max/100,10,20/200,100,200"),
        ("size   min max\n 200   100 200", "size,min,max/200,100,200"),
        ("size    hits  misses\nlru k              5\nfifo       7       8", "size,hits,misses/lru k,,5/fifo,7,8"),
        ("size  hits  misses\n  10     1       2\n1234567 33 4", "size,hits,misses/10,1,2/1234567,33,4"),
        ("size      time  n\nsmall  12.5 ns  3", "size,time,n/small,12.5 ns,3"),
        ("size\thits\tmisses\na b\t\t2", "size,hits,misses/a b,,2"),
        ("| size | n |\n|------|--:|\n| a b  | 1 |", "size,n/a b,1"),
        (" size | n\n------+---\n a    | 1\n(1 row)", "size,n/a,1"),
        ("┌──────┬───┐\n│ size │ n │\n├──────┼───┤\n│ a    │ 1 │\n└──────┴───┘", "size,n/a,1"),
        (
            "┌──────┬─────┐\n│ size ┆ n   │\n│ ---  ┆ --- │\n│ str  ┆ i64 │\n╞══════╪═════╡\n│ a    ┆ 1   │\n└──────┴─────┘",
            "size,n/a,1",
        ),
        ("      size  n\nname         \nfifo   200  6\nlru    100  5", ",size,n/fifo,200,6/lru,100,5"),
        ("size  n\n*******\na     1\n_______\nb     2", "size,n/a,1/b,2"),
        ("size\u{3000}次数\n先进先出\u{3000}1", "size,次数/先进先出,1"),
        ("size is what varies\npolicy  hits\nlru      120", "policy,hits/lru,120"),
        ("size\n\n     a  b  c  | all\nlru  1  2  3  |   6", ",a,b,c,all/lru,1,2,3,6"),
        ("size\n\n      hits  misses\nlru      1       2", ",hits,misses/lru,1,2"),
    ] {
        assert_eq!(shown(&Table::under(output, "size").unwrap()), expected, "{output}");
    }
}

#[test]
fn a_line_that_does_not_fit_is_named() {
    for output in
        ["size  hits  misses\n  10     1       2\ndone", "size  hits  misses\n  10     1       2\nit took 3 s in all"]
    {
        assert!(Table::under(output, "size").unwrap_err().message.starts_with("line 3 of the output doesn't fit"));
        assert!(Table::misfit(output).unwrap().message.starts_with("line 3 of the output doesn't fit"));
    }
}

#[test]
fn each_table_is_found_and_knows_its_cells() {
    let output = "crash at 55000 | every 20000\ndüzen           okunan bayt\nyalnız görüntü       652842\n\n\
                  12 keys restored\n\ncold cache\npolicy  hits\nlru      120\nfifo      99\n";
    let found = tables(output);
    let all: Vec<String> = found.iter().map(shown).collect();
    assert_eq!(all, ["düzen,okunan bayt/yalnız görüntü,652842", "policy,hits/lru,120/fifo,99"]);
    assert_eq!(found[1].cell_at(output.find("99").unwrap()), Some((1, 1)));
    assert_eq!(found[1].cell_at(output.find("12 keys").unwrap()), None);
}

#[test]
fn a_number_follows_its_column() {
    let number = |output: &str, start, under| {
        let pick = Pick { start, column: Some("cold misses"), under, ..Pick::default() };
        pick.find(output).map(|(range, _)| output[range].to_owned()).map_err(|problem| problem.to_string())
    };
    let before = "100 keys\nsize  cold misses\n 100           12\n1000            7\ndone in 3 s";
    let after = "size  hits  cold misses\n 100    88        12 ms\n\nsize  warm misses\n 100  1";
    assert_eq!([number(before, "100", None), number(after, "100", None)], [Ok("12".into()), Ok("12".into())]);
    let twice = "a\nsize  cold misses\n 100  1\n\nb\nsize  cold misses\n 100  2";
    assert_eq!(number(twice, "100", Some("b")), Ok("2".into()));
    assert!(number(twice, "100", None).unwrap_err().contains("ambiguous"));
    assert!(number("size  cold mises\n 100  1", "100", None).unwrap_err().contains("unknown column `cold misses`"));
    assert!(number("size  cold misses  n\n 100               1", "100", None).unwrap_err().contains("no number"));
    let notes: String = (100..300).rev().map(|size| format!("{size}   7 cold misses\n")).collect();
    assert_eq!(number(&format!("size  cold misses\n{notes}"), "100", None), Ok("7".into()));
    assert_eq!(number("| size | cold misses |\n| 100 | 5 |", "100", None), Ok("5".into()));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_padded_table_is_read_back(
        columns in prop::collection::vec(
            ("[a-zçğ]{2,6}( [a-z]{2,6})?", prop::collection::vec(0..99_999u32, 3), any::<[bool; 2]>(), 2..5usize),
            2..6,
        ),
    ) {
        let (mut lines, mut expected) = (vec![String::new(); 4], vec![Vec::new(); 4]);
        for (heading, numbers, is_left, gap) in &columns {
            let cells: Vec<String> = [heading.clone()].into_iter().chain(numbers.iter().map(u32::to_string)).collect();
            let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap();
            for (line, cell) in cells.into_iter().enumerate() {
                lines[line] += &if is_left[line.min(1)] { format!("{cell:<width$}") } else { format!("{cell:>width$}") };
                lines[line] += &" ".repeat(*gap);
                expected[line].push(cell);
            }
        }
        let (output, expected) = (lines.join("\n"), expected.iter().map(|line| line.join(",")).collect::<Vec<_>>());
        prop_assert_eq!(tables(&output).iter().map(shown).collect::<Vec<_>>(), [expected.join("/")]);
    }

    #[test]
    fn no_text_causes_a_panic(output in "[ab1ç |│╞\t\n-]{0,60}") {
        Table::misfit(&output);
        tables(&output);
        _ = Table::under(&output, "a");
        _ = Pick { start: "1", column: Some("a"), ..Pick::default() }.find(&output);
    }
}
