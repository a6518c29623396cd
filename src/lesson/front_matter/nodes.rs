//! What `serde_yaml` finds in a mapping: its scalars in order, and where each one starts.
//!
//! `serde_yaml` gives places only in its errors. So to find a node, the text is read again with a visitor that fails
//! at that node.

use std::fmt;

use serde::de::{DeserializeSeed, EnumAccess, Error, IgnoredAny, MapAccess, SeqAccess, VariantAccess, Visitor};
use serde_yaml::Value;

use crate::maps::HashSet;

/// Aliases of aliases can make a few lines stand for millions of values.
const MOST_NODES: usize = 50_000;
/// Of all values together, each with its key. An alias can also stand for a long text.
const MOST_TEXT_MIB: usize = 1;

/// A node's number, in the order of reading.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct NodeId(usize);

/// A value that is not a list or a mapping.
#[derive(Debug, Clone)]
pub(super) struct Scalar {
    /// The top-level key that it is under.
    pub key: String,
    pub key_node: NodeId,
    /// It is that key's value, and not an item in it.
    pub is_whole_value: bool,
    pub value: Value,
    pub node: NodeId,
}

impl Scalar {
    /// The number that a top-level key has as its value.
    pub fn number(&self) -> Option<f64> {
        // `serde_yaml` takes `01` for a text.
        let number = self.value.as_f64().or_else(|| self.value.as_str()?.parse().ok());
        number.filter(|number| self.is_whole_value && number.is_finite())
    }
}

pub(super) fn limits() -> String {
    format!("{MOST_NODES} values or {MOST_TEXT_MIB} MiB")
}

pub(super) enum Unreadable {
    /// `noticed` is the byte at which the parser gave up.
    Syntax {
        reason: String,
        noticed: usize,
    },
    RepeatedKey {
        key: String,
        node: NodeId,
    },
    /// With its aliases written out.
    TooLarge,
}

pub(super) fn scalars(yaml: &str) -> Result<Vec<Scalar>, Unreadable> {
    let mut reader = Reader::default();
    let outcome = reader.deserialize(serde_yaml::Deserializer::from_str(yaml));
    if reader.is_too_large() {
        return Err(Unreadable::TooLarge);
    }
    match (outcome, reader.repeated_key) {
        (Ok(_), _) => Ok(reader.scalars),
        (Err(_), Some((key, node))) => Err(Unreadable::RepeatedKey { key, node }),
        (Err(error), None) => {
            let message = error.to_string();
            let reason = message.split(" at line ").flat_map(|part| part.split(" at position ")).next();
            // A control character is reported with no place.
            let noticed = error.location().map(|place| place.index()).filter(|at| *at > 0).unwrap_or(yaml.len());
            Err(Unreadable::Syntax { reason: reason.unwrap_or_default().to_owned(), noticed })
        }
    }
}

/// The byte at which a node starts, with its `&anchor`. For an alias, that of the node which it stands for.
pub(super) fn start(yaml: &str, node: NodeId) -> usize {
    let mut reader = Reader { fails_at: Some(node), ..Reader::default() };
    let error = reader.deserialize(serde_yaml::Deserializer::from_str(yaml)).err();
    error.and_then(|error| error.location()).map_or(0, |place| place.index())
}

#[derive(Default)]
struct Reader {
    fails_at: Option<NodeId>,
    nodes_read: usize,
    bytes_read: usize,
    /// How many lists and mappings are open.
    depth: usize,
    top_level_key: Option<(String, NodeId)>,
    scalars: Vec<Scalar>,
    repeated_key: Option<(String, NodeId)>,
}

impl Reader {
    fn is_too_large(&self) -> bool {
        self.nodes_read > MOST_NODES || self.bytes_read > MOST_TEXT_MIB << 20
    }

    fn next_node<E: Error>(&mut self) -> Result<NodeId, E> {
        let node = NodeId(self.nodes_read);
        self.nodes_read += 1;
        if self.fails_at == Some(node) {
            Err(E::custom("this is the node that was asked for"))
        } else if self.is_too_large() {
            Err(E::custom("it is too large"))
        } else {
            Ok(node)
        }
    }

    fn scalar<E: Error>(&mut self, value: Value) -> Result<(), E> {
        let node = self.next_node()?;
        if self.depth == 0 {
            return if value.is_null() { Ok(()) } else { Err(E::custom("it has no keys")) };
        }
        let (key, key_node) = self.top_level_key.clone().unwrap_or((String::new(), node));
        self.bytes_read += key.len() + value.as_str().map_or(0, str::len);
        self.scalars.push(Scalar { key, key_node, is_whole_value: self.depth == 1, value, node });
        Ok(())
    }

    /// A key is read like a value, and then taken off the list. One that is a list or a mapping gets no name.
    fn next_key<'de, A: MapAccess<'de>>(&mut self, map: &mut A) -> Result<Option<(String, NodeId)>, A::Error> {
        let (node, values) = (NodeId(self.nodes_read), self.scalars.len());
        if map.next_key_seed(&mut *self)?.is_none() {
            return Ok(None);
        }
        let name = match self.scalars.drain(values..).find(|scalar| scalar.node == node).map(|key| key.value) {
            Some(Value::String(name)) => name,
            Some(Value::Number(number)) => number.to_string(),
            Some(Value::Bool(switch)) => switch.to_string(),
            _ => String::new(),
        };
        Ok(Some((name, node)))
    }
}

impl<'de> DeserializeSeed<'de> for &mut Reader {
    type Value = ();

    fn deserialize<D: serde::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Reader {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("any YAML")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.scalar(text.into())
    }

    fn visit_bool<E: Error>(self, switch: bool) -> Result<(), E> {
        self.scalar(switch.into())
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<(), E> {
        self.scalar(number.into())
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<(), E> {
        self.scalar(number.into())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<(), E> {
        self.scalar(number.into())
    }

    fn visit_i128<E: Error>(self, number: i128) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_u128<E: Error>(self, number: u128) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.scalar(Value::Null)
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        self.visit_unit()
    }

    /// A node with a `!tag` of its own.
    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<(), A::Error> {
        tagged.variant::<IgnoredAny>()?.1.newtype_variant_seed(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        if self.depth == 0 {
            return Err(A::Error::custom("it has no keys"));
        }
        self.next_node()?;
        self.depth += 1;
        while items.next_element_seed(&mut *self)?.is_some() {}
        self.depth -= 1;
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        self.next_node()?;
        self.depth += 1;
        let mut names = HashSet::default();
        while let Some((name, node)) = self.next_key(&mut map)? {
            if !name.is_empty() && !names.insert(name.clone()) {
                self.repeated_key = Some((name, node));
                return Err(A::Error::custom("a key is repeated"));
            }
            if self.depth == 1 {
                self.top_level_key = Some((name, node));
            }
            map.next_value_seed(&mut *self)?;
        }
        self.depth -= 1;
        Ok(())
    }
}
