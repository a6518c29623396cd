//! The value of a tag or of an argument: a name, a literal, or a helper that can stand in parentheses.

use super::scope::{Binding, Operand, Scope};
use super::usage;
use crate::diagnostic::Problem;
use crate::expr::{self, Value};
use crate::lesson::words::Words;
use crate::results::{Origin, Results};
use crate::template::{Argument, Call};

#[derive(Clone, Copy)]
pub struct Evaluator<'a> {
    pub scope: &'a Scope<'a>,
    pub words: Words<'a>,
}

impl Evaluator<'_> {
    pub fn binding(self, argument: &Argument) -> Result<Binding, Problem> {
        match argument {
            Argument::Call(call) if call.is_placeholder() => self.scope.path(&call.path),
            _ => self.argument(argument).map(Some),
        }
    }

    pub fn argument(self, argument: &Argument) -> Result<Operand, Problem> {
        match argument {
            Argument::Literal(value) => Ok(value.clone().into()),
            Argument::Call(call) => self.call(call),
        }
    }

    pub fn call(self, call: &Call) -> Result<Operand, Problem> {
        if !call.is_placeholder() {
            return self.helper(call);
        }
        self.scope.path(&call.path)?.ok_or_else(|| Problem::absence("the list is empty"))
    }

    /// An argument that names something in the experiment.
    pub fn quoted(self, argument: &Argument) -> Result<String, Problem> {
        match self.argument(argument).map(|operand| operand.value) {
            Ok(Value::Text(text)) => Ok(text.to_string()),
            Err(problem) if problem.is_absence => Err(problem),
            _ => Err(Problem::new(format!("expected a name in quotes, found {argument}"))
                .hint(format!("write \"{argument}\""))
                .field(argument.to_string())),
        }
    }

    fn helper(self, call: &Call) -> Result<Operand, Problem> {
        usage::check(call)?;
        match call.name() {
            "cell" => return self.cell(call),
            "label" => return self.label(&self.quoted(&call.arguments[0])?),
            _ => {}
        }
        let operands = self.arguments(call)?;
        let values: Vec<&Value> = operands.iter().map(|operand| &operand.value).collect();
        let truth = match (call.name(), &values[..]) {
            ("lookup", [_, key]) => return operands[0].part(&key.to_string()),
            ("len", [value]) => return expr::function("len", (*value).clone()).map(Operand::from),
            ("plain", [value]) => return value.number().map(|_| Value::text(&value.to_string()).into()),
            ("bare", [value]) => return value.number().map(|_| Operand { is_bare: true, ..operands[0].clone() }),
            ("not", [a]) => !a.is_truthy(),
            ("and", _) => values.iter().all(|value| value.is_truthy()),
            ("or", _) => values.iter().any(|value| value.is_truthy()),
            ("eq" | "ne", _) => self.are_equal(&operands[0], &operands[1])? == (call.name() == "eq"),
            ("gt", [a, b]) => a.compare(b)?.is_gt(),
            ("gte", [a, b]) => a.compare(b)?.is_ge(),
            ("lt", [a, b]) => a.compare(b)?.is_lt(),
            ("lte", [a, b]) => a.compare(b)?.is_le(),
            _ => return Err(usage::misused(call)),
        };
        Ok(Value::Bool(truth).into())
    }

    /// An absent value isn't always an error, so it must not hide a misspelt name after it.
    fn arguments(self, call: &Call) -> Result<Vec<Operand>, Problem> {
        let (mut operands, mut absence) = (Vec::new(), None);
        for argument in &call.arguments {
            match self.argument(argument) {
                Ok(operand) => operands.push(operand),
                Err(problem) if problem.is_absence => absence = absence.or(Some(problem)),
                Err(problem) => return Err(problem),
            }
        }
        absence.map_or(Ok(operands), Err)
    }

    /// Refuses a comparison that would come out the same whatever was measured.
    fn are_equal(self, a: &Operand, b: &Operand) -> Result<bool, Problem> {
        for (measured, typed) in [(a, b), (b, a)] {
            if let (Some(origin), None, Value::Text(word)) = (&measured.origin, &typed.origin, &typed.value) {
                self.words.results.check_word(origin, word)?;
            }
        }
        expr::equal(&a.value, &b.value)
    }

    fn cell(self, call: &Call) -> Result<Operand, Problem> {
        let typed = self.quoted(&call.arguments[0])?;
        let (results, name) = self.words.results.owner_of(&typed, |results, name| results.grids.contains_key(name));
        let grids = &results.grids;
        let grid = grids.get(name).ok_or_else(|| Problem::unknown("grid", name, grids.keys()).field(name))?;
        let mut filter = Vec::new();
        for (axis, value) in &call.options {
            filter.push((axis.clone(), self.argument(value)?.value));
        }
        Operand::from(Value::Row(grid.at(&filter)?)).part(&self.quoted(&call.arguments[1])?)
    }

    fn label(self, typed: &str) -> Result<Operand, Problem> {
        let origin_in = |results: &Results, column: &str| {
            let grid = results.grids.values().find(|grid| grid.columns().names.contains(column))?;
            Some(Origin::new(grid.columns(), column))
        };
        let (results, column) = self.words.results.owner_of(typed, |results, name| origin_in(results, name).is_some());
        match origin_in(results, column) {
            Some(origin) => Ok(Value::text(&self.words.column(&origin)).into()),
            None => Err(Problem::unknown("column", column, results.experiment.columns.keys()).field(column)),
        }
    }
}
