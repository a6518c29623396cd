//! German numbers in words, as they are counted: "eins", "einhundertdreiundzwanzig", "zwei Millionen".

use std::sync::LazyLock;

use super::comparing::{Beside, Comparing, Phrases, numbered};
use super::{And, Grammar, Numerals, thousands, valued};

#[rustfmt::skip]
const SMALL: [&str; 20] = [
    "null", "ein", "zwei", "drei", "vier", "fünf", "sechs", "sieben", "acht", "neun",
    "zehn", "elf", "zwölf", "dreizehn", "vierzehn", "fünfzehn", "sechzehn", "siebzehn", "achtzehn", "neunzehn",
];
const TENS: [&str; 10] =
    ["", "", "zwanzig", "dreißig", "vierzig", "fünfzig", "sechzig", "siebzig", "achtzig", "neunzig"];
const SCALES: [&str; 6] = ["", "tausend", "Million", "Milliarde", "Billion", "Billiarde"];
const PLURAL_SCALES: [&str; 6] = ["", "", "Millionen", "Milliarden", "Billionen", "Billiarden"];

pub(super) struct German {
    has_sharp_s: bool,
}

pub(super) const STANDARD: German = German { has_sharp_s: true };
pub(super) const SWISS: German = German { has_sharp_s: false };

impl Grammar for German {
    fn numerals(&self) -> Option<&dyn Numerals> {
        Some(self)
    }

    fn comparing(&self) -> Option<&'static Comparing> {
        Some(&COMPARING)
    }
}

impl Numerals for German {
    fn spell(&self, number: u64) -> String {
        if number == 0 {
            return SMALL[0].to_owned();
        }
        let mut words = String::new();
        for (group, power) in thousands(number) {
            words += &match power {
                0 => below_thousand(group, "eins"),
                1 => below_thousand(group, "ein") + SCALES[1],
                _ if group == 1 => format!("eine {} ", SCALES[power]),
                _ => format!("{} {} ", below_thousand(group, "eine"), PLURAL_SCALES[power]),
            };
        }
        let words = words.trim_end();
        if self.has_sharp_s { words.to_owned() } else { words.replace('ß', "ss") }
    }

    fn minus(&self) -> &'static str {
        "minus"
    }

    fn parts(&self) -> Vec<(&'static str, u64)> {
        let scale = |power| 1000_u64.pow(power);
        let tens = valued(&TENS, |place| u64::from(place) * 10);
        let others = vec![("eins", 1), ("eine", 1), ("hundert", 100)];
        [valued(&SMALL, u64::from), tens, others, valued(&SCALES, scale), valued(&PLURAL_SCALES, scale)].concat()
    }

    fn and(&self) -> Option<And> {
        Some(And::WithinWord("und"))
    }
}

/// `one` is the form of a 1 at the end, which depends on what follows.
fn below_thousand(number: usize, one: &str) -> String {
    let hundreds = if number >= 100 { format!("{}hundert", SMALL[number / 100]) } else { String::new() };
    match number % 100 {
        0 => hundreds,
        1 => hundreds + one,
        rest @ 2..20 => hundreds + SMALL[rest],
        rest if rest % 10 == 0 => hundreds + TENS[rest / 10],
        rest => format!("{hundreds}{}und{}", SMALL[rest % 10], TENS[rest / 10]),
    }
}

