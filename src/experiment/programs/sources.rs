//! Params in a program's source: `demo.mjs.hbs` is rendered, and is `demo.mjs` in the copy and in a listing.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use handlebars::{Handlebars, RenderError, RenderErrorReason, handlebars_helper};
use serde_json::{Map, Value as Json};

use crate::diagnostic::{Diagnostic, Problem, Source, Span};
use crate::experiment::{Experiment, MAX_FILE_MIB};
use crate::expr::Value;
use crate::machine::simplified;

pub(super) const EXTENSION: &str = "hbs";
const BRACES: &str = "write `\\{{` where the program itself has two braces";

/// A parsed `.hbs` file.
#[derive(Debug, Clone)]
pub struct SourceTemplate {
    source: Arc<Source>,
    renderer: Handlebars<'static>,
}

/// The name of the template that gives this file.
pub(super) fn template_of(file: &Path) -> PathBuf {
    file.with_added_extension(EXTENSION)
}

impl SourceTemplate {
    /// `path` is whole, or from the experiment's folder.
    pub(super) fn read(experiment: &Experiment, path: &Path) -> Result<Self, Diagnostic> {
        let whole = simplified(&experiment.folder.join(path));
        let name = whole.strip_prefix(&experiment.neighbours.root).unwrap_or(&whole);
        let name = name.to_string_lossy().replace('\\', "/");
        let source = experiment.folder.read_text(path, &name, MAX_FILE_MIB)?;
        if experiment.folder.has_file(path.with_extension("")) {
            let problem = Problem::new(format!("{name} gives a file that is already beside it"));
            return Err(problem.hint("keep one of the two").at(&line_of(&source, None)));
        }
        let mut renderer = Handlebars::new();
        renderer.set_strict_mode(true);
        renderer.register_escape_fn(handlebars::no_escape);
        renderer.register_helper("like", Box::new(like));
        renderer.register_template_string(&name, source.text()).map_err(|error| {
            let problem = Problem::new(format!("this is not valid Handlebars: {}", error.reason()));
            problem.hint(BRACES).at(&line_of(&source, error.pos().map(|(line, _)| line)))
        })?;
        Ok(Self { source, renderer })
    }

    pub fn render(&self, params: &Map<String, Json>) -> Result<String, Diagnostic> {
        let plain: Map<String, Json> = params.iter().map(|(name, value)| (name.clone(), as_plain(value))).collect();
        self.renderer.render(self.source.name(), &plain).map_err(|error| self.fault(&error, params))
    }

    fn fault(&self, error: &RenderError, params: &Map<String, Json>) -> Diagnostic {
        let line = line_of(&self.source, error.line_no);
        match error.reason() {
            RenderErrorReason::MissingVariable(Some(name)) if params.is_empty() => {
                let hint = format!("declare it in [params], or {BRACES}");
                Problem::new(format!("unknown param `{name}`")).hint(hint).at(&line.narrow(name))
            }
            RenderErrorReason::MissingVariable(Some(name)) => {
                Problem::unknown("param", name, params.keys()).at(&line.narrow(name))
            }
            reason => Problem::new(format!("cannot fill this in: {reason}")).hint(BRACES).at(&line),
        }
    }
}

fn line_of(source: &Arc<Source>, line: Option<usize>) -> Span {
    source.span(source.line_range(line.unwrap_or(1)))
}

/// The renderer would print `2.0` and `1e-7` where `plain` prints `2` and `0.0000001`. A number that JSON can't spell
/// that way goes as text.
fn as_plain(json: &Json) -> Json {
    match (json, Value::from_json(json)) {
        (Json::Array(items), _) => items.iter().map(as_plain).collect(),
        (Json::Number(_), Some(number)) => {
            let plain = number.to_string();
            let respelt = plain.parse::<serde_json::Number>().ok().filter(|number| number.to_string() == plain);
            respelt.map_or(Json::String(plain), Json::Number)
        }
        _ => json.clone(),
    }
}

handlebars_helper!(like: |value: Json, example: str| match value {
    Json::String(plain) => spelled_like(plain, example),
    other => spelled_like(&other.to_string(), example),
});

/// A plain number in the manner of `20_000`, `0.50` or `1e6`. To most languages `2.0` and `2` are not the same thing.
fn spelled_like(plain: &str, example: &str) -> String {
    let Ok(number) = plain.parse::<f64>() else { return plain.to_owned() };
    if example.replace('_', "").parse() == Ok(number) {
        return example.to_owned();
    }
    if example.contains(['e', 'E']) {
        return format!("{number:e}");
    }
    let (whole, fraction) = plain.split_once('.').unwrap_or((plain, ""));
    let mut spelled = String::new();
    for (place, digit) in whole.char_indices() {
        let starts_group = (whole.len() - place) % 3 == 0 && spelled.ends_with(|c: char| c.is_ascii_digit());
        if starts_group && example.contains('_') {
            spelled.push('_');
        }
        spelled.push(digit);
    }
    let decimals = example.split_once('.').map_or(0, |(_, decimals)| decimals.len().max(1));
    if decimals == 0 && fraction.is_empty() { spelled } else { format!("{spelled}.{fraction:0<decimals$}") }
}
