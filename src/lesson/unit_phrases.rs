//! The symbols of units, which some languages write in their own way.

use super::phrase::Phrase;

macro_rules! symbols {
    ($($symbol:literal)*) => {
        &[$(Phrase {
            context: concat!("deney:unit.", $symbol),
            english: $symbol,
            turkish: $symbol,
            german: $symbol,
            purpose: "The symbol of a unit, after a number. If this is left empty, the international one is used.",
        }),*]
    };
}

impl Phrase {
    pub const OF_UNITS: &[Self] =
        symbols!("B" "kB" "MB" "GB" "TB" "PB" "EB" "KiB" "MiB" "GiB" "TiB" "PiB" "EiB" "s" "ms");
}

#[cfg(test)]
mod tests {
    use crate::locale::Unit;

    #[test]
    fn every_symbol_can_be_translated() {
        for symbol in Unit::ALL.into_iter().flat_map(Unit::symbols) {
            assert!(super::Phrase::OF_UNITS.iter().any(|phrase| phrase.english == *symbol), "{symbol}");
        }
    }
}
