//! What a settings struct says about itself. Parsing, validation, `deney models`, the editor schema and the
//! reference page all read this.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value as Json;

use super::forms::{Form, Forms, description};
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
    // These are in `schema` too, but every point of a grid asks for them.
    forms: Forms,
    default: Json,
    formula_variables: Option<Vec<String>>,
    names_workloads: bool,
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

pub(super) fn fields(schema: &Json) -> Vec<Field> {
    let required =
        |name: &str| schema["required"].as_array().is_some_and(|names| names.iter().any(|required| required == name));
    let field = |(name, schema): (&String, &Json)| Field::new(name, schema, required(name));
    schema["properties"].as_object().into_iter().flatten().map(field).collect()
}

impl Field {
    pub(super) fn new(name: &str, schema: &Json, required: bool) -> Self {
        let texts = |list: &Vec<Json>| list.iter().filter_map(Json::as_str).map(str::to_owned).collect();
        Self {
            name: name.to_owned(),
            description: description(schema),
            required,
            schema: schema.clone(),
            forms: Forms::of(schema),
            default: schema["default"].clone(),
            formula_variables: schema["x-formula"].as_array().map(texts),
            names_workloads: schema["x-workloads"] == true,
        }
    }

    pub fn default(&self) -> Option<Value> {
        Value::from_json(&self.default)
    }

    /// Declared with `extend("x-literal" = true)`: a path or a command, in which a leading `=` is only text.
    pub fn is_literal(&self) -> bool {
        self.schema["x-literal"] == true
    }

    /// Declared with `extend("x-formula" = ["k", "i"])`: the variables of an expression that the workload evaluates.
    pub fn formula_variables(&self) -> Option<Vec<&str>> {
        Some(self.formula_variables.as_ref()?.iter().map(String::as_str).collect())
    }

    /// Declared with `extend("x-workloads" = true)`: a list of other workloads' names.
    pub fn names_workloads(&self) -> bool {
        self.names_workloads
    }

    /// Declared with `extend("x-yields" = true)`: a model's field over which a workload's field of that name wins.
    pub fn yields_to_workload(&self) -> bool {
        self.schema["x-yields"] == true
    }

    pub fn takes_list(&self) -> bool {
        self.forms.iter().any(|form| matches!(form, Form::List(_)))
    }

    pub fn takes_table(&self) -> bool {
        self.forms.iter().any(|form| matches!(form, Form::Named(_)))
    }

    pub fn takes_number(&self) -> bool {
        self.forms.iter().any(|form| matches!(form, Form::Number(_)))
    }

    pub fn takes_whole_number(&self) -> bool {
        self.formula_variables().is_some()
            || self.forms.iter().any(|form| matches!(form, Form::Number(bounds) if bounds.is_whole))
    }

    /// The words that it accepts, each with its description, if it has one.
    pub fn words(&self) -> Vec<(&str, String)> {
        let mut words = Vec::new();
        for form in self.forms.iter() {
            if let Form::Word { word, description } = form {
                words.push((word.as_str(), description.clone()));
            }
        }
        words
    }

    /// Its allowed values, as a phrase.
    pub fn allowed(&self) -> String {
        match self.formula_variables() {
            Some(variables) => format!("a value, or an expression over `{}`", variables.join("` and `")),
            None => self.forms.describe(),
        }
    }

    /// The value in the form that the settings struct reads, if it is allowed.
    pub fn accept(&self, value: &Value) -> Result<Json, Problem> {
        if let Some(json) = self.forms.accept(value) {
            return Ok(json);
        }
        let problem = Problem::new(format!("`{}` must be {}, not {}", self.name, self.allowed(), value.describe()));
        let words = self.words();
        let accepts = |value: Value| self.forms.accept(&value).is_some();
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
