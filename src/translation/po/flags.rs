//! An entry's flags, kept as they were written.

const FUZZY: &str = "fuzzy";
/// What may follow the `#` of a line of flags. gettext's tools write the first, and read the others too.
pub(super) const MARKS: [char; 3] = [',', '=', '!'];

/// Lines of flags, each without its `#` but with its mark.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Flags {
    pub(super) lines: Vec<String>,
}

/// gettext parts flags at a comma or a space.
fn flags_in(line: &str) -> impl Iterator<Item = &str> {
    line[1..].split(|c: char| c == ',' || c.is_whitespace()).filter(|flag| !flag.is_empty())
}

impl Flags {
    pub fn contains(&self, flag: &str) -> bool {
        self.lines.iter().flat_map(|line| flags_in(line)).any(|own| own == flag)
    }

    pub fn is_fuzzy(&self) -> bool {
        self.contains(FUZZY)
    }

    /// On a line of its own, which a translator can delete. It is the last, since older gettext reads only that one.
    pub fn set_fuzzy(&mut self) {
        if !self.is_fuzzy() {
            self.lines.push(format!(", {FUZZY}"));
        }
    }

    pub fn clear_fuzzy(&mut self) {
        self.remove(FUZZY);
    }

    /// On a line above the others, so that `fuzzy` stays on the last one.
    pub fn add(&mut self, flag: &str) {
        if !self.contains(flag) {
            self.lines.insert(0, format!(", {flag}"));
        }
    }

    pub fn remove(&mut self, flag: &str) {
        for line in self.lines.iter_mut().filter(|line| flags_in(line).any(|own| own == flag)) {
            let without = |item: &str| item.split_whitespace().filter(|own| *own != flag).collect::<Vec<_>>().join(" ");
            let others: Vec<String> = line[1..].split(',').map(without).filter(|item| !item.is_empty()).collect();
            *line = if others.is_empty() { String::new() } else { format!("{} {}", &line[..1], others.join(", ")) };
        }
        self.lines.retain(|line| !line.is_empty());
    }
}
