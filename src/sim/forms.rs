//! The forms that a field's value can take, read once from its JSON Schema.

use serde_json::Value as Json;

use crate::expr::{Number, Value};
use crate::text::single_spaced;

/// A value is allowed if it has any one of them.
#[derive(Debug, Clone)]
pub(super) struct Forms(Vec<Form>);

#[derive(Debug, Clone)]
pub(super) enum Form {
    Word {
        word: String,
        description: String,
    },
    Number(Bounds),
    Flag,
    Text,
    List(Forms),
    /// A table whose keys are the author's names.
    Named(Forms),
}

#[derive(Debug, Clone)]
pub(super) struct Bounds {
    pub is_whole: bool,
    least: Option<f64>,
    excludes_least: bool,
    most: Option<f64>,
}

impl Forms {
    pub fn of(schema: &Json) -> Self {
        if let Some(choices) = ["anyOf", "oneOf", "allOf"].iter().find_map(|key| schema[key].as_array()) {
            return Self(choices.iter().flat_map(|choice| Self::of(choice).0).collect());
        }
        if let Some(word) = schema["const"].as_str() {
            return Self(vec![Form::Word { word: word.to_owned(), description: description(schema) }]);
        }
        if let Some(words) = schema["enum"].as_array() {
            let form = |word: &str| Form::Word { word: word.to_owned(), description: String::new() };
            return Self(words.iter().filter_map(Json::as_str).map(form).collect());
        }
        let types = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
        let form = |name: &Json| match name.as_str()? {
            "integer" => Some(Form::Number(Bounds::of(schema, true))),
            "number" => Some(Form::Number(Bounds::of(schema, false))),
            "boolean" => Some(Form::Flag),
            "string" => Some(Form::Text),
            "array" => Some(Form::List(Self::of(&schema["items"]))),
            "object" => Some(Form::Named(Self::of(&schema["additionalProperties"]))),
            _ => None,
        };
        Self(types.iter().filter_map(form).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Form> {
        self.0.iter()
    }

    /// The value as a settings struct reads it, if it is allowed.
    pub fn accept(&self, value: &Value) -> Option<Json> {
        self.iter().find_map(|form| form.accept(value))
    }

    pub fn describe(&self) -> String {
        let mut phrases: Vec<String> = self.iter().map(Form::describe).collect();
        let last = phrases.pop().unwrap_or_default();
        if phrases.is_empty() { last } else { format!("{} or {last}", phrases.join(", ")) }
    }
}

impl Form {
    fn accept(&self, value: &Value) -> Option<Json> {
        match (self, value) {
            (Self::Word { word, .. }, Value::Text(text)) if **word == **text => Some(value.to_json()),
            (Self::Flag, Value::Bool(_)) | (Self::Text, Value::Text(_)) => Some(value.to_json()),
            (Self::Number(bounds), Value::Number(number)) => bounds.accept(*number),
            (Self::List(item), Value::List(items)) => items.iter().map(|value| item.accept(value)).collect(),
            (Self::Named(item), Value::Row(entries)) => {
                let accepted = entries.iter().map(|(name, value)| Some((name.to_owned(), item.accept(value)?)));
                accepted.collect::<Option<_>>().map(Json::Object)
            }
            _ => None,
        }
    }

    fn describe(&self) -> String {
        match self {
            Self::Word { word, .. } => format!("\"{word}\""),
            Self::Flag => "true or false".to_owned(),
            Self::Text => "text".to_owned(),
            Self::List(item) => format!("a list, each item {}", item.describe()),
            Self::Named(item) => format!("a table of names, each {}", item.describe()),
            Self::Number(bounds) => bounds.describe(),
        }
    }
}

impl Bounds {
    fn of(schema: &Json, is_whole: bool) -> Self {
        let excluded = schema["exclusiveMinimum"].as_f64();
        let most_of_type = (schema["format"] == "uint32").then_some(f64::from(u32::MAX));
        Self {
            is_whole,
            least: excluded.or(schema["minimum"].as_f64()),
            excludes_least: excluded.is_some(),
            most: schema["maximum"].as_f64().or(most_of_type),
        }
    }

    fn accept(&self, number: Number) -> Option<Json> {
        let float = number.to_f64();
        let is_inside = self.least.is_none_or(|least| float > least || (float == least && !self.excludes_least))
            && self.most.is_none_or(|most| float <= most);
        // 0.1 * 3 * 1000 is a hair over 300 in binary, and the author means 300.
        let nearly_whole = || {
            ((float - float.round()).abs() <= float.abs().min(1e6) * 1e-12 && float.abs() < 1e15)
                .then(|| float.round() as i64)
        };
        match (is_inside, self.is_whole) {
            (false, _) => None,
            (true, true) => number.whole().or_else(nearly_whole).map(Json::from),
            (true, false) => Some(Value::Number(number).to_json()),
        }
    }

    fn describe(&self) -> String {
        let noun = if self.is_whole { "a whole number" } else { "a number" };
        match (self.least, self.excludes_least, self.most) {
            (Some(least), true, Some(most)) => format!("{noun} above {least} and at most {most}"),
            (Some(least), true, None) => format!("{noun} above {least}"),
            (Some(least), false, Some(most)) => format!("{noun} from {least} to {most}"),
            (Some(least), false, None) => format!("{noun} of at least {least}"),
            (None, _, Some(most)) => format!("{noun} of at most {most}"),
            (None, _, None) => noun.to_owned(),
        }
    }
}

/// A schema's description, on one line.
pub(super) fn description(schema: &Json) -> String {
    single_spaced(schema["description"].as_str().unwrap_or_default())
}
