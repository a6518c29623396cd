//! What an expression can give.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use serde::de::{self, Deserialize, Deserializer};
use serde::ser::{Serialize, Serializer};
use serde_json::Value as Json;

use super::{Grid, Row};
use crate::diagnostic::Problem;

/// Items in one list, and bytes in one text. Without a bound, a few params that double each other fill the memory.
pub(super) const MAX_LENGTH: usize = 1_000_000;
/// In all of an experiment's rows, and again in its values. Each is written to its data file.
pub const MAX_CELLS: usize = 10_000_000;
const MAX_LIST_DEPTH: usize = 4;

/// A finite number. Counts stay whole, so that they print and compare exactly.
#[derive(Debug, Clone, Copy)]
pub enum Number {
    Int(i64),
    Float(f64),
}

impl Number {
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Int(int) => int as f64,
            Self::Float(float) => float,
        }
    }

    /// The number as an integer, if it is whole.
    pub fn whole(self) -> Option<i64> {
        match self {
            Self::Int(int) => Some(int),
            Self::Float(float) => (float.fract() == 0.0 && float.abs() < i64::MAX as f64).then_some(float as i64),
        }
    }

    pub fn compare(self, other: Self) -> Ordering {
        match (self.whole(), other.whole()) {
            (Some(a), Some(b)) => a.cmp(&b),
            _ => self.to_f64().total_cmp(&other.to_f64()),
        }
    }
}

#[derive(Debug, Clone)]
pub enum Value {
    Bool(bool),
    Number(Number),
    Text(Arc<str>),
    List(Arc<[Value]>),
    Row(Row),
    Grid(Grid),
}

/// A value in hashable form: equal values, such as `1` and `1.0`, have equal keys.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Key {
    Whole(i64),
    Fraction(u64),
    Text(Arc<str>),
    List(Vec<Key>),
    Other(String),
}

impl Value {
    pub fn int(int: i64) -> Self {
        Self::Number(Number::Int(int))
    }

    pub fn float(float: f64) -> Result<Self, Problem> {
        if float.is_finite() {
            Ok(Self::Number(Number::Float(float)))
        } else {
            Err(Problem::new("the result is not a finite number"))
        }
    }

    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn list(items: Vec<Self>) -> Result<Self, Problem> {
        fn fits(items: &[Value], depth: usize, room: &mut usize) -> bool {
            depth <= MAX_LIST_DEPTH
                && room.checked_sub(items.len()).map(|left| *room = left).is_some()
                && items
                    .iter()
                    .all(|item| if let Value::List(inner) = item { fits(inner, depth + 1, room) } else { true })
        }
        if fits(&items, 1, &mut MAX_LENGTH.clone()) {
            Ok(Self::List(items.into()))
        } else {
            Err(Problem::new(format!(
                "this list is past the limit of 1,000,000 items, nested at most {MAX_LIST_DEPTH} deep"
            )))
        }
    }

    /// The value of a piece of JSON; `null` has none.
    pub fn from_json(json: &Json) -> Option<Self> {
        Some(match json {
            Json::Null => return None,
            Json::Bool(flag) => Self::Bool(*flag),
            Json::Number(number) => {
                Self::Number(number.as_i64().map(Number::Int).or(number.as_f64().map(Number::Float))?)
            }
            Json::String(text) => Self::text(text),
            Json::Array(items) => Self::List(items.iter().filter_map(Self::from_json).collect()),
            Json::Object(fields) => Self::Row(Row::from_pairs(
                "",
                fields.iter().filter_map(|(name, json)| Some((name.clone(), Self::from_json(json)?))),
            )),
        })
    }

    pub fn to_json(&self) -> Json {
        serde_json::to_value(self).unwrap_or(Json::Null)
    }

