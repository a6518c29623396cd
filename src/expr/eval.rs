//! Evaluation of a parsed expression.

use super::operators::{Operator, append};
use super::syntax::{Call, Node};
use super::{CI_SUFFIX, Expr, Row, Scope, Value, functions, methods};
use crate::diagnostic::Problem;

impl Expr {
    pub fn eval(&self, scope: &dyn Scope) -> Result<Value, Problem> {
        self.root.eval(scope)
    }
}

impl Node {
    pub(super) fn eval(&self, scope: &dyn Scope) -> Result<Value, Problem> {
        match self {
            Self::Constant(value) => Ok(value.clone()),
            Self::Name(name) => scope.get(name),
            Self::List(items) => Value::list(items.iter().map(|item| item.eval(scope)).collect::<Result<_, _>>()?),
            Self::Not(inner) => Ok(Value::Bool(!inner.eval(scope)?.is_truthy())),
            Self::And(pair) | Self::Or(pair) => {
                let first = pair[0].eval(scope)?;
                if first.is_truthy() == matches!(self, Self::And(_)) { pair[1].eval(scope) } else { Ok(first) }
            }
            Self::Binary(Operator::Join, _) => {
                let mut text = String::with_capacity(64);
                self.join_into(&mut text, scope)?;
                Ok(Value::text(&text))
            }
            Self::Binary(operator, pair) => Self::on_pair(pair, scope, |left, right| operator.apply(left, right)),
            Self::Chain(first, rest) => {
                let mut left = first.eval(scope)?;
                for (operator, node) in rest {
                    let right = node.eval(scope)?;
                    if !operator.apply(&left, &right)?.is_truthy() {
                        return Ok(Value::Bool(false));
                    }
                    left = right;
                }
                Ok(Value::Bool(true))
            }
            Self::Conditional(parts) => parts[if parts[0].eval(scope)?.is_truthy() { 1 } else { 2 }].eval(scope),
            Self::Field(owner, name) => owner.eval(scope)?.field(name),
            Self::Item(pair) => Self::on_pair(pair, scope, Value::item),
            Self::Call(call) => call.eval(scope),
        }
    }

    /// Lends constants instead of copying them.
    #[inline]
    fn on_pair(
        pair: &[Self; 2],
        scope: &dyn Scope,
        work: impl Fn(&Value, &Value) -> Result<Value, Problem>,
    ) -> Result<Value, Problem> {
        match pair {
            [Self::Constant(left), right] => work(left, &right.eval(scope)?),
            [left, Self::Constant(right)] => work(&left.eval(scope)?, right),
            [left, right] => work(&left.eval(scope)?, &right.eval(scope)?),
        }
    }

    /// A chain of `~` fills one buffer: workloads evaluate one for every write.
    fn join_into(&self, text: &mut String, scope: &dyn Scope) -> Result<(), Problem> {
        match self {
            Self::Binary(Operator::Join, pair) => pair.iter().try_for_each(|part| part.join_into(text, scope)),
            Self::Constant(value) => append(text, value),
            _ => append(text, &self.eval(scope)?),
        }
    }

    /// The cell that it reads, directly or through a named value.
    pub(super) fn cell(&self, scope: &dyn Scope) -> Option<(Row, String)> {
        match self {
            Self::Name(name) => scope.cell_of(name),
            Self::Field(owner, name) => match owner.eval(scope) {
                Ok(Value::Row(row)) => Some((row, name.clone())),
                _ => None,
            },
            _ => None,
        }
    }

    /// The mean of replicates that it reads.
    fn mean(&self, scope: &dyn Scope) -> Result<Mean, Problem> {
        let value = self.eval(scope)?.number()?.to_f64();
        let (row, column) = self.cell(scope).ok_or_else(|| {
            Problem::new("`apart` compares two cells of rows").hint("as in `apart(lru.hit_ratio, arc.hit_ratio)`")
        })?;
        match row.get(&format!("{column}{CI_SUFFIX}")) {
            Some(half_width) => Ok(Mean { value, half_width: Some(half_width.number()?.to_f64()) }),
            None if row.columns().replicates > 1 => Ok(Mean { value, half_width: None }),
            None => Err(functions::no_interval(&column)),
        }
    }
}

struct Mean {
    value: f64,
    /// None if no seed changed the value.
    half_width: Option<f64>,
}

fn apart(one: &Mean, other: &Mean) -> Result<Value, Problem> {
    if one.half_width.is_none() && other.half_width.is_none() {
        return Err(Problem::new(
            "no seed changes either number, so they have no interval and `apart` cannot judge them",
        )
        .hint("compare them with `<` or `>`, or give the run something that is drawn by chance"));
    }
    let reach = one.half_width.unwrap_or(0.0) + other.half_width.unwrap_or(0.0);
    Ok(Value::Bool((one.value - other.value).abs() > reach))
}

impl Call {
    fn eval(&self, scope: &dyn Scope) -> Result<Value, Problem> {
        if let (functions::APART, [one, other]) = (self.name.as_str(), &self.positional[..]) {
            return apart(&one.mean(scope)?, &other.mean(scope)?);
        }
        let positional: Vec<Value> = self.positional.iter().map(|node| node.eval(scope)).collect::<Result<_, _>>()?;
        let named: Vec<(String, Value)> = self
            .named
            .iter()
            .map(|(name, node)| Ok((name.clone(), node.eval(scope)?)))
            .collect::<Result<_, Problem>>()?;
        match &self.receiver {
            Some(receiver) => match (receiver.eval(scope)?, &self.condition) {
                (Value::Grid(grid), Some(condition)) => {
                    let rows = condition.filter(&grid.filter(&named)?, scope)?;
                    methods::call(&Value::Grid(rows), &self.name, &[], &[])
                }
                (receiver, _) => methods::call(&receiver, &self.name, &positional, &named),
            },
            None if self.name == functions::ROW_WITH => scope.row_with(&named).map(Value::Row),
            None => functions::call(&self.name, positional, &named),
        }
    }
}

impl Value {
    /// A cell of a row, or a column of a grid.
    pub fn field(&self, name: &str) -> Result<Self, Problem> {
        match self {
            Self::Row(row) => row.require(name).cloned(),
            Self::Grid(grid) => grid.column(name),
            _ => Err(self.is_not(&format!("a row or a grid before `.{name}`"))),
        }
    }

    /// An item of a list or a row of a grid; a negative index counts from the end.
    pub fn item(&self, index: &Self) -> Result<Self, Problem> {
        let position = |length: usize| {
            let index = index.whole()?;
            let from_start = if index < 0 { index.saturating_add(length as i64) } else { index };
            usize::try_from(from_start).ok().filter(|at| *at < length).ok_or_else(|| {
                Problem::new(format!("there is no item {index} among {length}")).hint("the first item is 0")
            })
        };
        match (self, index) {
            (_, Self::Text(name)) => self.field(name),
            (Self::List(items), _) => Ok(items[position(items.len())?].clone()),
            (Self::Grid(grid), _) => Ok(Self::Row(grid.rows()[position(grid.rows().len())?].clone())),
            _ => Err(self.is_not("a list")),
        }
    }
}
