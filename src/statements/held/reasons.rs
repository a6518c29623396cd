//! Why a sentence is held, as data and in the words of the languages that the tool speaks.

use crate::locale::Locale;

#[derive(Debug, Clone)]
pub struct Reason {
    pub(super) cause: Cause,
    /// The typed number or the word that is in doubt.
    pub(super) subject: String,
    pub shifts: Vec<Shift>,
}

/// A reason that is only a guess, with a rough chance that the sentence is false for it.
pub struct Doubt {
    pub chance: f64,
    pub reason: Reason,
}

/// One number or setting, then and now, as a reader sees it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Shift {
    pub label: String,
    pub then: String,
    pub now: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Order,
    Sign,
    Zero,
    Unit,
    Typed,
    Unexplained,
    Parted,
    OrderNearby,
    Proportions,
    Many,
    Switch,
}

impl Cause {
    /// In English, Turkish and German. `#` stands for the subject.
    fn texts(self) -> [&'static str; 3] {
        match self {
            Self::Order => [
                "two of its numbers have changed order",
                "iki sayısının sırası değişti",
                "zwei seiner Zahlen haben die Reihenfolge gewechselt",
            ],
            Self::Sign => [
                "one of its numbers has changed sign",
                "bir sayısının işareti değişti",
                "eine seiner Zahlen hat das Vorzeichen gewechselt",
            ],
            Self::Zero => [
                "one of its numbers has become zero, or ceased to be",
                "bir sayısı sıfır oldu ya da sıfır olmaktan çıktı",
                "eine seiner Zahlen ist null geworden oder ist es nicht mehr",
            ],
            Self::Unit => [
                "a unit that `bare` hides has changed",
                "`bare` ile gizlenen bir birim değişti",
                "eine Einheit, die `bare` verbirgt, hat sich geändert",
            ],
            Self::Typed => [
                "“#” is typed, and what it stood for has changed",
                "“#” elle yazılmış, karşılığı ise değişti",
                "„#“ ist getippt, und wofür es stand, hat sich geändert",
            ],
            Self::Unexplained => [
                "“#” is typed, and a number that it may come from has changed",
                "“#” elle yazılmış, türetilmiş olabileceği bir sayı ise değişti",
                "„#“ ist getippt, und eine Zahl, aus der es stammen kann, hat sich geändert",
            ],
            Self::Parted => [
                "“#” stood in several cells, which now differ",
                "“#” birkaç hücrede birden vardı, bunlar artık farklı",
                "„#“ stand in mehreren Zellen, die sich jetzt unterscheiden",
            ],
            Self::OrderNearby => [
                "it says “#”, and numbers near it have changed order",
                "“#” diyor, çevresindeki sayıların sırası ise değişti",
                "er sagt „#“, und Zahlen in seiner Nähe haben die Reihenfolge gewechselt",
            ],
            Self::Proportions => [
                "it says “#”, and numbers near it have moved a good deal",
                "“#” diyor, çevresindeki sayılar ise epey değişti",
                "er sagt „#“, und Zahlen in seiner Nähe haben sich stark verschoben",
            ],
            Self::Many => [
                "other sentences are in faint doubt too, so reread the whole lesson",
                "başka cümleler de biraz şüpheli, dersin tamamını yeniden okuyun",
                "weitere Sätze sind leicht zweifelhaft, lesen Sie also die ganze Lektion noch einmal",
            ],
            Self::Switch => [
                "a setting has changed that no placeholder, table or claim reads",
                "hiçbir yer tutucunun, tablonun ya da iddianın okumadığı bir ayar değişti",
                "eine Einstellung hat sich geändert, die kein Platzhalter, keine Tabelle und keine Behauptung liest",
            ],
        }
    }
}

/// One of three texts, in English, Turkish and German, for a reader of this language. With none, it is English.
pub fn in_language([english, turkish, german]: [&'static str; 3], locale: Option<&Locale>) -> &'static str {
    match locale.map(Locale::language) {
        Some("tr") => turkish,
        Some("de") => german,
        _ => english,
    }
}

impl Reason {
    pub(super) fn new(cause: Cause, subject: &str, shifts: impl Into<Vec<Shift>>) -> Self {
        Self { cause, subject: subject.to_owned(), shifts: shifts.into() }
    }

    /// Without its numbers.
    pub fn summary(&self, locale: Option<&Locale>) -> String {
        in_language(self.cause.texts(), locale).replace('#', &self.subject)
    }

    pub fn describe(&self, locale: Option<&Locale>) -> String {
        let shifts: Vec<String> = self.shifts.iter().map(Shift::to_string).collect();
        if shifts.is_empty() {
            self.summary(locale)
        } else {
            format!("{} ({})", self.summary(locale), shifts.join("; "))
        }
    }
}

impl std::fmt::Display for Shift {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if !self.label.is_empty() {
            write!(f, "{}: ", self.label)?;
        }
        if self.then == self.now { f.write_str(&self.now) } else { write!(f, "{} → {}", self.then, self.now) }
    }
}
