//! `[explore]`: the settings that a reader can move.

use super::bindings::Bindings;
use super::setting::Form;
use super::{Experiment, Setting};
use crate::diagnostic::{Diagnostic, Problem};
use crate::expr::{Row, Scope, Value};
use crate::maps::HashSet;

const MAX_COMBINATIONS: usize = 500;

#[derive(Debug, Clone, Default)]
pub struct Exploration {
    /// In the order of the file; none if there is no `[explore]`.
    pub controls: Vec<Control>,
}

/// One param that a reader can move.
#[derive(Debug, Clone)]
pub struct Control {
    pub param: String,
    /// Each once. The declared value is always among them.
    pub choices: Vec<Value>,
    /// The place of the declared value in `choices`.
    pub declared: usize,
    /// Each choice with its place in the file.
    settings: Vec<Setting>,
}

/// For each control, a place in its `choices`.
pub type Combination = Vec<usize>;

impl Exploration {
    pub(super) fn new(experiment: &Experiment, declared: &Bindings<'_>) -> Result<Self, Diagnostic> {
        let (mut controls, mut combinations) = (Vec::new(), 1_usize);
        for (name, setting) in &experiment.explore {
            let control = Control::new(name, setting, &experiment.params[name], declared)?;
            combinations = combinations.saturating_mul(control.choices.len());
            if combinations > MAX_COMBINATIONS {
                let problem = Problem::new(format!(
                    "with these choices there are {combinations} combinations to explore, past the limit of {MAX_COMBINATIONS}"
                ));
                let hint = "each is measured ahead of time, and the declared value counts as a choice; offer fewer";
                return Err(problem.hint(hint).at(&setting.span));
            }
            controls.push(control);
        }
        Ok(Self { controls })
    }

    /// All of them, the last control varying fastest.
    pub fn combinations(&self) -> Vec<Combination> {
        let mut combinations = vec![Combination::new()];
        for control in &self.controls {
            let extend = |start: &Combination| {
                (0..control.choices.len()).map(|choice| [start, &[choice][..]].concat()).collect::<Vec<_>>()
            };
            combinations = combinations.iter().flat_map(extend).collect();
        }
        combinations
    }

    /// Such as `ttl_s = 5, burst = 10`.
    pub fn describe(&self, combination: &[usize]) -> String {
        let chosen = self.controls.iter().zip(combination);
        Row::describe(chosen.map(|(control, choice)| (control.param.as_str(), &control.choices[*choice])))
    }

    /// The experiment as if its params were declared with these choices. Its [`super::Names`] are the same, and a
    /// grid that sets one of these params still does.
    pub fn experiment_at(&self, experiment: &Experiment, combination: &[usize]) -> Experiment {
        let mut changed = Experiment { is_overridden: true, explore: Default::default(), ..experiment.clone() };
        for (control, choice) in self.controls.iter().zip(combination) {
            changed.params[&control.param] = control.settings[*choice].clone();
        }
        changed
    }
}

impl Control {
    fn new(name: &str, list: &Setting, param: &Setting, bindings: &Bindings<'_>) -> Result<Self, Diagnostic> {
        if !matches!(bindings.eval(list)?, Value::List(items) if !items.is_empty()) {
            let problem = Problem::new(format!("the choices of `{name}` must be a list of one value or more"));
            return Err(problem.hint(format!("as in `{name} = [2, 5, 10]`")).at(&list.span));
        }
        let value = bindings.get(name).map_err(|problem| problem.at(&param.span))?;
        let (mut choices, mut settings, mut seen) = (Vec::new(), Vec::new(), HashSet::default());
        for setting in bindings.literals(list)? {
            let choice = bindings.eval(&setting)?;
            if !can_replace(&choice, &value) {
                let problem = Problem::new(format!(
                    "`{name}` is {}, so {} is no choice for it",
                    value.describe(),
                    choice.describe()
                ));
                return Err(problem
                    .hint("give choices like the declared value; a number has no quotes")
                    .at(&setting.span));
            }
            if seen.insert(choice.key()) {
                choices.push(choice);
                settings.push(setting);
            }
        }
        let declared = choices.iter().position(|choice| *choice == value).unwrap_or_else(|| {
            let place = place_in_order(&choices, &value);
            settings.insert(place, Setting { form: Form::Literal(value.clone()), ..param.clone() });
            choices.insert(place, value);
            place
        });
        Ok(Self { param: name.to_owned(), choices, declared, settings })
    }
}

/// A number and a word, such as `"never"`, can stand for each other.
fn can_replace(choice: &Value, declared: &Value) -> bool {
    !matches!(choice, Value::Row(_) | Value::Grid(_)) && crate::expr::equal(choice, declared).is_ok()
}

/// Where a number belongs among rising or falling numbers. A word goes last.
fn place_in_order(choices: &[Value], value: &Value) -> usize {
    let Ok(number) = value.number() else { return choices.len() };
    let numbers: Vec<_> = choices.iter().map_while(|choice| choice.number().ok()).collect();
    let is_falling = numbers.len() > 1 && numbers.is_sorted_by(|a, b| a.compare(*b).is_gt());
    numbers.iter().take_while(|other| other.compare(number).is_gt() == is_falling).count()
}
