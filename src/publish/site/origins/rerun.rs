//! The command that gives a page's number again.

/// What `deney run` needs, besides an experiment's name, to give a page's numbers.
#[derive(Debug, Clone, Default)]
pub struct Rerun {
    /// The lesson's own.
    pub experiment: String,
    /// `NAME=VALUE` for each control that has been moved.
    pub settings: Vec<String>,
    pub needs_permission: bool,
}

impl Rerun {
    /// Up to `flag`, which takes one more word.
    pub(super) fn command(&self, experiment: &str, flag: &str) -> String {
        let mut words = vec!["deney", "run", experiment];
        if experiment == self.experiment {
            words.extend(self.settings.iter().flat_map(|setting| ["--set", setting]));
        }
        words.extend(self.needs_permission.then_some("--allow-commands"));
        words.push(flag);
        let quoted: Vec<String> = words.into_iter().map(for_shell).collect();
        quoted.join(" ")
    }
}

/// `shlex` alone would also quote every `=` and every letter outside ASCII.
pub(super) fn for_shell(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=".contains(c)) {
        word.to_owned()
    } else {
        shlex::try_quote(word).unwrap_or_default().into_owned()
    }
}

/// The expression for a column of a grid, or for its cell in one row. A row goes by its place, since its keys may be
/// private.
pub(super) fn expression(grid: &str, row: Option<usize>, column: &str) -> String {
    let row = row.map(|place| format!("[{place}]")).unwrap_or_default();
    let is_name = column.chars().all(|c| c.is_alphanumeric() || c == '_') && !column.starts_with(char::is_numeric);
    if is_name { format!("{grid}{row}.{column}") } else { format!("{grid}{row}[{}]", serde_json::Value::from(column)) }
}
