//! The names that a file can have on Windows, macOS and Linux alike. A course is shared between them, so what one of
//! them can't hold is refused on all.

use icu_casemap::CaseMapper;
use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::Problem;
use crate::maps::HashMap;

/// Why some system can't hold a name.
#[derive(Debug, PartialEq)]
pub struct Unportable(String);

impl Unportable {
    /// `subject` is what has the name, such as a file.
    pub fn problem(&self, subject: &str) -> Problem {
        Problem::new(format!("{subject} won't work on every system: {}", self.0)).hint("give it another name")
    }
}

/// `path` has `/` between its parts.
pub fn check(path: &str) -> Result<(), Unportable> {
    for part in path.split('/') {
        let reason = if let Some(sign) = part.chars().find(|&sign| sign < ' ' || r#"<>:"\|?*"#.contains(sign)) {
            let sign = if sign < ' ' { sign.escape_debug().to_string() } else { sign.to_string() };
            format!("Windows allows no `{sign}` in a name")
        } else if is_device(part) {
            format!("Windows keeps the name `{}` for a device", before_extensions(part))
        } else if part.ends_with(['.', ' ']) {
            format!("Windows drops the dot or space at the end of `{part}`")
        } else {
            continue;
        };
        return Err(Unportable(reason));
    }
    Ok(())
}

/// Whether Windows takes a file or folder of this name for a device, as it does `aux` and `Aux.tar.gz`.
pub fn is_device(name: &str) -> bool {
    let name = before_extensions(name).to_ascii_lowercase();
    match name.strip_prefix("com").or_else(|| name.strip_prefix("lpt")) {
        Some(number) => number.chars().count() == 1 && "0123456789¹²³".contains(number),
        None => ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&name.as_str()),
    }
}

fn before_extensions(name: &str) -> &str {
    name.split('.').next().unwrap_or(name).trim_end_matches(' ')
}

/// The files of one folder, at any depth, by their paths with `/`.
#[derive(Default)]
pub struct FileNames {
    /// The first spelling of each file and folder, by its [`folded`] one.
    spellings: HashMap<String, String>,
}

impl FileNames {
    /// For a file or folder that is there already, whatever its name.
    pub fn note(&mut self, path: &str) {
        self.spellings.entry(folded(path)).or_insert_with(|| path.to_owned());
    }

    /// Like [`check`], and also refuses a file or folder that some system would take for an earlier one.
    pub fn add(&mut self, path: &str) -> Result<(), Unportable> {
        check(path)?;
        let folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
        for own in folders.chain([path]) {
            let first = self.spellings.entry(folded(own)).or_insert_with(|| own.to_owned());
            if first != own {
                return Err(Unportable(match first.nfc().eq(own.nfc()) {
                    true => format!("`{own}` is there in two Unicode forms, which macOS can't tell apart"),
                    false => format!("Windows and macOS can't tell `{own}` from `{first}`"),
                }));
            }
        }
        Ok(())
    }
}

/// Names that a disk may take for the same are equal in this form. `ı` and `i` stay apart, as they do on those disks.
pub fn folded(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    CaseMapper::new().fold_string(&name.nfd().collect::<String>()).nfd().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_windows_reserves_is_refused_in_any_part_of_a_path() {
        let devices = ["con", "PRN", "Aux", "nul", "com0", "COM9", "lpt1", "com¹", "LPT³", "conin$", "CONOUT$"];
        for device in devices {
            for path in ["@", "@.md", "@.tar.gz", "@ .md", "a/@", "@/a.md"].map(|path| path.replace('@', device)) {
                assert_eq!(check(&path), Err(Unportable(format!("Windows keeps the name `{device}` for a device"))));
            }
        }
        for path in ["a<", "a>", "a:b", "\"a", "a\\b", "a|b", "a?/b", "*", "a\tb", "a\u{1f}", "a.", "a ", "a./b"] {
            assert!(check(path).is_err(), "{path}");
        }
        for path in ["auxiliary", "a.aux", "com", "com10", "com12", "con-1", ".nul", " a", "a b/ç.d", "a'#%&+,;=@"] {
            assert_eq!(check(path), Ok(()), "{path}");
        }
    }

    #[test]
    fn twins_are_those_of_case_and_of_unicode_form() {
        let are_twins = |one: &str, other: &str| {
            let mut names = FileNames::default();
            names.add(one).unwrap();
            names.add(other).is_err()
        };
        let twins = [("a", "A"), ("ölçü", "ÖLÇÜ"), ("é", "e\u{301}"), ("É", "e\u{301}"), ("ς", "σ"), ("maß", "MASS")];
        for (one, other) in twins.into_iter().chain([("A/x", "a/y"), ("x/A", "x/a/y")]) {
            assert!(are_twins(one, other), "{one} {other}");
        }
        for (one, other) in [("a", "a"), ("a/x", "a/y"), ("x/a", "y/A"), ("sınır", "sinir"), ("é", "e")] {
            assert!(!are_twins(one, other), "{one} {other}");
        }
    }
}
