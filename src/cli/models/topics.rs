//! What `deney models` describes, gathered from the models' own declarations.

use crate::experiment::{DATA_KEYS, PROGRAM_KIND};
use crate::expr::function_usages;
use crate::sim::{Declaration, Field, ModelKind, RowTable, workload};

/// One thing that `deney models NAME` describes.
pub(super) struct Topic<'a> {
    pub name: &'a str,
    /// `model`, `workload` or `section`.
    pub what: &'static str,
    pub description: &'a str,
    pub fields: &'a [Field],
    pub lists: Vec<List>,
}

/// Names with their meanings, such as a model's metrics.
pub(super) struct List {
    pub title: String,
    pub description: String,
    pub entries: Vec<(String, String)>,
}

impl List {
    fn new<'a>(title: &str, entries: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let entries = entries.map(|(name, meaning)| (name.to_owned(), meaning.to_owned())).collect();
        Self { title: title.to_owned(), description: String::new(), entries }
    }

    fn of_fields(title: &str, fields: &[Field]) -> Self {
        Self::new(title, fields.iter().map(|field| (&*field.name, &*field.description)))
    }

    fn of_rows(table: &RowTable) -> Self {
        let (name, axis) = (&table.name, table.axis());
        let description =
            format!("With `rows = \"{name}\"`, a grid has the further axis `{axis}`. {}", table.description);
        Self { description, ..Self::of_fields(&format!("rows \"{name}\""), &table.columns) }
    }
}

impl<'a> Topic<'a> {
    fn of(what: &'static str, declaration: &'a Declaration) -> Self {
        let Declaration { kind, description, fields, metrics } = declaration;
        let lists = (!metrics.is_empty()).then(|| List::of_fields("metrics", metrics)).into_iter().collect();
        Self { name: kind, what, description, fields, lists }
    }

    fn of_model(model: &'a ModelKind) -> Self {
        let what = if model.declaration.kind == PROGRAM_KIND { "section" } else { "model" };
        let mut topic = Self::of(what, &model.declaration);
        topic.lists.extend(model.row_tables.iter().map(List::of_rows));
        topic
    }
}

pub(super) fn topics(models: &[ModelKind]) -> Vec<Topic<'_>> {
    let mut topics: Vec<Topic<'_>> = models.iter().map(Topic::of_model).collect();
    topics.push(Topic {
        name: "data",
        what: "section",
        description: "A grid whose rows and columns are those of a file. A grid with no model at all is arithmetic: its keys are params, and its columns are derived.",
        fields: &[],
        lists: vec![List::new("keys", DATA_KEYS.iter().map(|key| (key.name, key.description)))],
    });
    topics.extend(workload::declarations().iter().map(|declaration| Topic::of("workload", declaration)));
    topics.push(Topic {
        name: "functions",
        what: "of expressions",
        description: "An expression is a string that starts with `=`.",
        fields: &[],
        lists: vec![List::new("functions", function_usages())],
    });
    topics
}

pub(super) fn described_words(field: &Field) -> impl Iterator<Item = (&str, String)> {
    field.words().into_iter().filter(|(_, description)| !description.is_empty())
}
