//! What a settings struct says about itself. Parsing, validation, `deney models`, the editor schema and the
//! reference page all read this.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value as Json;

use crate::diagnostic::Problem;
use crate::expr::Value;

/// A kind of model or workload.
#[derive(Debug, Clone)]
pub struct Declaration {
    pub kind: &'static str,
    pub description: String,
    pub fields: Vec<Field>,
    /// Empty for a workload.
    pub metrics: Vec<Field>,
}

/// One field of a settings or metrics struct.
#[derive(Debug, Clone)]
pub struct Field {
    pub name: String,
    pub description: String,
    pub required: bool,
    pub schema: Json,
}

impl Declaration {
    pub fn new<Settings: JsonSchema, Metrics: JsonSchema>(kind: &'static str) -> Self {
        let settings = schema_of::<Settings>();
        Self {
            kind,
            description: description(&settings),
            fields: fields(&settings),
            metrics: fields(&schema_of::<Metrics>()),
        }
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }
}

pub(super) fn schema_of<T: JsonSchema>() -> Json {
    SchemaSettings::draft07()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator()
        .into_root_schema_for::<T>()
        .to_value()
}

pub(super) fn description(schema: &Json) -> String {
    schema["description"].as_str().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn fields(schema: &Json) -> Vec<Field> {
    let required =
        |name: &str| schema["required"].as_array().is_some_and(|names| names.iter().any(|required| required == name));
    let field = |(name, schema): (&String, &Json)| Field {
        name: name.clone(),
        description: description(schema),
        required: required(name),
        schema: schema.clone(),
    };
    schema["properties"].as_object().into_iter().flatten().map(field).collect()
}

/// One of the forms that a field's value can take.
enum Form<'a> {
    Word(&'a str, &'a Json),
    Number {
        whole: bool,
        bounds: &'a Json,
    },
    Flag,
    Text,
    List(&'a Json),
    /// A table whose keys are the author's names.
    Named(&'a Json),
}

fn forms(schema: &Json) -> Vec<Form<'_>> {
    if let Some(choices) = ["anyOf", "oneOf", "allOf"].iter().find_map(|key| schema[key].as_array()) {
        return choices.iter().flat_map(forms).collect();
    }
    if let Some(word) = schema["const"].as_str() {
        return vec![Form::Word(word, schema)];
    }
    if let Some(words) = schema["enum"].as_array() {
        return words.iter().filter_map(Json::as_str).map(|word| Form::Word(word, &Json::Null)).collect();
    }
    let types = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
    let form = |name: &Json| match name.as_str()? {
        "integer" => Some(Form::Number { whole: true, bounds: schema }),
        "number" => Some(Form::Number { whole: false, bounds: schema }),
        "boolean" => Some(Form::Flag),
        "string" => Some(Form::Text),
        "array" => Some(Form::List(&schema["items"])),
        "object" => Some(Form::Named(&schema["additionalProperties"])),
        _ => None,
    };
    types.iter().filter_map(form).collect()
}

/// The least value, whether it is itself left out, and the greatest.
fn limits(bounds: &Json) -> (Option<f64>, bool, Option<f64>) {
    let exclusive = bounds["exclusiveMinimum"].as_f64();
    let of_type = (bounds["format"] == "uint32").then_some(f64::from(u32::MAX));
    (exclusive.or(bounds["minimum"].as_f64()), exclusive.is_some(), bounds["maximum"].as_f64().or(of_type))
}

impl Form<'_> {
    fn accept(&self, value: &Value) -> Option<Json> {
        match (self, value) {
            (Self::Word(word, _), Value::Text(text)) if **word == **text => Some(value.to_json()),
            (Self::Flag, Value::Bool(_)) | (Self::Text, Value::Text(_)) => Some(value.to_json()),
            (Self::Number { whole, bounds }, Value::Number(number)) => {
                let (least, exclusive, most) = limits(bounds);
                let float = number.to_f64();
                let inside = least.is_none_or(|least| float > least || (float == least && !exclusive))
                    && most.is_none_or(|most| float <= most);
                // 0.1 * 3 * 1000 is a hair over 300 in binary, and the author means 300.
                let nearly_whole = || {
                    ((float - float.round()).abs() <= float.abs().min(1e6) * 1e-12 && float.abs() < 1e15)
                        .then(|| float.round() as i64)
                };
                match (inside, whole) {
                    (false, _) => None,
                    (true, true) => number.whole().or_else(nearly_whole).map(Json::from),
                    (true, false) => Some(value.to_json()),
                }
            }
            (Self::List(item), Value::List(items)) => items.iter().map(|value| accept(item, value)).collect(),
            (Self::Named(item), Value::Row(entries)) => {
                let accepted = entries.iter().map(|(name, value)| Some((name.to_owned(), accept(item, value)?)));
                accepted.collect::<Option<_>>().map(Json::Object)
            }
            _ => None,
        }
    }

    fn describe(&self) -> String {
        match self {
            Self::Word(word, _) => format!("\"{word}\""),
            Self::Flag => "true or false".to_owned(),
            Self::Text => "text".to_owned(),
            Self::List(item) => format!("a list, each item {}", allowed(item)),
            Self::Named(item) => format!("a table of names, each {}", allowed(item)),
            Self::Number { whole, bounds } => {
                let noun = if *whole { "a whole number" } else { "a number" };
                match limits(bounds) {
                    (Some(least), true, Some(most)) => format!("{noun} above {least} and at most {most}"),
                    (Some(least), true, None) => format!("{noun} above {least}"),
                    (Some(least), false, Some(most)) => format!("{noun} from {least} to {most}"),
                    (Some(least), false, None) => format!("{noun} of at least {least}"),
                    (None, _, Some(most)) => format!("{noun} of at most {most}"),
                    (None, _, None) => noun.to_owned(),
                }
            }
        }
    }
}

