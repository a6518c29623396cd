//! Parsing: minijinja's borrowed syntax tree, narrowed to the part of Jinja that experiments use.

use std::sync::Arc;

use minijinja::machinery::{ast, parse_expr};
use minijinja::value::ValueKind;

use super::operators::Operator;
use super::{Value, methods};
use crate::diagnostic::Problem;
use crate::maps::IndexSet;

const MAX_CHARS: usize = 2000;

/// A parsed expression, without its leading `=`.
#[derive(Debug, Clone)]
pub struct Expr {
    text: Arc<str>,
    pub(super) root: Arc<Node>,
    names: Arc<[String]>,
    condition_names: Arc<[String]>,
}

#[derive(Debug, Clone)]
pub(super) enum Node {
    Constant(Value),
    Name(String),
    List(Vec<Node>),
    Not(Box<Node>),
    And(Box<[Node; 2]>),
    Or(Box<[Node; 2]>),
    Binary(Operator, Box<[Node; 2]>),
    /// `a < b <= c`.
    Chain(Box<Node>, Vec<(Operator, Node)>),
    /// The test, then the two results.
    Conditional(Box<[Node; 3]>),
    Field(Box<Node>, String),
    Item(Box<[Node; 2]>),
    Call(Box<Call>),
}

#[derive(Debug, Clone)]
pub(super) struct Call {
    pub receiver: Option<Node>,
    pub name: String,
    pub positional: Vec<Node>,
    pub named: Vec<(String, Node)>,
    /// Of `where` or `at`. It is evaluated for each row, so it isn't among the call's children.
    pub condition: Option<Condition>,
}

#[derive(Debug, Clone)]
pub(super) struct Condition {
    pub test: Node,
    /// The call's arguments as they were typed, with their brackets.
    pub text: String,
}

impl Expr {
    pub fn parse(text: &str) -> Result<Self, Problem> {
        if text.chars().nth(MAX_CHARS).is_some() {
            return Err(Problem::new("this expression is longer than the limit of 2,000 characters")
                .hint("name its parts as params or values"));
        }
        let tree = parse_expr(text).map_err(|error| syntax_problem(text, &error))?;
        let mut converter = Converter { text, ..Converter::default() };
        let root = converter.convert(&tree)?;
        let Converter { names, outside_conditions, .. } = converter;
        Ok(Self {
            text: text.trim().into(),
            root: Arc::new(root),
            condition_names: names.difference(&outside_conditions).cloned().collect(),
            names: names.into_iter().collect(),
        })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The names that it reads, each once, in order of appearance. Functions are not among them.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Those of its names that only a `where`'s condition reads. Each is the row's cell, if the grid has that column.
    pub fn condition_names(&self) -> &[String] {
        &self.condition_names
    }

    /// Every part of the expression, outer parts first.
    pub(super) fn nodes(&self) -> Vec<&Node> {
        self.root.with_descendants()
    }

    /// The texts written in it.
    pub fn texts(&self) -> Vec<&str> {
        let constants = self
            .nodes()
            .into_iter()
            .filter_map(|node| if let Node::Constant(value) = node { Some(value) } else { None });
        constants
            .flat_map(Value::choices)
            .filter_map(|value| if let Value::Text(text) = value { Some(&**text) } else { None })
            .collect()
    }

    /// The names that it reads after a dot.
    pub fn fields(&self) -> Vec<&str> {
        let nodes = self.nodes().into_iter();
        nodes.filter_map(|node| if let Node::Field(_, name) = node { Some(name.as_str()) } else { None }).collect()
    }

    /// The columns that it reads from rows and grids, and the axes that it picks rows by.
    pub fn columns(&self) -> Vec<&str> {
        let mut columns: Vec<&str> = self.condition_names.iter().map(String::as_str).collect();
        for node in self.nodes() {
            match node {
                Node::Field(_, name) => columns.push(name.as_str()),
                Node::Call(call) => columns.extend(call.named.iter().map(|(name, _)| name.as_str())),
                _ => {}
            }
        }
        columns
    }
}

impl Node {
    /// Outer parts first, and those of conditions too.
    pub(super) fn with_descendants(&self) -> Vec<&Self> {
        let (mut nodes, mut pending) = (Vec::new(), vec![self]);
        while let Some(node) = pending.pop() {
            nodes.push(node);
            if let Self::Call(call) = node {
                pending.extend(call.condition.iter().map(|condition| &condition.test));
            }
            pending.extend(node.children().into_iter().rev());
        }
        nodes
    }

