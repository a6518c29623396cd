//! The kinds of callout that tools have, and how each is shown.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Callout {
    pub look: Look,
    pub fold: Fold,
    /// Its title when the author gives none, for a kind that its look's word would misname. It is in English.
    pub own_name: Option<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Note,
    Tip,
    Important,
    Warning,
    Caution,
    Solution,
    /// A tab, or a kind that we don't know.
    Plain,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    Never,
    Open,
    Closed,
}

/// Each look, with the kinds that take its word as their title, and the kinds that keep their own name.
const KINDS: [(Look, &str, &str); 6] = [
    (Look::Note, "note info", "Abstract Summary Example Question Quote Todo Details"),
    (Look::Tip, "tip hint", "Success Check Done"),
    (Look::Important, "important", ""),
    (Look::Warning, "warning attention", ""),
    (Look::Caution, "caution danger", "Error Failure Bug"),
    (Look::Solution, "solution answer", ""),
];
/// A reader opens these when ready.
const FOLDED: [&str; 5] = ["solution", "answer", "spoiler", "details", "dropdown"];

impl Callout {
    pub(super) fn named(kind: &str) -> Self {
        let is_kind = |name: &str| !kind.is_empty() && name.eq_ignore_ascii_case(kind);
        let fold = if FOLDED.into_iter().any(is_kind) { Fold::Closed } else { Fold::Never };
        for (look, with_its_word, with_own_name) in KINDS {
            let own_name = with_own_name.split(' ').find(|name| is_kind(name));
            if own_name.is_some() || with_its_word.split(' ').any(is_kind) {
                return Self { look, fold, own_name };
            }
        }
        Self { look: Look::Plain, fold, own_name: None }
    }
}
