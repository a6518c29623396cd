//! A finished lesson in one language, as data: its Markdown, and where each part of that came from.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::front_matter::Summary;
use crate::chart::Figure;
use crate::diagnostic::Span;
use crate::expr::{Row, Value};
use crate::locale::{Format, Locale};
use crate::markdown::{self, Replacement, Tree, covers};
use crate::results::Origin;

/// Every `range` in it is in bytes of `body`, and each list is in the order of its ranges' starts.
#[derive(Debug, Clone, Default)]
pub struct Document {
    /// The YAML between the `---` lines, with its last line end.
    pub front_matter: String,
    pub summary: Summary,
    /// The Markdown below the front matter.
    pub body: String,
    /// What the placeholders printed. A table's cells are in `tables`.
    pub values: Vec<PrintedValue>,
    pub guards: Vec<GuardedText>,
    pub tables: Vec<ShownTable>,
    pub charts: Vec<ShownChart>,
    /// The paragraphs, headings, list items and cells. A partial's blocks may lie within the one that includes it.
    pub blocks: Vec<ProseBlock>,
    pub outputs: Vec<ShownOutput>,
    /// The words whose form follows a number, as from `plural`.
    pub inflections: Vec<Range<usize>>,
    /// The course fills this in, since it takes the lesson's lock.
    pub held: Vec<HeldText>,
    tree: OnceLock<Tree>,
}

#[derive(Debug, Clone)]
pub struct PrintedValue {
    /// With the escapes that its place needed, and without a suffix.
    pub range: Range<usize>,
    /// Unique in the document, and the same in every language, at every setting, and after an edit to another
    /// paragraph. Only letters and digits.
    pub id: String,
    pub place: ValuePlace,
    /// As a reader sees it.
    pub text: String,
    /// Unrounded.
    pub value: Value,
    /// The tag that printed it, in a template or a catalog.
    pub span: Span,
    /// None for what the template itself worked out, such as `@index`.
    pub quantity: Option<Arc<Quantity>>,
    /// The settings that pick its row, if it is a cell of a grid.
    pub row: Arc<[RowSetting]>,
    /// The row that it was read from.
    pub read_from: Option<Row>,
    pub format: Format,
}

impl PrintedValue {
    /// Its label and its row, as in `misses (capacity 5)`.
    pub fn description(&self) -> String {
        let label = self.quantity.as_ref().map(|quantity| quantity.label.as_ref().unwrap_or(&quantity.name));
        with_row(label.map_or("", String::as_str), &self.row)
    }
}

fn with_row(label: &str, row: &[RowSetting]) -> String {
    let settings: Vec<String> = row.iter().map(ToString::to_string).collect();
    if settings.is_empty() { label.to_owned() } else { format!("{label} ({})", settings.join(", ")) }
}

/// What the Markdown around a value makes of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ValuePlace {
    /// Running text, a heading, or a link's text.
    Prose,
    /// Running text in a table.
    Cell,
    /// A code span or a code block.
    Code,
    Math,
    /// A link's or a picture's destination or title, or a picture's description.
    Link,
    /// Inside an HTML tag, comment, script or style sheet.
    Attribute,
    /// Between the tags of an HTML block, where Markdown isn't read.
    Html,
}

/// A param, a value or a column.
#[derive(Debug, Clone)]
pub struct Quantity {
    pub origin: Origin,
    pub name: String,
    /// In the document's language.
    pub label: Option<String>,
    /// The expression that gives it, without its `=`.
    pub formula: Option<String>,
    /// The column's name, for a column and for a value that is one cell.
    pub column: Option<String>,
    /// Whether it is, or is one cell of, a column that a run filled in.
    pub is_measured: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RowSetting {
    pub name: String,
    /// The axis's label in the document's language, or else its name.
    pub label: String,
    /// Its value, as a reader sees it.
    pub text: String,
}

/// Such as `capacity 5`.
impl fmt::Display for RowSetting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.label, self.text)
    }
}

