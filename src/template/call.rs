//! What is inside one tag.

use std::fmt;

use handlebars::template::{BlockParam, HelperTemplate, Parameter, TemplateElement};
use handlebars::{PathSeg, Template};

use crate::diagnostic::Problem;
use crate::expr::Value;

/// A name with its arguments. A placeholder is a call with none.
#[derive(Debug, Clone)]
pub struct Call {
    pub path: Path,
    pub arguments: Vec<Argument>,
    /// Sorted by name.
    pub options: Vec<(String, Argument)>,
    /// The names after `as`.
    pub aliases: Vec<String>,
}

#[derive(Debug, Clone)]
pub enum Argument {
    Literal(Value),
    Call(Call),
}

#[derive(Debug, Clone)]
pub struct Path {
    pub typed: String,
    /// Without `this`, `../` and `@root`. A loop's `@index` keeps its `@`.
    pub names: Vec<String>,
    /// How many enclosing blocks to step out of.
    pub up: usize,
}

impl Path {
    fn simple(name: &str) -> Self {
        Self { typed: name.to_owned(), names: vec![name.to_owned()], up: 0 }
    }

    fn new(path: &handlebars::Path) -> Self {
        match path {
            handlebars::Path::Local((up, name, typed)) => {
                Self { typed: typed.clone(), names: vec![format!("@{name}")], up: *up }
            }
            handlebars::Path::Relative((segments, typed)) => {
                let names = segments
                    .iter()
                    .filter_map(|segment| if let PathSeg::Named(name) = segment { Some(name.clone()) } else { None });
                let up = if typed.starts_with("@root") { usize::MAX } else { typed.matches("../").count() };
                Self { typed: typed.clone(), names: names.collect(), up }
            }
        }
    }
}

impl Call {
    /// Parses `name argument option=value`.
    pub(super) fn parse(inside: &str) -> Result<Self, Problem> {
        match first_element(&format!("{{{{{inside}}}}}"), inside)? {
            TemplateElement::Expression(helper) | TemplateElement::HtmlExpression(helper) => Self::new(&helper),
            _ => Err(unreadable(inside)),
        }
    }

    /// Parses what follows the `#` of a block.
    pub(super) fn parse_opening(inside: &str) -> Result<Self, Problem> {
        let name = inside.split_whitespace().next().unwrap_or_default();
        match first_element(&format!("{{{{#{inside}}}}}{{{{/{name}}}}}"), inside)? {
            TemplateElement::HelperBlock(helper) => Self::new(&helper),
            _ => Err(unreadable(inside)),
        }
    }

    /// Parses what follows the `>` of a partial.
    pub(super) fn parse_partial(inside: &str) -> Result<Self, Problem> {
        let inside = inside.trim();
        let quoted = inside.strip_prefix(['"', '\'']).and_then(|rest| rest.split_once(['"', '\'']));
        let (name, rest) = quoted.or_else(|| inside.split_once(char::is_whitespace)).unwrap_or((inside, ""));
        Ok(Self { path: Path::simple(name), ..Self::parse(&format!("partial {rest}"))? })
    }

    fn new(helper: &HelperTemplate) -> Result<Self, Problem> {
        let path = match &helper.name {
            Parameter::Name(name) => Path::simple(name),
            Parameter::Path(path) => Path::new(path),
            _ => return Err(Problem::new("a tag starts with a name").hint("remove the outer parentheses")),
        };
        let mut options = helper
            .hash
            .iter()
            .map(|(name, value)| Ok((name.clone(), Argument::new(value)?)))
            .collect::<Result<Vec<_>, Problem>>()?;
        options.sort_by(|(a, _), (b, _)| a.cmp(b));
        let aliases = match &helper.block_param {
            Some(BlockParam::Single(only)) => vec![only],
            Some(BlockParam::Pair((first, second))) => vec![first, second],
            _ => Vec::new(),
        };
        Ok(Self {
            path,
            arguments: helper.params.iter().map(Argument::new).collect::<Result<_, _>>()?,
            options,
            aliases: aliases.into_iter().filter_map(Parameter::as_name).map(str::to_owned).collect(),
        })
    }

    pub fn name(&self) -> &str {
        &self.path.typed
    }

    /// Whether it writes a whole Markdown block, and so is no part of a sentence.
    pub fn makes_block(&self) -> bool {
        !self.is_placeholder() && matches!(self.name(), "table" | "chart" | "listing")
    }

    pub fn is_plural(&self) -> bool {
        !self.is_placeholder() && self.name() == "plural"
    }

    pub fn is_placeholder(&self) -> bool {
        self.arguments.is_empty() && self.options.is_empty()
    }
}

impl Argument {
    fn new(parameter: &Parameter) -> Result<Self, Problem> {
        let bare =
            |path| Ok(Self::Call(Call { path, arguments: Vec::new(), options: Vec::new(), aliases: Vec::new() }));
        match parameter {
            Parameter::Name(name) => bare(Path::simple(name)),
            Parameter::Path(path) => bare(Path::new(path)),
            Parameter::Literal(json) => {
                Value::from_json(json).map(Self::Literal).ok_or_else(|| Problem::new("`null` is not a value"))
            }
            Parameter::Subexpression(inner) => match inner.as_element() {
                TemplateElement::Expression(helper) => Call::new(helper).map(Self::Call),
                _ => Err(unreadable("")),
            },
            _ => Err(unreadable("")),
        }
    }
}

fn first_element(tag: &str, inside: &str) -> Result<TemplateElement, Problem> {
    // The parser backtracks, so its time doubles with each level of brackets.
    const MAX_NESTING: i32 = 6;
    let depths = inside.chars().scan(0, |depth, c| {
        *depth = (*depth + i32::from("([{".contains(c)) - i32::from(")]}".contains(c))).max(0);
        Some(*depth)
    });
    if depths.max().unwrap_or(0) > MAX_NESTING {
        return Err(Problem::new(format!("this tag is nested past the limit of {MAX_NESTING} brackets"))
            .hint("work the value out in the experiment's [values]"));
    }
    Template::compile(tag)
        .ok()
        .and_then(|template| template.elements.into_iter().next())
        .ok_or_else(|| unreadable(inside))
}

fn unreadable(inside: &str) -> Problem {
    let hint = if inside.contains('\u{a0}') {
        "it holds a no-break space; type a plain space"
    } else if inside.contains(['“', '”', '‘', '’', '„', '«']) {
        "use straight quotes: \"name\""
    } else if inside.contains(['+', '*', '/', '%']) || inside.contains(" - ") || inside.contains(".at(") {
        "a template does no arithmetic: name the result in the experiment's [values]"
    } else {
        "a tag looks like {{name}}, {{row.column}} or {{table \"name\"}}; write \\{{ for braces that are only text"
    };
    Problem::new("cannot read this tag").hint(hint)
}

/// One spelling for all the ways of typing it, so that a translation's tags can be compared with the source's.
impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        self.arguments.iter().try_for_each(|argument| write!(f, " {argument}"))?;
        self.options.iter().try_for_each(|(name, value)| write!(f, " {name}={value}"))?;
        if self.aliases.is_empty() { Ok(()) } else { write!(f, " as |{}|", self.aliases.join(" ")) }
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(value) => value.to_json().fmt(f),
            Self::Call(call) if call.is_placeholder() => call.fmt(f),
            Self::Call(call) => write!(f, "({call})"),
        }
    }
}
