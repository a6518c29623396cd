//! From a setting to a value that a model's or workload's field accepts.

use serde_json::{Map, Value as Json};

use super::Setting;
use super::bindings::Bindings;
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Span};
use crate::expr::{Formula, Scope, Value};
use crate::sim::{Declaration, Field};

/// Checks a value against a field's declaration, and points at the setting that gave it. `grouped` is a number like
/// `200.000` that it rests on.
pub(super) fn accept(
    field: &Field,
    value: &Value,
    setting: &Setting,
    grouped: Option<&Span>,
) -> Result<Json, Diagnostic> {
    if let Some(number) = grouped.filter(|_| field.takes_whole_number()) {
        return Err(thousands_point(&field.name, number));
    }
    field.accept(value).map_err(|problem| match value {
        Value::List(_) if !field.takes_list() => {
            problem.hint("a list is an axis only in a grid, as a param or a model field").at(&setting.span)
        }
        _ => problem.at(&setting.span),
    })
}

pub(super) fn thousands_point(field: &str, number: &Span) -> Diagnostic {
    let (typed, decimal) = (number.text(), number.text().trim_end_matches('0').trim_end_matches('.'));
    Problem::new(format!("`{typed}` is the decimal number {decimal}, and `{field}` is a count"))
        .hint(format!("write {} for thousands, or {decimal} if that is what you mean", typed.replace('.', "_")))
        .at(number)
}

/// Points a model's or workload's complaint at the field that it names.
pub(super) fn blame<'a>(
    problem: Problem,
    setting_of: impl Fn(&str) -> Option<&'a Setting>,
    fallback: &Span,
) -> Diagnostic {
    let span = problem.field.as_deref().and_then(setting_of).map_or(fallback, |setting| &setting.span);
    problem.at(span)
}

/// `read` gains the settings that were used.
pub(super) fn resolve_fields<'a>(
    declaration: &Declaration,
    setting_of: impl Fn(&str) -> Option<&'a Setting>,
    owner: &Span,
    bindings: &Bindings<'_>,
    read: &mut Vec<&'a Setting>,
) -> Result<Map<String, Json>, Diagnostics> {
    let (mut fields, mut diagnostics) = (Map::new(), Diagnostics::default());
    for field in &declaration.fields {
        match setting_of(&field.name) {
            Some(setting) => {
                read.push(setting);
                fields.extend(
                    diagnostics.keep(resolve_field(field, setting, bindings)).map(|json| (field.name.clone(), json)),
                );
            }
            None if field.required => {
                let problem = Problem::new(format!(
                    "`{}` needs `{}`, which is {}",
                    declaration.kind,
                    field.name,
                    field.allowed()
                ));
                diagnostics.push(problem.hint(format!("{}: {}", field.name, field.description)).at(owner));
            }
            None => {}
        }
    }
    diagnostics.or(fields)
}

fn resolve_field(field: &Field, setting: &Setting, bindings: &Bindings<'_>) -> Result<Json, Diagnostic> {
    let grouped = bindings.thousands_point(setting);
    let (Some(variables), Some(expr)) = (field.formula_variables(), setting.expression()) else {
        let value = bindings.eval(setting)?;
        if matches!(value, Value::Text(_)) {
            return field.accept(&value).map_err(|problem| bindings.locate(problem, setting));
        }
        return accept(field, &value, setting, grouped.as_ref());
    };
    if let Some(number) = grouped {
        return Err(thousands_point(&field.name, &number));
    }
    let params = expr
        .names()
        .iter()
        .filter(|name| !variables.contains(&name.as_str()))
        .map(|name| Ok((name.clone(), bindings.get(name)?)));
    let params = params.collect::<Result<_, Problem>>().map_err(|problem| problem.at(&setting.span))?;
    Ok(Formula::Expression(expr.clone(), params).into())
}
