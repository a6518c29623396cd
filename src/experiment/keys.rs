//! The fixed keys of an experiment file, declared once for the reader and the editor schema.

use crate::locale::Unit;

pub struct Key {
    pub name: &'static str,
    pub holds: Holds,
    pub description: &'static str,
}

pub enum Holds {
    Text,
    TextOrList,
    Flag,
    /// A whole number from the first to the second.
    Whole(u32, u32),
    Words(&'static [&'static str]),
    /// A value or an expression.
    Setting,
    /// A table with these keys.
    Keys(&'static [Key]),
    /// A table whose keys are the author's names.
    Named(&'static Holds),
    List(&'static Holds),
    Either(&'static Holds, &'static Holds),
    Workload,
    Model,
    Program,
    /// These keys, and any param or model field.
    Grid(&'static [Key]),
}

const fn key(name: &'static str, holds: Holds, description: &'static str) -> Key {
    Key { name, holds, description }
}

pub const MAX_DECIMALS: u8 = 15;

const SETTINGS: Holds = Holds::Named(&Holds::Setting);
const DECIMALS: Key = key("decimals", Holds::Whole(0, MAX_DECIMALS as u32), "How many decimals to show.");
const PERCENT: Key =
    key("percent", Holds::Flag, "Show it times 100 with a percent sign, and no decimals unless `decimals` says so.");
const GROUP: Key =
    key("group", Holds::Flag, "Set to false to leave out thousands separators, as for a year or a seed.");
const DIGITS: Key =
    key("digits", Holds::Whole(1, MAX_DECIMALS as u32), "How many significant digits to show, in place of `decimals`.");
const UNIT: Key = key(
    "unit",
    Holds::Words(&Unit::NAMES),
    "What it counts. Bytes are shown in the largest multiple that fits, as in 1.5 TB or 1.4 TiB.",
);
const GRID: Key = key("grid", Holds::Text, "The grid to show; by default the one with the same name.");
const WHERE: Key = key("where", SETTINGS, "Keep only rows with these values. A list means any of its values.");
const OVER: Key = key("over", Holds::Text, "An axis to fold into one number: its mean, or what `reduce` says.");
const REDUCE: Key = key("reduce", Holds::Words(&["mean", "min", "max", "sum"]), "How the `over` axis is folded.");

pub const SECTIONS: &[Key] = &[
    key("use", Holds::Named(&Holds::Text), "Other experiments, whose params and values are then ALIAS.name."),
    key("params", SETTINGS, "Named values and expressions, in any order."),
    key("workloads", Holds::Named(&Holds::Workload), "Named streams of reads and writes."),
    key("model", Holds::Model, "What is simulated, and the settings that every grid starts from."),
    key("models", Holds::Named(&Holds::Model), "Further models. A grid picks one with `model = \"NAME\"`."),
    key("data", Holds::Named(&Holds::Keys(DATA)), "Grids whose rows are read from a file."),
    key("programs", Holds::Named(&Holds::Program), "Programs whose output a lesson shows and expressions read."),
    key(
        "columns",
        Holds::Named(&Holds::Keys(COLUMN)),
        "Labels and formats of the names in a row, and derived columns.",
    ),
    key(
        "grids",
        Holds::Named(&Holds::Grid(GRID_RESERVED)),
        "Points to run. Each key is a param or model field; a list is an axis.",
    ),
    key("tables", Holds::Named(&Holds::Keys(TABLE)), "Tables for {{table \"NAME\"}}."),
    key("charts", Holds::Named(&Holds::Keys(CHART)), "Charts for {{chart \"NAME\"}}."),
    key(
        "values",
        Holds::Named(&Holds::Either(&Holds::Setting, &Holds::Keys(VALUE))),
        "Named numbers and rows for the prose.",
    ),
    key("claims", Holds::Named(&Holds::Text), "Expressions that must be true for the prose to be true."),
    key("explore", SETTINGS, "Params that a reader of the site can move, each with a list of choices."),
];

pub const DATA: &[Key] = &[
    key("path", Holds::Text, "A .csv, .tsv, .json or .jsonl file, from the experiment's folder."),
    key("program", Holds::Text, "In place of `path`: one of `[programs]`, which prints a table, CSV or JSON."),
    key("under", Holds::Text, "The first words of that table's header line, or of a title above it."),
    key(
        "list",
        Holds::Text,
        "The list of rows in a JSON object that has several, as in \"results\" or \"run.results\".",
    ),
    key("keys", Holds::TextOrList, "The columns that are axes. Rows with equal keys are replicates."),
    key("over", Holds::TextOrList, "Columns that look like axes, and whose rows are to be averaged all the same."),
    key("totals", Holds::Flag, "Whether the last row holds totals, and so is left out."),
    key("delimiter", Holds::Text, "What stands between cells; by default a comma, or a tab in a .tsv file."),
    key("decimal", Holds::Words(&[".", ","]), "The decimal mark; by default a point."),
    key("thousands", Holds::Words(&[",", ".", " ", "'", "_"]), "The mark between groups of digits; by default none."),
    key("header_line", Holds::Whole(1, u32::MAX), "The line that names the columns, where a title stands above it."),
    key("missing", Holds::TextOrList, "What a cell holds where nothing was measured, such as \"\" or \"NA\"."),
    key("text", Holds::TextOrList, "Columns that are text even where they look like numbers."),
    key("rename", Holds::Named(&Holds::Text), "New names for columns, by their headings in the file."),
];

pub const COLUMN: &[Key] = &[
    key("label", Holds::Text, "Its heading in tables and charts."),
    key("labels", Holds::Named(&Holds::Text), "Words to show in place of its values."),
    key("value", Holds::Setting, "An expression over the row, which makes this a derived column."),
    DECIMALS,
    DIGITS,
    UNIT,
    PERCENT,
    GROUP,
];

pub const VALUE: &[Key] = &[
    key("value", Holds::Setting, "An expression over params, grids and other values."),
    key("label", Holds::Text, "What the site calls it, where a reader asks about the number."),
    DECIMALS,
    DIGITS,
    UNIT,
    PERCENT,
    GROUP,
];

pub const GRID_RESERVED: &[Key] = &[
    key("model", Holds::Setting, "The name of one of [models], to run in place of [model]."),
    key("rows", Holds::Setting, "The name of a table of the model's, whose rows replace each point's one row."),
    key("cases", Holds::List(&Holds::Grid(CASE)), "An axis of named settings that move together."),
    key("exclude", Holds::List(&SETTINGS), "Leave out the points that match any of these."),
    key("replicates", Holds::Setting, "Run each point with this many seeds, and report means with 95% intervals."),
];

pub const CASE: &[Key] = &[
    key("name", Holds::Text, "What expressions call this case."),
    key("label", Holds::Text, "What lessons call this case."),
];

pub const TABLE: &[Key] = &[
    GRID,
    WHERE,
    OVER,
    key(
        "columns",
        Holds::List(&Holds::Either(&Holds::Text, &Holds::Keys(TABLE_COLUMN))),
        "The columns to show, in order.",
    ),
];

pub const TABLE_COLUMN: &[Key] = &[
    key("column", Holds::Text, "A name in the grid's rows."),
    key("label", Holds::Text, "Its heading in this table."),
    key("where", SETTINGS, "Pins axes for this column alone."),
    key("across", Holds::Text, "An axis to spread: one column for each of its values."),
    key("ci", Holds::Flag, "Show the 95% interval of the replicates after a ± sign."),
    REDUCE,
];

pub const CHART: &[Key] = &[
    GRID,
    WHERE,
    OVER,
    REDUCE,
    key("kind", Holds::Words(&["line", "bar"]), "By default a line where `x` holds only numbers, and else bars."),
    key("x", Holds::Text, "The column along the bottom."),
    key("y", Holds::TextOrList, "The measured column, or several, each of which is a series."),
    key("series", Holds::Text, "An axis with one line or colour for each of its values."),
    key("title", Holds::Text, "Shown above the chart."),
    key("alt", Holds::Text, "Said in place of the chart; by default the title, or the axes' labels."),
    key("x_label", Holds::Text, "By default the column's label."),
    key("y_label", Holds::Text, "By default the column's label."),
    key("log_x", Holds::Flag, "A logarithmic x axis."),
    key("log_y", Holds::Flag, "A logarithmic y axis."),
];
