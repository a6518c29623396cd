//! What a name in a tag stands for, by Handlebars' rules of scope.

use std::cell::OnceCell;

use super::usage;
use crate::diagnostic::Problem;
use crate::expr::{Row, Value, use_of_a_use};
use crate::maps::IndexSet;
use crate::results::{Origin, Results};
use crate::template::Path;

/// A value, with the column that gives it its format and labels.
#[derive(Debug, Clone)]
pub struct Operand {
    pub value: Value,
    pub origin: Option<Origin>,
    /// The row that it is a cell of.
    pub row: Option<Row>,
    /// It is shown without its percent sign or unit.
    pub is_bare: bool,
}

/// `None` stands for an item of an empty list: the block around it isn't shown, but its names are still checked.
pub type Binding = Option<Operand>;

/// What an `each`, a `with` or a partial adds.
#[derive(Default)]
pub struct Frame {
    pub this: Option<Binding>,
    /// A partial's named arguments.
    pub options: Vec<(String, Binding)>,
    /// The names after `as`.
    pub aliases: Vec<(String, Binding)>,
    pub turn: Option<Turn>,
    pub written: Written,
    /// `../` passes through it without counting it, since it keeps the `this` around it.
    pub is_transparent: bool,
}

/// One pass through a loop.
pub struct Turn {
    pub index: usize,
    pub count: usize,
    pub key: Value,
}

/// Where the text that a frame is for was written.
#[derive(Default, Clone, Copy)]
pub enum Written {
    /// Inside the frame before it.
    #[default]
    InPlace,
    InItsOwnFile,
    /// Inside this many frames: an inline partial, or the body of a partial block.
    AtDepth(usize),
}

pub struct Scope<'a> {
    pub results: &'a Results,
    pub frames: Vec<Frame>,
    /// The columns of every grid, which are the fields that an item of an empty list could have.
    columns: OnceCell<IndexSet<String>>,
    root: OnceCell<Row>,
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self { value, origin: None, row: None, is_bare: false }
    }
}

impl Operand {
    /// A row's cell, a grid's column, or the item with this number.
    pub fn part(&self, name: &str) -> Result<Self, Problem> {
        if let (Ok(index), Value::List(_) | Value::Grid(_)) = (name.parse(), &self.value) {
            return self.entry(&Value::int(index)).map_err(|problem| Problem { is_absence: true, ..problem });
        }
        let (origin, row) = match &self.value {
            Value::List(items) if name == "length" => return Ok(Value::int(items.len() as i64).into()),
            Value::Grid(grid) if name == "length" && !grid.columns().names.contains(name) => {
                return Ok(Value::int(grid.rows().len() as i64).into());
            }
            Value::Row(row) => (Some(Origin::new(row.columns(), name)), Some(row.clone())),
            Value::Grid(grid) => (Some(Origin::new(grid.columns(), name)), None),
            _ => (None, None),
        };
        let value = self.value.field(name).map_err(|problem| problem.field(name))?;
        Ok(Self { value, origin, row, is_bare: false })
    }

    /// What a loop over it goes through: the numbers of its items, or the names of its cells.
    pub fn keys(&self) -> Result<Vec<Value>, Problem> {
        let count = match &self.value {
            Value::List(items) => items.len(),
            Value::Grid(grid) => grid.rows().len(),
            Value::Row(row) => return Ok(row.iter().map(|(name, _)| Value::text(name)).collect()),
            other => {
                return Err(other.is_not("a list, a grid or a row").hint("`with` opens a single value").field("each"));
            }
        };
        Ok((0..count as i64).map(Value::int).collect())
    }

    /// The item or cell that one of its `keys` names.
    pub fn entry(&self, key: &Value) -> Result<Self, Problem> {
        match key {
            Value::Text(name) => self.part(name),
            _ => Ok(Self { value: self.value.item(key)?, ..self.clone() }),
        }
    }
}

