//! The JSON Schema of experiment files, with which editors complete and explain keys.

use serde_json::{Map, Value as Json, json};

use super::keys::{Holds, Key, SECTIONS};
use super::{PROGRAM_KIND, WORKLOAD};
use crate::sim::{Declaration, Field, ModelKind, workload};

pub fn json_schema(models: &[ModelKind]) -> Json {
    let mut schema = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": "A deney experiment" });
    let (programs, models): (Vec<_>, Vec<_>) = models.iter().partition(|model| model.declaration.kind == PROGRAM_KIND);
    let writer = Writer { models, program: programs.first().map(|program| &program.declaration) };
    let sections = writer.holds(&Holds::Keys(SECTIONS));
    for (name, value) in sections.as_object().into_iter().flatten() {
        schema[name] = value.clone();
    }
    schema
}

struct Writer<'a> {
    models: Vec<&'a ModelKind>,
    program: Option<&'a Declaration>,
}

impl Writer<'_> {
    fn holds(&self, holds: &Holds) -> Json {
        match holds {
            Holds::Text => json!({ "type": "string" }),
            Holds::TextOrList => json!({ "type": ["string", "array"], "items": { "type": "string" } }),
            Holds::Flag => json!({ "type": "boolean" }),
            Holds::Whole(least, most) => json!({ "type": "integer", "minimum": least, "maximum": most }),
            Holds::Words(words) => json!({ "enum": words }),
            Holds::Setting => json!({ "type": ["string", "number", "boolean", "array"] }),
            Holds::Keys(keys) => {
                json!({ "type": "object", "properties": self.properties(keys), "additionalProperties": false })
            }
            Holds::Named(each) => json!({ "type": "object", "additionalProperties": self.holds(each) }),
            Holds::List(each) => json!({ "type": "array", "items": self.holds(each) }),
            Holds::Either(one, other) => json!({ "anyOf": [self.holds(one), self.holds(other)] }),
            Holds::Workload => by_kind(workload::declarations().iter().map(|declaration| (declaration, false))),
            Holds::Model => by_kind(self.models.iter().map(|model| (&model.declaration, model.takes_workload))),
            Holds::Program => {
                let properties = self.program.map(field_schemas).unwrap_or_default();
                json!({ "type": "object", "properties": properties, "additionalProperties": false })
            }
            Holds::Grid(keys) => {
                let mut properties = self.properties(keys);
                // A param can take a field's name, so here a field is explained but its type is not enforced.
                for field in self.models.iter().flat_map(|model| &model.declaration.fields) {
                    let examples: Vec<&str> = field.words().into_iter().map(|(word, _)| word).collect();
                    properties
                        .entry(&field.name)
                        .or_insert(json!({ "description": field.description, "examples": examples }));
                }
                json!({ "type": "object", "properties": properties, "additionalProperties": self.holds(&Holds::Setting) })
            }
        }
    }

    fn properties(&self, keys: &[Key]) -> Map<String, Json> {
        let property = |key: &Key| {
            let mut schema = self.holds(&key.holds);
            schema["description"] = key.description.into();
            (key.name.to_owned(), schema)
        };
        keys.iter().map(property).collect()
    }
}

/// A table whose `kind` decides its other keys. Each declaration comes with whether it takes a workload.
fn by_kind<'a>(kinds: impl Iterator<Item = (&'a Declaration, bool)>) -> Json {
    let (mut choices, mut branches) = (Vec::new(), Vec::new());
    for (declaration, takes_workload) in kinds {
        let mut properties = field_schemas(declaration);
        properties.insert("kind".to_owned(), json!({ "description": declaration.description }));
        if takes_workload {
            properties.insert(
                WORKLOAD.to_owned(),
                json!({ "type": "string", "description": "The name of one of [workloads]." }),
            );
        }
        choices.push(json!({ "const": declaration.kind, "description": declaration.description }));
        branches.push(json!({
            "if": { "properties": { "kind": { "const": declaration.kind } }, "required": ["kind"] },
            "then": { "properties": properties, "additionalProperties": false },
        }));
    }
    json!({ "type": "object", "required": ["kind"], "properties": { "kind": { "oneOf": choices } }, "allOf": branches })
}

fn field_schemas(declaration: &Declaration) -> Map<String, Json> {
    declaration.fields.iter().map(|field| (field.name.clone(), field_schema(field))).collect()
}

fn field_schema(field: &Field) -> Json {
    let mut forms = vec![field.schema.clone()];
    if !field.is_literal() {
        forms.push(json!({ "type": "string", "pattern": "^=" }));
    }
    if !field.is_literal() && field.takes_list() {
        forms.push(json!({ "type": "array", "contains": { "type": "string", "pattern": "^=" } }));
    }
    let mut schema =
        json!({ "description": format!("{} Takes {}.", field.description, field.allowed()), "anyOf": forms });
    if let Some(default) = field.default() {
        schema["default"] = default.to_json();
    }
    schema
}