    pub(super) fn children(&self) -> Vec<&Self> {
        match self {
            Self::Constant(_) | Self::Name(_) => Vec::new(),
            Self::List(items) => items.iter().collect(),
            Self::Not(inner) | Self::Field(inner, _) => vec![inner],
            Self::And(pair) | Self::Or(pair) | Self::Binary(_, pair) | Self::Item(pair) => pair.iter().collect(),
            Self::Chain(first, rest) => std::iter::once(&**first).chain(rest.iter().map(|(_, node)| node)).collect(),
            Self::Conditional(parts) => parts.iter().collect(),
            Self::Call(call) => {
                call.receiver.iter().chain(&call.positional).chain(call.named.iter().map(|(_, node)| node)).collect()
            }
        }
    }
}

fn syntax_problem(text: &str, error: &minijinja::Error) -> Problem {
    let has_decimal_comma =
        text.as_bytes().windows(3).any(|w| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit());
    let hint = if text.contains('\u{a0}') {
        "it holds a no-break space; type a plain space"
    } else if error.to_string().contains("recursion") {
        "it is nested too deeply; name its parts as params or values"
    } else if text.contains(['‘', '’', '“', '”']) {
        "use straight quotes: 'text'"
    } else if has_decimal_comma {
        "write decimals with a point: 0.25"
    } else if text.contains("&&") || text.contains("||") {
        "write `and`, `or` and `not` as words"
    } else if text.contains('^') {
        "write a power as `2 ** 10`"
    } else {
        "an expression looks like `= round(a * 2) if b == 'x' else 0`"
    };
    Problem::new(format!("cannot read this expression: {}", error.detail().unwrap_or("bad syntax"))).hint(hint)
}

fn unsupported(what: &str) -> Problem {
    Problem::new(format!("{what} cannot be used in an expression"))
        .hint("use arithmetic, comparisons, lists and functions such as `round(x)`")
}

/// Collects the names met while converting.
#[derive(Default)]
struct Converter<'a> {
    text: &'a str,
    names: IndexSet<String>,
    outside_conditions: IndexSet<String>,
    open_conditions: usize,
}

impl Converter<'_> {
    fn pair(&mut self, left: &ast::Expr<'_>, right: &ast::Expr<'_>) -> Result<Box<[Node; 2]>, Problem> {
        Ok(Box::new([self.convert(left)?, self.convert(right)?]))
    }

    fn convert(&mut self, tree: &ast::Expr<'_>) -> Result<Node, Problem> {
        Ok(match tree {
            ast::Expr::Var(var) => {
                self.names.insert(var.id.to_owned());
                if self.open_conditions == 0 {
                    self.outside_conditions.insert(var.id.to_owned());
                }
                Node::Name(var.id.to_owned())
            }
            ast::Expr::Const(constant) => Node::Constant(constant_value(&constant.value)?),
            ast::Expr::List(list) => {
                list_node(list.items.iter().map(|item| self.convert(item)).collect::<Result<_, _>>()?)?
            }
            ast::Expr::UnaryOp(unary) => match unary.op {
                ast::UnaryOpKind::Not => Node::Not(Box::new(self.convert(&unary.expr)?)),
                ast::UnaryOpKind::Neg => Node::Binary(
                    Operator::Subtract,
                    Box::new([Node::Constant(Value::int(0)), self.convert(&unary.expr)?]),
                ),
            },
            ast::Expr::BinOp(binary) => binary_node(&binary.op, self.pair(&binary.left, &binary.right)?),
            ast::Expr::Compare(chain) => {
                let first = Box::new(self.convert(&chain.expr)?);
                let rest = chain.ops.iter().map(|link| Ok((comparison(&link.op), self.convert(&link.expr)?)));
                Node::Chain(first, rest.collect::<Result<_, Problem>>()?)
            }
            ast::Expr::IfExpr(choice) => {
                let otherwise = choice
                    .false_expr
                    .as_ref()
                    .ok_or_else(|| Problem::new("this `if` has no `else`").hint("write `A if CONDITION else B`"))?;
                Node::Conditional(Box::new([
                    self.convert(&choice.test_expr)?,
                    self.convert(&choice.true_expr)?,
                    self.convert(otherwise)?,
                ]))
            }
            ast::Expr::GetAttr(field) => Node::Field(Box::new(self.convert(&field.expr)?), field.name.to_owned()),
            ast::Expr::GetItem(item) => match *self.pair(&item.expr, &item.subscript_expr)? {
                [row, Node::Constant(Value::Text(name))] => Node::Field(Box::new(row), name.to_string()),
                pair => Node::Item(Box::new(pair)),
            },
            ast::Expr::Call(call) => self.call(call, call.span().end_offset as usize)?,
            ast::Expr::Tuple(_) => {
                return Err(unsupported("a comma here")
                    .hint("write decimals with a point, 0.25, and lists in brackets, [1, 2]"));
            }
            ast::Expr::Slice(_) => {
                return Err(unsupported("a slice").hint("keep some rows with `GRID.where(axis < 3)`"));
            }
            ast::Expr::Filter(_) => return Err(unsupported("a `|` filter")),
            ast::Expr::Test(_) => return Err(unsupported("an `is` test")),
            ast::Expr::Map(_) => return Err(unsupported("a map")),
        })
    }

    fn call(&mut self, tree: &ast::Call<'_>, end: usize) -> Result<Node, Problem> {
        let (receiver, name) = match &tree.expr {
            ast::Expr::Var(var) => (None, var.id),
            ast::Expr::GetAttr(method) => (Some(self.convert(&method.expr)?), method.name),
            _ => return Err(Problem::new("only a function can be called").hint("write `*` to multiply")),
        };
        let takes_condition = receiver.is_some() && [methods::WHERE, methods::AT].contains(&name);
        let (mut positional, mut named) = (Vec::new(), Vec::new());
        for argument in &tree.args {
            match argument {
                ast::CallArg::Pos(value) => {
                    self.open_conditions += usize::from(takes_condition);
                    positional.push(self.convert(value)?);
                    self.open_conditions -= usize::from(takes_condition);
                }
                ast::CallArg::Kwarg(name, value) => named.push(((*name).to_owned(), self.convert(value)?)),
                _ => return Err(unsupported("a `*` argument")),
            }
        }
        let given: Vec<&str> = named.iter().map(|(name, _)| name.as_str()).collect();
        methods::check_call(receiver.is_some(), name, positional.len(), &given)?;
        let arguments = self.text.get(tree.expr.span().end_offset as usize..end).unwrap_or_default().trim();
        let condition =
            positional.pop_if(|_| takes_condition).map(|test| Condition { test, text: arguments.to_owned() });
        let call = Call { receiver, name: name.to_owned(), positional, named, condition };
        Ok(Node::Call(Box::new(call)))
    }
}

