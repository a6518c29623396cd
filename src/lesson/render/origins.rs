//! Says where a value came from, in the lesson's own labels, and names what was printed.

use std::sync::Arc;

use crate::expr::{Key, Row};
use crate::lesson::document::{Evidence, Quantity, RowSetting};
use crate::lesson::words::Words;
use crate::maps::HashMap;
use crate::results::Origin;

/// Each description is made once, since a loop or a table repeats it.
pub struct Origins<'a> {
    words: Words<'a>,
    quantities: HashMap<Origin, Arc<Quantity>>,
    rows: HashMap<RowIdentity, Arc<[RowSetting]>>,
    evidence: HashMap<String, Arc<[Evidence]>>,
}

#[derive(PartialEq, Eq, Hash)]
struct RowIdentity {
    experiment: String,
    grid: Option<String>,
    axes: Vec<Option<Key>>,
}

impl<'a> Origins<'a> {
    pub fn new(words: Words<'a>) -> Self {
        Self { words, quantities: HashMap::default(), rows: HashMap::default(), evidence: HashMap::default() }
    }

    pub fn quantity(&mut self, origin: &Origin) -> Arc<Quantity> {
        if let Some(known) = self.quantities.get(origin) {
            return Arc::clone(known);
        }
        let results = self.words.results;
        let provenance = results.provenance(origin);
        let column = provenance.column.unwrap_or(origin);
        let quantity = Arc::new(Quantity {
            origin: origin.clone(),
            name: origin.name.clone(),
            label: self.words.own_label(origin),
            formula: provenance.formula.map(|formula| formula.trim().to_owned()),
            column: column.grid.as_ref().map(|_| column.name.clone()),
            is_measured: self.words.is_measured(column),
        });
        self.quantities.insert(origin.clone(), Arc::clone(&quantity));
        quantity
    }

    /// The settings of the row that a value was read from, or that its formula reads it from.
    pub fn row(&mut self, origin: Option<&Origin>, read_from: Option<&Row>) -> Arc<[RowSetting]> {
        let words = self.words;
        let in_grid = read_from.filter(|row| row.columns().grid.is_some());
        let Some(row) = in_grid.or_else(|| words.results.provenance(origin?).row) else { return Arc::default() };
        let columns = row.columns();
        let identity = RowIdentity {
            experiment: columns.experiment.clone(),
            grid: columns.grid.clone(),
            axes: row.key(&columns.axes),
        };
        let setting = |axis: &String| {
            let origin = Origin::new(columns, axis);
            Some(RowSetting {
                name: axis.clone(),
                label: words.column(&origin),
                text: words.value(row.get(axis)?, &origin),
            })
        };
        Arc::clone(self.rows.entry(identity).or_insert_with(|| columns.axes.iter().filter_map(setting).collect()))
    }

    pub fn evidence(&mut self, claim: &str) -> Arc<[Evidence]> {
        if let Some(known) = self.evidence.get(claim) {
            return Arc::clone(known);
        }
        let words = self.words;
        let mut evidence = Vec::new();
        for read in words.results.evidence(claim) {
            let origin = read.origin.clone().unwrap_or_else(|| words.results.origin_of(&read.spelling));
            evidence.push(Evidence {
                label: words.own_label(&origin).unwrap_or_else(|| read.spelling.clone()),
                row: self.row(Some(&origin), read.row.as_ref()),
                text: words.brief(&read.value, &origin),
                spelling: read.spelling,
            });
        }
        let evidence: Arc<[Evidence]> = evidence.into();
        self.evidence.insert(claim.to_owned(), Arc::clone(&evidence));
        evidence
    }
}

/// Gives ids that depend on nothing but a tag, its paragraph's source text and the loops around it.
#[derive(Default)]
pub struct Ids {
    uses: HashMap<u64, u64>,
}

impl Ids {
    /// Call it in branches that aren't taken too, or the ids after them would change with what was measured.
    pub fn next(&mut self, paragraph: Fingerprint, name: &str, turns: impl Iterator<Item = usize>) -> String {
        let mut bytes = Vec::with_capacity(name.len() + 32);
        bytes.extend(paragraph.0.to_le_bytes());
        bytes.extend(name.bytes().chain([0]));
        bytes.extend(turns.flat_map(|turn| (turn as u64).to_le_bytes()));
        let Fingerprint(hash) = Fingerprint::of(&bytes);
        let uses = self.uses.entry(hash).or_default();
        *uses += 1;
        format!("{hash:012x}n{uses}")
    }
}

/// A hash of 48 bits, the same on every machine.
#[derive(Clone, Copy, Default)]
pub struct Fingerprint(u64);

impl Fingerprint {
    pub fn of(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).as_bytes()[..6].iter().fold(0, |hash, byte| hash << 8 | u64::from(*byte)))
    }
}