fn accept(schema: &Json, value: &Value) -> Option<Json> {
    forms(schema).iter().find_map(|form| form.accept(value))
}

fn allowed(schema: &Json) -> String {
    let mut phrases: Vec<String> = forms(schema).iter().map(Form::describe).collect();
    let last = phrases.pop().unwrap_or_default();
    if phrases.is_empty() { last } else { format!("{} or {last}", phrases.join(", ")) }
}

impl Field {
    pub fn default(&self) -> Option<Value> {
        Value::from_json(&self.schema["default"])
    }

    /// Declared with `extend("x-literal" = true)`: a path or a command, in which a leading `=` is only text.
    pub fn is_literal(&self) -> bool {
        self.schema["x-literal"] == true
    }

    /// Declared with `extend("x-formula" = ["k", "i"])`: the variables of an expression that the workload evaluates.
    pub fn formula_variables(&self) -> Option<Vec<&str>> {
        Some(self.schema["x-formula"].as_array()?.iter().filter_map(Json::as_str).collect())
    }

    /// Declared with `extend("x-workloads" = true)`: a list of other workloads' names.
    pub fn names_workloads(&self) -> bool {
        self.schema["x-workloads"] == true
    }

    /// Declared with `extend("x-yields" = true)`: a model's field over which a workload's field of that name wins.
    pub fn yields_to_workload(&self) -> bool {
        self.schema["x-yields"] == true
    }

    pub fn takes_list(&self) -> bool {
        forms(&self.schema).iter().any(|form| matches!(form, Form::List(_)))
    }

    pub fn takes_table(&self) -> bool {
        forms(&self.schema).iter().any(|form| matches!(form, Form::Named(_)))
    }

    pub fn takes_number(&self) -> bool {
        forms(&self.schema).iter().any(|form| matches!(form, Form::Number { .. }))
    }

    pub fn takes_whole_number(&self) -> bool {
        self.formula_variables().is_some()
            || forms(&self.schema).iter().any(|form| matches!(form, Form::Number { whole: true, .. }))
    }

    /// The words that it accepts, each with its description, if it has one.
    pub fn words(&self) -> Vec<(&str, String)> {
        forms(&self.schema)
            .iter()
            .filter_map(
                |form| if let Form::Word(word, schema) = form { Some((*word, description(schema))) } else { None },
            )
            .collect()
    }

    /// Its allowed values, as a phrase.
    pub fn allowed(&self) -> String {
        match self.formula_variables() {
            Some(variables) => format!("a value, or an expression over `{}`", variables.join("` and `")),
            None => allowed(&self.schema),
        }
    }

    /// The value in the form that the settings struct reads, if it is allowed.
    pub fn accept(&self, value: &Value) -> Result<Json, Problem> {
        if let Some(json) = accept(&self.schema, value) {
            return Ok(json);
        }
        let problem = Problem::new(format!("`{}` must be {}, not {}", self.name, self.allowed(), value.describe()));
        let words = self.words();
        let accepts = |value: Value| accept(&self.schema, &value).is_some();
        let hint = match value {
            Value::Text(text) if text.starts_with(|c: char| c.is_ascii_digit()) => {
                "write a number without quotes or a unit, or start an expression with `=`".to_owned()
            }
            Value::Text(text) if !words.is_empty() => {
                Problem::unknown("", text, words.iter().map(|(word, _)| word)).hint.unwrap_or_default()
            }
            Value::Text(_) => "an expression starts with `=`, as in \"= ttl_s * 2\"".to_owned(),
            Value::Number(number) => match number.whole() {
                Some(0) if accepts(Value::text("never")) => "write \"never\" to turn it off".to_owned(),
                Some(whole)
                    if !self.takes_whole_number()
                        && format!("0.{whole}").parse().is_ok_and(|float| Value::float(float).is_ok_and(accepts)) =>
                {
                    format!("if you typed a decimal comma, as in 0,{whole}, use a point: 0.{whole}")
                }
                None if self.takes_whole_number() => {
                    "use `round(…)` in an expression; write thousands as 1_234, since 1.234 is a decimal".to_owned()
                }
                _ => format!("{}: {}", self.name, self.description),
            },
            _ => format!("{}: {}", self.name, self.description),
        };
        Err(problem.hint(hint).field(&self.name))
    }
}
