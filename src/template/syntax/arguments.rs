//! The crate's names and arguments, as ours.

use handlebars::PathSeg;
use handlebars::template::{BlockParam, DecoratorTemplate, HelperTemplate, Parameter, TemplateElement};
use serde_json::Value as Json;

use super::view::restore;
use crate::diagnostic::Problem;
use crate::expr::Value;
use crate::template::call::{Argument, Call, Path};

pub fn call(helper: &HelperTemplate) -> Result<Call, Problem> {
    let path = path(&helper.name)
        .ok_or_else(|| Problem::new("a tag starts with a name").hint("remove the outer parentheses"))?;
    let aliases = match &helper.block_param {
        Some(BlockParam::Single(only)) => vec![only],
        Some(BlockParam::Pair((first, second))) => vec![first, second],
        _ => Vec::new(),
    };
    let aliases = aliases.into_iter().filter_map(Parameter::as_name).map(restore).collect();
    Ok(Call { aliases, ..with_arguments(path, &helper.params, &helper.hash)? })
}

pub fn partial(partial: &DecoratorTemplate) -> Result<Call, Problem> {
    let Some(name) = partial.name.as_name().map(restore) else {
        return Err(Problem::new("a partial's name is typed out, so that its words can be found for translators")
            .hint("choose between partials with {{#if …}}"));
    };
    let (name, arguments) = match &partial.params[..] {
        [Parameter::Literal(Json::String(quoted)), rest @ ..] if name.is_empty() => (restore(quoted), rest),
        all => (name.trim_matches(['\'', '[', ']']).to_owned(), all),
    };
    with_arguments(Path::of_name(name), arguments, &partial.hash)
}

pub fn definition(decorator: &DecoratorTemplate) -> Result<Call, Problem> {
    match (decorator.name.as_name(), &decorator.params[..]) {
        (Some("inline"), [Parameter::Literal(Json::String(name))]) => Ok(Call::of_path(Path::of_name(restore(name)))),
        _ => Err(unknown_decorator()),
    }
}

pub fn unknown_decorator() -> Problem {
    Problem::new("the only decorator is an inline partial").hint("write {{#*inline \"NAME\"}}…{{/inline}}")
}

fn with_arguments<'a>(
    path: Path,
    arguments: &[Parameter],
    options: impl IntoIterator<Item = (&'a String, &'a Parameter)>,
) -> Result<Call, Problem> {
    let mut call = Call::of_path(path);
    call.arguments = arguments.iter().map(argument).collect::<Result<_, _>>()?;
    let mut options = Vec::from_iter(options);
    options.sort_by_key(|(name, _)| *name);
    for (name, value) in options {
        call.options.push((restore(name), argument(value)?));
    }
    Ok(call)
}

fn argument(parameter: &Parameter) -> Result<Argument, Problem> {
    let unreadable = || Problem::new("cannot read this argument");
    match parameter {
        Parameter::Literal(Json::String(text)) => Ok(Argument::Literal(Value::text(&restore(text)))),
        Parameter::Literal(json) => {
            let restored = serde_json::from_str(&restore(&json.to_string())).map_err(|_| unreadable())?;
            Value::from_json(&restored).map(Argument::Literal).ok_or_else(|| Problem::new("`null` is not a value"))
        }
        Parameter::Subexpression(inner) => match inner.as_element() {
            TemplateElement::Expression(helper) => call(helper).map(Argument::Call),
            _ => Err(unreadable()),
        },
        _ => path(parameter).map(|path| Argument::Call(Call::of_path(path))).ok_or_else(unreadable),
    }
}

fn path(parameter: &Parameter) -> Option<Path> {
    let typed = restore(parameter.as_name()?);
    let is_step = |name: &String| !["", ".", "..", "this"].contains(&name.as_str());
    let names: Vec<String> = match parameter {
        _ if typed == "@root" => Vec::new(),
        Parameter::Path(handlebars::Path::Local((up, name, _))) => {
            return Some(Path { typed, names: vec![format!("@{name}")], up: *up, is_anchored: true });
        }
        Parameter::Path(handlebars::Path::Relative((segments, _))) => {
            let name = |segment: &PathSeg| if let PathSeg::Named(name) = segment { Some(restore(name)) } else { None };
            segments.iter().filter_map(name).filter(is_step).collect()
        }
        _ => typed.split('.').map(str::to_owned).filter(is_step).collect(),
    };
    let up =
        if typed.starts_with("@root") { usize::MAX } else { typed.split('/').filter(|step| *step == "..").count() };
    let is_anchored = ["this.", "this/", ".", "@"].iter().any(|start| typed.starts_with(start));
    Some(Path { typed, names, up, is_anchored })
}