    pub fn number(&self) -> Result<Number, Problem> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::List(_) => Err(self.is_not("a number").hint("take one item, or use `min`, `max`, `sum` or `mean`")),
            _ => Err(self.is_not("a number")),
        }
    }

    pub fn whole(&self) -> Result<i64, Problem> {
        self.number()?.whole().ok_or_else(|| self.is_not("a whole number"))
    }

    pub fn is_not(&self, wanted: &str) -> Problem {
        Problem::new(format!("expected {wanted}, found {}", self.describe()))
    }

    /// A short phrase for messages.
    pub fn describe(&self) -> String {
        match self {
            Self::Bool(_) | Self::Number(_) => self.to_string(),
            Self::Text(text) => format!("the text \"{}\"", text.chars().take(60).collect::<String>()),
            Self::List(_) => "a list".to_owned(),
            Self::Row(_) => "a whole row".to_owned(),
            Self::Grid(_) => "a whole grid".to_owned(),
        }
    }

    /// The items of a list, or else the value alone.
    pub fn choices(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { std::slice::from_ref(self) }
    }

    /// For messages: fractions to six significant digits.
    pub fn brief(&self) -> String {
        match self {
            Self::Number(number) if number.whole().is_none() => {
                let float = number.to_f64();
                format!("{float:.5e}").parse().unwrap_or(float).to_string()
            }
            Self::List(items) => format!("[{}]", items.iter().map(Self::brief).collect::<Vec<_>>().join(", ")),
            _ => self.to_string(),
        }
    }

    /// How many cells it counts for: one for each item, and one for each 64 bytes of a text.
    pub fn cells(&self) -> usize {
        match self {
            Self::Bool(_) | Self::Number(_) => 1,
            Self::Text(text) => 1 + text.len() / 64,
            Self::List(items) => items.iter().map(Self::cells).sum(),
            Self::Row(row) => row.cells(),
            Self::Grid(grid) => grid.rows().iter().map(Row::cells).sum(),
        }
    }

    pub fn is_truthy(&self) -> bool {
        match self {
            Self::Bool(flag) => *flag,
            Self::Number(number) => number.to_f64() != 0.0,
            Self::Text(text) => !text.is_empty(),
            Self::List(items) => !items.is_empty(),
            Self::Row(_) => true,
            Self::Grid(grid) => !grid.rows().is_empty(),
        }
    }

    pub fn key(&self) -> Key {
        match self {
            Self::Number(number) => number.whole().map_or(Key::Fraction(number.to_f64().to_bits()), Key::Whole),
            Self::Text(text) => Key::Text(Arc::clone(text)),
            Self::List(items) => Key::List(items.iter().map(Self::key).collect()),
            _ => Key::Other(self.to_string()),
        }
    }

    /// Orders two numbers or two texts.
    pub fn compare(&self, other: &Self) -> Result<Ordering, Problem> {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => Ok(a.compare(*b)),
            (Self::Text(a), Self::Text(b)) => Ok(a.cmp(b)),
            _ => Err(Problem::new(format!("cannot compare {} with {}", self.describe(), other.describe()))),
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Row(a), Self::Row(b)) => a.iter().eq(b.iter()),
            (Self::Grid(a), Self::Grid(b)) => {
                a.rows().len() == b.rows().len() && a.rows().iter().zip(b.rows()).all(|(a, b)| a.iter().eq(b.iter()))
            }
            _ => self.compare(other) == Ok(Ordering::Equal),
        }
    }
}

/// Unrounded and in no locale: for keys, CSV and messages, never for lessons.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(flag) => flag.fmt(f),
            Self::Number(number) => match number.whole() {
                Some(int) => int.fmt(f),
                // A precision cuts a long text short. It must not add decimals.
                None => write!(f, "{}", number.to_f64()),
            },
            Self::Text(text) => text.fmt(f),
            Self::List(items) => write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
            Self::Row(_) | Self::Grid(_) => self.to_json().fmt(f),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Bool(flag) => serializer.serialize_bool(*flag),
            Self::Number(Number::Int(int)) => serializer.serialize_i64(*int),
            Self::Number(Number::Float(float)) => serializer.serialize_f64(*float),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items.iter()),
            Self::Row(row) => row.serialize(serializer),
            Self::Grid(grid) => serializer.collect_seq(grid.rows()),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_json(&Json::deserialize(deserializer)?).ok_or_else(|| de::Error::custom("null is no value"))
    }
}