/// The text that a `{{#claim}}` gave.
#[derive(Debug, Clone)]
pub struct GuardedText {
    /// Within a paragraph, or whole blocks if `is_block`.
    pub range: Range<usize>,
    /// As for a [`PrintedValue`], whichever branch was taken.
    pub id: String,
    pub claim: String,
    pub holds: bool,
    pub branch: Branch,
    /// What marks the body of a false claim, within `range`: a warning sign, and the tags that strike it out.
    pub marks: Vec<Range<usize>>,
    pub is_block: bool,
    /// The claim's expression, without its `=`.
    pub formula: String,
    pub evidence: Arc<[Evidence]>,
    pub span: Span,
}

impl GuardedText {
    /// Whether it is a sentence that the measurements contradict, and not one written for that case.
    pub fn is_false(&self) -> bool {
        !self.holds && self.branch == Branch::Body
    }
}

/// A sentence that was written for other numbers.
#[derive(Debug, Clone)]
pub struct HeldText {
    /// None where it is the lesson as a whole, or its title or description.
    pub range: Option<Range<usize>>,
    /// Of its record in the lock.
    pub id: String,
    /// What the Markdown file has in front of it.
    pub mark: String,
}

/// What an `{{output}}` gave.
#[derive(Debug, Clone)]
pub struct ShownOutput {
    pub range: Range<usize>,
    /// The program's, as the tag gives it.
    pub name: String,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Branch {
    Body,
    Else,
}

/// One thing that a claim reads.
#[derive(Debug, Clone)]
pub struct Evidence {
    /// As the formula has it, such as `small.misses`.
    pub spelling: String,
    /// Its label in the document's language, or else its name.
    pub label: String,
    pub row: Arc<[RowSetting]>,
    /// Its number or numbers, as a reader sees them.
    pub text: String,
}

impl Evidence {
    /// Its label and its row.
    pub fn description(&self) -> String {
        with_row(&self.label, &self.row)
    }
}

#[derive(Debug, Clone)]
pub struct ShownTable {
    pub range: Range<usize>,
    /// As the tag gives it.
    pub name: String,
    /// As plain text.
    pub headings: Vec<String>,
    /// How many of its first columns are settings, which name the rows.
    pub setting_columns: usize,
    /// None where the grid has no value.
    pub rows: Vec<Vec<Option<PrintedValue>>>,
}

#[derive(Debug, Clone)]
pub struct ShownChart {
    /// The Markdown image.
    pub range: Range<usize>,
    /// As the tag gives it. `Lesson::chart_file` makes its file's name from this.
    pub name: String,
    pub drawing: Arc<Drawing>,
}

#[derive(Debug)]
pub struct Drawing {
    pub figure: Figure,
    pub svg: String,
    /// The x axis, then each series.
    pub headings: Vec<String>,
    /// Its points as a reader sees them, a row for each x. A series with no point there has an empty text.
    pub rows: Vec<Vec<String>>,
}

/// One unit of translation, as it was written out.
#[derive(Debug, Clone)]
pub struct ProseBlock {
    /// Without the block's own markers, such as `## ` or `- `. It includes a "not translated" mark.
    pub range: Range<usize>,
    /// Its place in the template or the partial.
    pub span: Span,
    pub wording: Wording,
    /// The "not translated" mark of a fallback.
    pub mark: Option<Range<usize>>,
    /// The language that its words are in.
    pub language: Locale,
    /// Its entry in the catalog, if it has one.
    pub entry: Option<Span>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wording {
    /// The lesson is written in this language, or the block has no words.
    Original,
    Translated,
    /// It has no translation, so it is in another language, and marked.
    Fallback,
}

impl Document {
    /// The finished body, as links, the site and the exports read it. It is parsed when it is first asked for.
    pub fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| Tree::parse(&self.body))
    }

