//! Arithmetic, comparison and joining.

use std::fmt::Write;

use super::value::MAX_LENGTH;
use super::{Number, Value};
use crate::diagnostic::Problem;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
    Join,
}

impl Operator {
    pub(super) fn apply(self, left: &Value, right: &Value) -> Result<Value, Problem> {
        let truth = match self {
            Self::Equal => equal(left, right)?,
            Self::NotEqual => !equal(left, right)?,
            Self::Less => left.compare(right)?.is_lt(),
            Self::AtMost => left.compare(right)?.is_le(),
            Self::Greater => left.compare(right)?.is_gt(),
            Self::AtLeast => left.compare(right)?.is_ge(),
            Self::In => contains(right, left)?,
            Self::NotIn => !contains(right, left)?,
            Self::Join => {
                let mut text = String::new();
                append(&mut text, left)?;
                append(&mut text, right)?;
                return Ok(Value::text(&text));
            }
            _ => return self.arithmetic(left, right),
        };
        Ok(Value::Bool(truth))
    }

    fn arithmetic(self, left: &Value, right: &Value) -> Result<Value, Problem> {
        match (self, left, right) {
            (Self::Add, Value::List(a), Value::List(b)) => return Value::list([&a[..], &b[..]].concat()),
            (Self::Add, Value::Text(_), _) => return Err(left.is_not("a number").hint("join text with `~`")),
            _ => {}
        }
        let (a, b) = (left.number()?, right.number()?);
        if matches!(self, Self::Divide | Self::FloorDivide | Self::Remainder) && b.to_f64() == 0.0 {
            return Err(Problem::new("division by zero").hint("guard it, as in `a / b if b else 0`"));
        }
        if let (Number::Int(a), Number::Int(b)) = (a, b)
            && self != Self::Divide
            && (self != Self::Power || b >= 0)
        {
            return self
                .on_integers(a, b)
                .map(Value::int)
                .ok_or_else(|| Problem::new("the result is too large for a whole number"));
        }
        let (a, b) = (a.to_f64(), b.to_f64());
        match self {
            Self::Add => Value::float(a + b),
            Self::Subtract => Value::float(a - b),
            Self::Multiply => Value::float(a * b),
            Self::Divide => Value::float(a / b),
            Self::FloorDivide => whole_if_possible((a / b).floor()),
            Self::Remainder => whole_if_possible(a - b * (a / b).floor()),
            _ => Value::float(libm::pow(a, b)),
        }
    }

    fn on_integers(self, a: i64, b: i64) -> Option<i64> {
        // As in Jinja, a quotient is floored and a remainder has the divisor's sign.
        let remainder = || a.checked_rem(b).map(|r| if r != 0 && (r < 0) != (b < 0) { r + b } else { r });
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::FloorDivide => a.checked_sub(remainder()?)?.checked_div(b),
            Self::Remainder => remainder(),
            _ => a.checked_pow(b.try_into().ok()?),
        }
    }
}

pub(super) fn whole_if_possible(float: f64) -> Result<Value, Problem> {
    Number::Float(float).whole().map_or_else(|| Value::float(float), |int| Ok(Value::int(int)))
}

/// A number may be compared with a word such as `'never'`, but `grid.misses != 0` would be true whatever was measured.
pub fn equal(left: &Value, right: &Value) -> Result<bool, Problem> {
    let is_word =
        |value: &Value| matches!(value, Value::Text(text) if !text.contains(|c: char| c.is_numeric() || c == '.'));
    let is_number = |value: &Value| matches!(value, Value::Number(_));
    let is_alike = std::mem::discriminant(left) == std::mem::discriminant(right);
    if is_alike || (is_number(left) && is_word(right)) || (is_word(left) && is_number(right)) {
        return Ok(left == right);
    }
    Err(Problem::new(format!("cannot compare {} with {}", left.describe(), right.describe()))
        .hint("compare like with like: a number without quotes, or one item of a list"))
}

fn contains(container: &Value, item: &Value) -> Result<bool, Problem> {
    match (container, item) {
        (Value::List(items), _) => Ok(items.contains(item)),
        (Value::Text(text), Value::Text(part)) => Ok(text.contains(&**part)),
        _ => Err(container.is_not("a list after `in`")),
    }
}

pub(super) fn append(text: &mut String, value: &Value) -> Result<(), Problem> {
    match value {
        Value::Text(part) => text.push_str(part),
        Value::Bool(_) | Value::Number(_) => write!(text, "{value}").unwrap_or_default(),
        _ => return Err(value.is_not("text or a number")),
    }
    if text.len() > MAX_LENGTH {
        Err(Problem::new("this text is longer than the limit of 1,000,000 bytes"))
    } else {
        Ok(())
    }
}