static COMPARING: LazyLock<Comparing> = LazyLock::new(|| Comparing {
    order: Phrases::new(
        "mehr, weniger, meiste*, wenigste*, besser*, beste*, schlechter*, schlechteste*, höher*, höchste*, niedriger*, \
        niedrigste*, größer*, größte*, kleiner*, kleinste*, geringer*, geringste*, länger*, längste*, kürzer*, \
        kürzeste*, schneller*, schnellste*, langsamer*, langsamste*, billiger*, billigste*, günstiger*, günstigste*, \
        teurer*, teuerste*, steig*, stieg*, sink*, sank*, senk*, fällt, fallen, fiel*, wächst, wachsen, wuchs*, \
        schrumpf*, erhöh*, verringer*, verbesser*, verschlechter*, reduzier*, übertr*, übersteig*, gewinn*, verliert, \
        schlägt, vorn, spart, oberhalb, unterhalb",
    ),
    degree: Phrases::new(
        "viel, weit, weitaus, wenig, winzig*, vernachlässig*, riesig*, enorm*, deutlich*, erheblich*, drastisch*, \
        dramatisch*, stark*, steil*, nur #, bloß, sehr, selten*, Bruchteil*, Größenordnung*, explodier*, \
        proportional*",
    ),
    nearness: Phrases::new("kaum, fast, nahezu, beinahe, praktisch, etwas, leicht, knapp, geringfügig*"),
    majority: Phrases::new("meist, Mehrheit, Minderheit, Großteil*, überwiegend*"),
    likeness: Phrases::new(
        "gleich*, dieselbe*, derselbe*, dasselbe, denselben, demselben, identisch*, ähnlich*, vergleichbar*, \
        konstant*, stabil*, unverändert*, bleib*, genauso, ebenso, flach*",
    ),
    totality: Phrases::new("kein*, nie, niemals, nichts, null, alle*, jede*, immer, vollständig*, verschwind*"),
    hints: Phrases::new(
        "vor, nach, früher, später, über, unter, zuerst, zuletzt, hoch, niedrig, passt, passen, erreich*, noch, \
        schon, nur, Abstand, Unterschied, Ziel, wähl*",
    ),
    neutral: Phrases::new("gleichzeitig*, nicht mehr, nicht nur, wie viel*, vor allem"),
    general: Phrases::new("wenn, falls, meist, meistens, oft, kann, können, könnte, würde, sollte"),
    of_the_run: Phrases::new("unser*, hier, Tabelle, Zeile, Spalte"),
    of_the_reader: Phrases::new("Ihr, Ihre*, du, versuchen Sie, probieren Sie"),
    row_places: numbered(&[
        ("erste* Zeile", 0.0),
        ("zweite* Zeile", 1.0),
        ("dritte* Zeile", 2.0),
        ("vorletzte* Zeile, letzten beiden", -2.0),
        ("letzte* Zeile, letzten beiden", -1.0),
    ]),
    superlative: Phrases::new("*ste, *sten, *ster, *stes"),
    durations: numbered(&[
        ("Millisekunde*", 0.001),
        ("Sekunde*", 1.0),
        ("Minute*", 60.0),
        ("Stunde*", 3600.0),
        ("Tag, Tage*", 86400.0),
        ("Woche*", 604_800.0),
    ]),
    about: Beside::new("etwa, rund, ungefähr, circa, fast, nahezu, beinahe, knapp, gut, ~, ≈", ""),
    above: Beside::new("mehr als, über, mindestens, >, ≥", "oder mehr"),
    below: Beside::new("weniger als, unter, höchstens, bis zu, <, ≤", "oder weniger"),
    proportions: numbered(&[
        ("die Hälfte, der Hälfte, Hälfte, halb, halbe*, halbier*", 0.5),
        ("anderthalb*, eineinhalb*", 1.5),
        ("doppelt*, verdoppel*, zweimal, zweifach*", 2.0),
        ("verdreifach*, dreimal, dreifach*", 3.0),
        ("vervierfach*, viermal, vierfach*", 4.0),
        ("fünfmal, fünffach*", 5.0),
        ("sechsmal, sechsfach*", 6.0),
        ("siebenmal, siebenfach*", 7.0),
        ("achtmal, achtfach*", 8.0),
        ("neunmal, neunfach*", 9.0),
        ("verzehnfach*, zehnmal, zehnfach*", 10.0),
        ("hundertmal, hundertfach*", 100.0),
    ]),
    numerators: numbered(&[("ein, einem, eines", 1.0), ("zwei", 2.0), ("drei", 3.0), ("vier", 4.0), ("neun", 9.0)]),
    denominators: numbered(&[
        ("Drittel*", 3.0),
        ("Viertel*", 4.0),
        ("Fünftel*", 5.0),
        ("Sechstel*", 6.0),
        ("Achtel*", 8.0),
        ("Zehntel*", 10.0),
        ("Hundertstel*", 100.0),
    ]),
    is_denominator_first: false,
    times: Phrases::new("mal, - mal, fach*, - fach*, x, ×"),
    factor: Phrases::new("Faktor"),
    out_of: Phrases::new(""),
    parts_of: Vec::new(),
    half: Phrases::new("halbe*, eine* halbe*"),
    articles: Phrases::new("eine, einer, einem"),
    single: Phrases::new("einzige*"),
    sole: Beside::new("nur, genau", ""),
    no_amounts: Phrases::new("erste* Hälfte, zweite* Hälfte, # . Perzentil*"),
});
