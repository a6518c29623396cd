use super::*;
use crate::expr::Expr;

const OUTPUT: &str = "\
çöküş: 55000. yazma | oran %92, fark -3, p99 12.5ms, hata 1e-3
policy     hits  misses
lru         120      80
lru k       130      70

warm cache

policy     hits  misses
lru         190      10
5000          1       2
50000         3       4
after a flush
lru           7       8

18763 keys restored in 1,234 steps
it's 1.234,5 or 1,2,3 on 2026-08-17
";

fn pick(call: &str) -> Result<String, Problem> {
    let expr = Expr::parse(&format!("demo.number({call})"))?;
    expr.eval(&|_: &str| Ok(Value::text(OUTPUT))).map(|value| value.to_string())
}

#[test]
fn a_number_is_found_by_its_line_and_place() {
    for (call, expected) in [
        ("'çöküş', 1", "55000"),
        ("'çöküş:', 2", "92"),
        ("'çöküş', 3", "-3"),
        ("'çöküş', 4", "12.5"),
        ("'çöküş', place=-1", "0.001"),
        ("'lru   k', 2", "70"),
        ("'lru', 1, under='çöküş'", "120"),
        ("'lru', 1, under='warm', until='after'", "190"),
        ("'lru', 1, under='after a flush'", "7"),
        ("'5000', 0", "5000"),
        ("'5000', 2", "2"),
        ("'# keys restored', 1", "18763"),
        ("'# keys', 2, thousands=','", "1234"),
        ("'it\\'s', 1, decimal=',', thousands='.'", "1234.5"),
        ("'it\\'s', 5, thousands=''", "3"),
        ("'it\\'s', -2", "8"),
    ] {
        assert_eq!(pick(call).as_deref(), Ok(expected), "{call}");
    }
}

#[test]
fn a_line_that_is_gone_or_ambiguous_is_an_error() {
    for (call, expected) in [
        ("'lru', 1", "ambiguous: it starts lines 3 and 9"),
        ("'lru', 1, under='policy'", "`policy` is ambiguous"),
        ("'lru', 1, under='warm'", "ambiguous"),
        ("'lru k', 1, under='warm'", "no line under `warm`"),
        ("'lru', 1, under='warm', until='gone'", "starts with `gone`"),
        ("'lr', 1", "no line"),
        ("'500', 1", "no line"),
        ("'lru k'", "has 2 numbers where one is needed"),
        ("'lru k', 3", "number 3 is needed"),
        ("'lru k', 0", "number 0 is needed"),
        ("'# keys', 2", "cannot read `1,234`"),
        ("'lru k', 1, decimal=';'", "`decimal` must be"),
        ("'lru k', 1, below='x'", "does not take these arguments"),
        ("'lru k', 1, place=2", "does not take these arguments"),
    ] {
        let message = pick(call).unwrap_err().message;
        assert!(message.contains(expected), "{call}: {message}");
    }
}

#[test]
fn a_picks_expression_finds_the_same_number() {
    let notation = Notation { decimal: ',', thousands: Thousands::Mark('.') };
    let wanted = Pick {
        start: "it's",
        key: None,
        place: Some(1),
        column: None,
        under: Some("# keys"),
        until: None,
        notation,
        states_marks: true,
    };
    assert_eq!(&OUTPUT[wanted.find(OUTPUT).unwrap().0], "1.234,5");
    let value = Expr::parse(&wanted.expression("demo")).unwrap().eval(&|_: &str| Ok(Value::text(OUTPUT)));
    assert_eq!(value.unwrap().to_string(), "1234.5");
}

#[test]
fn a_dash_is_a_sign_only_where_it_joins_nothing() {
    let line = "%-3 10%-20% 1-5 x=-.5 no.7 --8 p99 共12个";
    let numbers: Vec<&str> = numbers_in(line, Notation::default()).into_iter().map(|range| &line[range]).collect();
    assert_eq!(numbers, ["-3", "10", "20", "1", "5", "-.5", "7", "8", "12"]);
}

fn read(output: &str, arguments: &str) -> Result<String, Problem> {
    let expr = Expr::parse(&format!("demo.number('x'{arguments})"))?;
    expr.eval(&|_: &str| Ok(Value::text(output))).map(|value| value.to_string())
}

#[test]
fn a_sign_counts_before_a_symbol() {
    for number in ["-%5", "-$5", "−₺5", "-€ 5", "-US$5", "$-5", "–5", "-£5.0"] {
        assert_eq!(read(&format!("x {number}"), "").as_deref(), Ok("-5"), "{number}");
    }
    for line in ["x %1-%5", "x $1-$5", "x 1%-%5", "x 1–5", "x 1 - $5"] {
        assert_eq!(read(line, ", 2").as_deref(), Ok("5"), "{line}");
    }
}

#[test]
fn a_point_among_decimal_commas_must_be_explained() {
    for other in ["0,25", "-%1,5", "1.234.567"] {
        let output = format!("x 57.815\ny {other}");
        let problem = read(&output, "").unwrap_err();
        assert_eq!(problem.message, "cannot read `57.815`, in line 1 of the output, as a number");
        assert!(problem.hint.unwrap().contains("`decimal=',', thousands='.'` if it is 57815"));
        assert_eq!(read(&output, ", decimal='.'").as_deref(), Ok("57.815"));
    }
    assert_eq!(read("x 57.815\ny 1,234 0.5", "").as_deref(), Ok("57.815"));
    assert_eq!(read("x 57.815\nhost 192.168.100.200", "").as_deref(), Ok("57.815"));
    assert_eq!(read("x 0.815\ny 0,25", "").as_deref(), Ok("0.815"));
}