impl<'a> Scope<'a> {
    pub fn new(results: &'a Results) -> Self {
        Self { results, frames: Vec::new(), columns: OnceCell::new(), root: OnceCell::new() }
    }

    pub fn path(&self, path: &Path) -> Result<Binding, Problem> {
        let frames = &self.frames[..self.depth_outside(path.up)];
        let Some((first, rest)) = path.names.split_first() else {
            return Ok(frames.iter().rev().find_map(|frame| frame.this.clone()).unwrap_or_else(|| Some(self.root())));
        };
        let mut binding = if first.starts_with('@') {
            Some(self.loop_variable(first, path.up, frames)?.into())
        } else if let Some(aliased) = self.alias(first).filter(|_| !path.is_anchored) {
            aliased.clone()
        } else {
            self.name(first, frames)?
        };
        for name in rest {
            binding = self.part(&binding, name)?;
        }
        Ok(binding)
    }

    /// Whether `path` is `this` outside every block that would give it a meaning of its own.
    pub fn is_root(&self, path: &Path) -> bool {
        path.names.is_empty() && self.frames[..self.depth_outside(path.up)].iter().all(|frame| frame.this.is_none())
    }

    /// Whether a partial's text, with this frame, has the `this` that it had where it was written.
    pub fn keeps_this(&self, frame: &Frame) -> bool {
        let Written::AtDepth(depth) = frame.written else { return false };
        self.frames[depth..].iter().chain([frame]).all(|frame| frame.this.is_none() && frame.options.is_empty())
    }

    /// The index of each loop's present pass, outermost first.
    pub fn turns(&self) -> impl Iterator<Item = usize> {
        self.frames.iter().filter_map(|frame| Some(frame.turn.as_ref()?.index))
    }

    /// In a loop over a row's cells, `this` is a number in one pass and a list in the next.
    pub fn loops_over_row(&self) -> bool {
        self.frames.iter().any(|frame| matches!(frame.turn, Some(Turn { key: Value::Text(_), .. })))
    }

    fn root(&self) -> Operand {
        let results = self.results;
        let row = self.root.get_or_init(|| Row::from_pairs(&results.experiment.name, results.named.clone()));
        Value::Row(row.clone()).into()
    }

    /// How many frames are left after `../` that many times.
    fn depth_outside(&self, mut up: usize) -> usize {
        let mut depth = self.frames.len();
        while up > 0 && depth > 0 {
            let frame = &self.frames[depth - 1];
            up -= usize::from(!frame.is_transparent);
            depth = if let Written::AtDepth(written) = frame.written { written } else { depth - 1 };
        }
        depth
    }

    /// A name after `as` hides any field, in the text that is written inside its block.
    fn alias(&self, name: &str) -> Option<&Binding> {
        let mut depth = self.frames.len();
        while depth > 0 {
            let frame = &self.frames[depth - 1];
            if let Some(binding) = named(&frame.aliases, name) {
                return Some(binding);
            }
            depth = match frame.written {
                Written::InPlace => depth - 1,
                Written::InItsOwnFile => 0,
                Written::AtDepth(written) => written,
            };
        }
        None
    }

    /// `@../index` counts loops only. Where there are too few, it counts every block as `../` does.
    fn loop_variable(&self, name: &str, up: usize, outside: &[Frame]) -> Result<Value, Problem> {
        const KNOWN: [&str; 4] = ["@index", "@key", "@first", "@last"];
        if !KNOWN.contains(&name) {
            return Err(Problem::unknown("name", name, KNOWN).field(name));
        }
        let counted = self.frames.iter().rev().filter_map(|frame| frame.turn.as_ref()).nth(up);
        let Some(turn) = counted.or_else(|| outside.iter().rev().find_map(|frame| frame.turn.as_ref())) else {
            return Err(Problem::new(format!("unknown name `{name}`: there is no loop for it here"))
                .hint("it means something only inside `each`, and each `../` steps out of one loop"));
        };
        Ok(match name {
            "@index" => Value::int(turn.index as i64),
            "@first" => Value::Bool(turn.index == 0),
            "@last" => Value::Bool(turn.index + 1 == turn.count),
            _ => turn.key.clone(),
        })
    }

