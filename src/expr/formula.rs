//! An expression that a workload evaluates for each key or write.

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{Expr, Value};
use crate::diagnostic::Problem;

/// A constant, or an expression over `k` and `i` together with the params that it reads.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Json", into = "Json")]
pub enum Formula {
    Constant(Value),
    Expression(Expr, Vec<(String, Value)>),
}

impl Formula {
    /// Whether the result can depend on this variable, `k` or `i`.
    pub fn reads(&self, variable: &str) -> bool {
        matches!(self, Self::Expression(expr, _) if expr.names().iter().any(|name| name == variable))
    }

    pub fn eval(&self, k: i64, i: i64) -> Result<Value, Problem> {
        let (expr, params) = match self {
            Self::Constant(value) => return Ok(value.clone()),
            Self::Expression(expr, params) => (expr, params),
        };
        let scope = |name: &str| match params.iter().find(|(param, _)| param == name) {
            Some((_, value)) => Ok(value.clone()),
            None => Ok(Value::int(if name == "k" { k } else { i })),
        };
        expr.eval(&scope).map_err(|mut problem| {
            problem.message +=
                &if self.reads("i") { format!(" for k = {k}, i = {i}") } else { format!(" for k = {k}") };
            problem
        })
    }
}

impl From<Formula> for Json {
    fn from(formula: Formula) -> Self {
        match formula {
            Formula::Constant(value) => value.to_json(),
            Formula::Expression(expr, params) => {
                let params: serde_json::Map<_, _> =
                    params.into_iter().map(|(name, value)| (name, value.to_json())).collect();
                json!({ "expression": expr.text(), "params": params })
            }
        }
    }
}

impl TryFrom<Json> for Formula {
    type Error = Problem;

    fn try_from(json: Json) -> Result<Self, Problem> {
        let Some(text) = json["expression"].as_str() else {
            return Value::from_json(&json)
                .map(Self::Constant)
                .ok_or_else(|| Problem::new("a formula cannot be empty"));
        };
        let params = json["params"].as_object().into_iter().flatten();
        Ok(Self::Expression(
            Expr::parse(text)?,
            params.filter_map(|(name, json)| Some((name.clone(), Value::from_json(json)?))).collect(),
        ))
    }
}

impl schemars::JsonSchema for Formula {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Formula".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": ["string", "number"] })
    }
}
