//! The helpers that exist, and how each is written.

use std::ops::RangeInclusive;

use crate::diagnostic::Problem;
use crate::template::Call;

const FORMS: Options = Options::Only(&["zero", "one", "two", "few", "many", "other"]);
const NONE: Options = Options::Only(&[]);

struct Helper {
    name: &'static str,
    usage: &'static str,
    arguments: RangeInclusive<usize>,
    options: Options,
}

enum Options {
    Only(&'static [&'static str]),
    Any,
}

const fn helper(name: &'static str, usage: &'static str, arguments: RangeInclusive<usize>, options: Options) -> Helper {
    Helper { name, usage, arguments, options }
}

const HELPERS: &[Helper] = &[
    helper("table", "{{table \"NAME\"}}", 1..=1, Options::Only(&["style"])),
    helper("chart", "{{chart \"NAME\"}}", 1..=1, NONE),
    helper("listing", "{{listing \"grids.NAME\"}}", 1..=usize::MAX, Options::Only(&["lang"])),
    helper("output", "{{output \"PROGRAM\"}}", 1..=1, Options::Only(&["lang"])),
    helper("plural", "{{plural n one=\"read\" other=\"reads\"}}", 1..=1, FORMS),
    helper("ordinal", "{{ordinal n one=\"st\" two=\"nd\" few=\"rd\" other=\"th\"}}", 1..=1, FORMS),
    helper("count", "{{count n one=\"# entry\" other=\"# entries\"}}", 1..=1, FORMS),
    helper("words", "{{words number}}", 1..=1, Options::Only(&["capital"])),
    helper("bare", "{{bare number}}", 1..=1, NONE),
    helper("plain", "{{plain number}}", 1..=1, NONE),
    helper("label", "{{label \"COLUMN\"}}", 1..=1, NONE),
    helper("cell", "{{cell \"GRID\" \"COLUMN\" axis=value}}", 2..=2, Options::Any),
    helper("claim", "{{#claim \"NAME\"}}…{{/claim}}", 1..=1, NONE),
    helper("if", "{{#if value}}…{{/if}}", 1..=1, NONE),
    helper("unless", "{{#unless value}}…{{/unless}}", 1..=1, NONE),
    helper("each", "{{#each grid}}…{{/each}}", 1..=1, NONE),
    helper("with", "{{#with row}}…{{/with}}", 1..=1, NONE),
    helper("lookup", "{{lookup row \"COLUMN\"}}", 2..=2, NONE),
    helper("len", "{{len list}}", 1..=1, NONE),
    helper("not", "(not a)", 1..=1, NONE),
    helper("and", "(and a b)", 2..=usize::MAX, NONE),
    helper("or", "(or a b)", 2..=usize::MAX, NONE),
    helper("eq", "(eq a b)", 2..=2, NONE),
    helper("ne", "(ne a b)", 2..=2, NONE),
    helper("gt", "(gt a b)", 2..=2, NONE),
    helper("gte", "(gte a b)", 2..=2, NONE),
    helper("lt", "(lt a b)", 2..=2, NONE),
    helper("lte", "(lte a b)", 2..=2, NONE),
];

/// How the helper with this name is written, if there is one.
pub fn of(name: &str) -> Option<&'static str> {
    HELPERS.iter().find(|helper| helper.name == name).map(|helper| helper.usage)
}

/// Checks that the helper exists, and is given what it takes.
pub fn check(call: &Call) -> Result<(), Problem> {
    let name = call.name();
    let Some(helper) = HELPERS.iter().find(|helper| helper.name == name) else {
        return Err(Problem::unknown("helper", name, HELPERS.iter().map(|helper| helper.name)).field(name));
    };
    if let Options::Only(known) = helper.options
        && let Some((option, _)) = call.options.iter().find(|(option, _)| !known.contains(&option.as_str()))
    {
        let problem = Problem::unknown(&format!("`{name}` option"), option, known).field(option);
        return Err(if known.is_empty() { problem.hint(format!("it takes none: {}", helper.usage)) } else { problem });
    }
    if helper.arguments.contains(&call.arguments.len()) { Ok(()) } else { Err(misused(call)) }
}

pub fn misused(call: &Call) -> Problem {
    Problem::new(format!("`{}` is not written this way", call.name()))
        .hint(format!("write {}", of(call.name()).unwrap_or_default()))
        .field(call.name())
}