    /// The whole file, with a mark before each held sentence.
    pub fn markdown(&self) -> String {
        let mark = |held: &HeldText| match &held.range {
            Some(range) => Replacement { range: range.start..range.start, text: format!("{} ", held.mark) },
            None => Replacement { range: 0..0, text: format!("{}\n\n", held.mark) },
        };
        format!(
            "---\n{}---\n{}",
            self.front_matter,
            markdown::edit(&self.body, self.held.iter().map(mark).collect()).text
        )
    }

    /// Adds another document's text and annotations as a last paragraph, and says where that starts.
    pub fn append(&mut self, other: &Self) -> usize {
        let (start, mut other) = (self.body.len() + 1, other.clone());
        other.each_range(|range| *range = start + range.start..start + range.end);
        (self.body, self.tree) = (format!("{}\n{}\n", self.body, other.body), OnceLock::new());
        self.values.extend(other.values);
        self.guards.extend(other.guards);
        self.blocks.extend(other.blocks);
        self.inflections.extend(other.inflections);
        start
    }

    /// The placeholders' values, then the tables' cells.
    pub fn values_and_cells(&self) -> impl Iterator<Item = &PrintedValue> {
        self.values.iter().chain(self.tables.iter().flat_map(|table| table.rows.iter().flatten().flatten()))
    }

    /// Rewrites parts of the body, and moves the annotations along.
    ///
    /// The replacements come in any order; one that overlaps an earlier one is left out. Text inserted at the edge of
    /// an annotation stays outside it. An annotation whose edge is replaced takes in the new text.
    pub fn edit(&mut self, replacements: Vec<Replacement>) {
        if !replacements.is_empty() {
            let edited = markdown::edit(&self.body, replacements);
            self.each_range(|range| edited.shift(range));
            (self.body, self.tree) = (edited.text, OnceLock::new());
        }
    }

    /// An edit of links' destinations alone, which keeps the tree.
    pub fn relink(&mut self, replacements: Vec<Replacement>) {
        if !replacements.is_empty() {
            let mut tree = self.tree.take().unwrap_or_else(|| Tree::parse(&self.body));
            let edited = tree.relink(replacements);
            self.each_range(|range| edited.shift(range));
            (self.body, self.tree) = (edited.text, tree.into());
        }
    }

    /// No reader sees what stands in a `{% comment %}`, so nothing may be published on its behalf.
    pub(super) fn forget_comments(&mut self) {
        self.forget(&self.tree().comments.clone());
    }

    /// Drops the values, claims, tables and charts that start in these ranges, which are in order.
    pub fn forget(&mut self, ranges: &[Range<usize>]) {
        self.values.retain(|value| !covers(ranges, value.range.start));
        self.guards.retain(|guard| !covers(ranges, guard.range.start));
        self.tables.retain(|table| !covers(ranges, table.range.start));
        self.charts.retain(|chart| !covers(ranges, chart.range.start));
        self.outputs.retain(|output| !covers(ranges, output.range.start));
    }

    pub(super) fn each_range(&mut self, mut visit: impl FnMut(&mut Range<usize>)) {
        self.values.iter_mut().for_each(|value| visit(&mut value.range));
        self.charts.iter_mut().for_each(|chart| visit(&mut chart.range));
        self.outputs.iter_mut().for_each(|output| visit(&mut output.range));
        self.inflections.iter_mut().for_each(&mut visit);
        self.held.iter_mut().flat_map(|held| &mut held.range).for_each(&mut visit);
        for guard in &mut self.guards {
            visit(&mut guard.range);
            guard.marks.iter_mut().for_each(&mut visit);
        }
        for block in &mut self.blocks {
            visit(&mut block.range);
            block.mark.iter_mut().for_each(&mut visit);
        }
        for table in &mut self.tables {
            visit(&mut table.range);
            table.rows.iter_mut().flatten().flatten().for_each(|cell| visit(&mut cell.range));
        }
    }
}
