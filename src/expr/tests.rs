use super::*;
use crate::diagnostic::Problem;

fn eval(text: &str) -> Result<Value, Problem> {
    Expr::parse(text)?.eval(&|name: &str| Err(Problem::new(format!("unknown name `{name}`"))))
}

#[test]
fn expressions_give_their_values() {
    for (text, expected) in [
        ("2_000_000 * 6 / 86_400 * 3", "416.66666666666663"),
        ("[7 // 2, -7 // 2, -7 % 3, 7.5 // 2, 2 ** 10, 2 ** -1]", "[3, -4, 2, 3, 1024, 0.5]"),
        ("round([0.5, 1.5, 2.5, -2.5])", "[1, 2, 3, -3]"),
        ("[round(0.125, 2), round(1250, decimals=-2), floor(-0.5), ceil(0.5), abs(-3)]", "[0.13, 1300, -1, 1, 3]"),
        ("range(0, 0.5, 0.1)", "[0, 0.1, 0.2, 0.3, 0.4]"),
        ("range(3) + range(5, 1, -2) + range(-0.5, 0, 0.25)", "[0, 1, 2, 5, 3, -0.5, -0.25]"),
        ("logspace(1, 1000, 4)", "[1, 10, 100, 1000]"),
        ("'u' ~ pad(42, 5) ~ ':' ~ 8 / 2 ~ [7, 14][-1]", "u00042:414"),
        ("[min([3, 1]), max(3, 1.5), sum([1, 2]), mean([1, 2]), len([1])]", "[1, 3, 3, 1.5, 1]"),
        (
            "[increasing([1, 2, 2]), decreasing([3, 2]), 1 < 2 <= 2, 3 not in [1], 5 == 'never']",
            "[false, true, true, true, false]",
        ),
        ("[about(1.1, 1), about(1.11, 1), about(1.4, 1, within=0.5)]", "[true, false, true]"),
        ("[sqrt(16), exp(0), ln(1), log2(1024), log10(1000)] + sqrt([4, 9])", "[4, 1, 0, 10, 3, 2, 3]"),
        ("round([exp(1), ln(10), stdev([2, 4, 4, 4, 5, 5, 7, 9])], 5)", "[2.71828, 2.30259, 2.13809]"),
        ("[median([3, 1, 2]), median(4, 1, 2, 3), median([7])]", "[2, 2.5, 7]"),
        ("[percentile([15, 20, 35, 40, 50], 30), percentile([2, 1], 0), percentile([2, 1], 100)]", "[20, 1, 2]"),
        (
            "[percentile(range(1, 1001), 99.9), percentile(range(1, 101), 7), percentile(range(1, 101), 7.01)]",
            "[999, 7, 8]",
        ),
        ("1 / 0 if false else 2", "2"),
    ] {
        assert_eq!(eval(text).map(|value| value.to_string()), Ok(expected.to_owned()), "{text}");
    }
}

#[test]
fn nothing_is_true_by_accident() {
    for (text, expected) in [
        ("1 / 0 > 5", "division by zero"),
        ("10.0 ** 400 > 5", "not a finite number"),
        ("2 ** 64", "too large"),
        ("'a' > 1", "cannot compare"),
        ("[1, 2] != 0", "cannot compare"),
        ("5 != '5'", "cannot compare"),
        ("5 != 'off.misses'", "cannot compare"),
        ("increasing([1])", "at least two values"),
        ("nope or true", "unknown name"),
        ("1 if true", "no `else`"),
        ("rond(1)", "unknown function"),
        ("about(1, 1, withn=2)", "does not take these arguments"),
        ("range(0, 1e12)", "limit"),
        ("sqrt(-1)", "at least 0"),
        ("ln(0)", "above 0"),
        ("exp(1000)", "not a finite number"),
        ("stdev([1])", "at least two"),
        ("median([])", "empty"),
        ("percentile([1], 101)", "from 0 to 100"),
        ("apart(1, 2)", "two cells"),
        ("[1][1]", "no item 1"),
    ] {
        let message = eval(text).unwrap_err().message;
        assert!(message.contains(expected), "{text}: {message}");
    }
}

#[test]
fn a_cycle_is_reported_from_its_start() {
    assert_eq!(dependency_order(3, |index| [vec![2], vec![], vec![1]][index].clone()), Ok(vec![1, 2, 0]));
    assert_eq!(dependency_order(3, |index| vec![[1, 2, 1][index]]), Err(vec![1, 2, 1]));
}