/// A list of constants is made once, and not for each write of a workload.
fn list_node(items: Vec<Node>) -> Result<Node, Problem> {
    let constants = items.iter().map(|item| if let Node::Constant(value) = item { Some(value.clone()) } else { None });
    constants.collect::<Option<_>>().map_or(Ok(Node::List(items)), |values| Value::list(values).map(Node::Constant))
}

fn constant_value(constant: &minijinja::Value) -> Result<Value, Problem> {
    let too_large = |_| Problem::new(format!("{constant} is too large a number"));
    match (constant.kind(), constant.as_str()) {
        (_, Some(text)) => Ok(Value::text(text)),
        (ValueKind::Bool, _) => Ok(Value::Bool(constant.is_true())),
        (ValueKind::Number, _) if constant.is_integer() => {
            i64::try_from(constant.clone()).map(Value::int).map_err(too_large)
        }
        (ValueKind::Number, _) => Value::float(f64::try_from(constant.clone()).map_err(too_large)?),
        _ => Err(unsupported("`none`")),
    }
}

fn binary_node(kind: &ast::BinOpKind, pair: Box<[Node; 2]>) -> Node {
    use ast::BinOpKind as Kind;
    let operator = match kind {
        Kind::ScAnd => return Node::And(pair),
        Kind::ScOr => return Node::Or(pair),
        Kind::Eq => Operator::Equal,
        Kind::Ne => Operator::NotEqual,
        Kind::Lt => Operator::Less,
        Kind::Lte => Operator::AtMost,
        Kind::Gt => Operator::Greater,
        Kind::Gte => Operator::AtLeast,
        Kind::In => Operator::In,
        Kind::Add => Operator::Add,
        Kind::Sub => Operator::Subtract,
        Kind::Mul => Operator::Multiply,
        Kind::Div => Operator::Divide,
        Kind::FloorDiv => Operator::FloorDivide,
        Kind::Rem => Operator::Remainder,
        Kind::Pow => Operator::Power,
        Kind::Concat => Operator::Join,
    };
    Node::Binary(operator, pair)
}

fn comparison(kind: &ast::CompareOpKind) -> Operator {
    use ast::CompareOpKind as Kind;
    match kind {
        Kind::Eq => Operator::Equal,
        Kind::Ne => Operator::NotEqual,
        Kind::Lt => Operator::Less,
        Kind::Lte => Operator::AtMost,
        Kind::Gt => Operator::Greater,
        Kind::Gte => Operator::AtLeast,
        Kind::In => Operator::In,
        Kind::NotIn => Operator::NotIn,
    }
}