    fn name(&self, name: &str, frames: &[Frame]) -> Result<Binding, Problem> {
        for frame in frames.iter().rev() {
            if let Some(binding) = named(&frame.options, name) {
                return Ok(binding.clone());
            }
            if let Some(this) = frame.this.as_ref().filter(|this| self.has(this, name)) {
                return self.part(this, name);
            }
            if let Some(binding) = named(&frame.aliases, name) {
                return Ok(binding.clone());
            }
        }
        match self.results.named.get(name) {
            Some(value) => Ok(Some(Operand { origin: Some(self.results.origin_of(name)), ..value.clone().into() })),
            None => Err(self.alias_of_another(name).unwrap_or_else(|| self.unknown_name(name, frames).field(name))),
        }
    }

    fn has(&self, owner: &Binding, name: &str) -> bool {
        match owner {
            Some(owner) => matches!(&owner.value, Value::Row(row) if row.columns().names.contains(name)),
            None => self.columns().contains(name),
        }
    }

    fn part(&self, owner: &Binding, name: &str) -> Result<Binding, Problem> {
        match owner {
            Some(owner) => owner.part(name).map(Some).map_err(|problem| match &owner.value {
                // An alias's row has no grid.
                Value::Row(row) if row.columns().grid.is_none() => self.alias_of_another(name).unwrap_or(problem),
                _ => problem,
            }),
            None if name == "length" || name.parse::<i64>().is_ok() || self.columns().contains(name) => Ok(None),
            None => Err(Problem::unknown("column", name, self.columns()).field(name)),
        }
    }

    /// The problem with a name that only a used experiment has in its `use`.
    fn alias_of_another(&self, name: &str) -> Option<Problem> {
        let experiment = self.results.uses.all().find_map(|used| used.experiment.uses.get(name))?;
        Some(use_of_a_use(name, &experiment.text).field(name))
    }

    fn columns(&self) -> &IndexSet<String> {
        self.columns.get_or_init(|| {
            let results = self.results;
            let grids = results.with_used().flat_map(|results| results.grids.values());
            grids.flat_map(|grid| grid.columns().names.iter().cloned()).collect()
        })
    }

    fn unknown_name(&self, name: &str, frames: &[Frame]) -> Problem {
        let results = self.results;
        let mut known: Vec<&str> = Vec::new();
        for frame in frames {
            known.extend(frame.options.iter().chain(&frame.aliases).map(|(name, _)| name.as_str()));
            match &frame.this {
                Some(Some(Operand { value: Value::Row(row), .. })) => {
                    known.extend(row.columns().names.iter().map(String::as_str));
                }
                Some(None) => known.extend(self.columns().iter().map(String::as_str)),
                _ => {}
            }
        }
        let problem = Problem::unknown("name", name, known.into_iter().chain(results.named.keys().map(String::as_str)));
        if results.claims.contains_key(name) {
            problem.hint(format!("`{name}` is a claim: write {{{{#claim \"{name}\"}}}}…{{{{/claim}}}}"))
        } else if let Some((grid, _)) = results.grids.iter().find(|(_, grid)| grid.columns().names.contains(name)) {
            problem.hint(format!(
                "`{name}` is a column: name a row in [values], as in `best = \"= {grid}.at(…)\"`, \
                 and write {{{{best.{name}}}}}"
            ))
        } else if let Some(usage) = usage::of(name) {
            Problem::new(format!("`{name}` needs an argument")).hint(format!("write {usage}"))
        } else if results.named.is_empty() {
            problem.hint(format!("a lesson's names come from experiments/{}.toml", results.experiment.name))
        } else {
            problem
        }
    }
}

fn named<'a>(bindings: &'a [(String, Binding)], name: &str) -> Option<&'a Binding> {
    bindings.iter().find(|(known, _)| known == name).map(|(_, binding)| binding)
}
