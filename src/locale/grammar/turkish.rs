//! Turkish numbers in words, and the suffixes and clitics after a number, respelled for its last spoken word.

use std::sync::LazyLock;

use super::comparing::{Beside, Comparing, Phrases, numbered};
use super::harmony::Stem::*;
use super::harmony::{
    self, BARE, Harmony, Morpheme, NOMINAL, NumberNames, OWNABLE, PLAIN, PREDICATE, PRONOMINAL, morpheme,
};
use super::{Adjustment, Ending, Grammar, Numerals, thousands, valued};
use crate::diagnostic::{Problem, Severity};
use crate::locale::{Unit, fold};

const APOSTROPHES: [char; 5] = ['\'', '’', '‘', 'ʼ', '´'];

const NAMES: NumberNames = NumberNames {
    units: ["sıfır", "bir", "iki", "üç", "dört", "beş", "altı", "yedi", "sekiz", "dokuz"],
    tens: ["", "on", "yirmi", "otuz", "kırk", "elli", "altmış", "yetmiş", "seksen", "doksan"],
    hundred: "yüz",
    scales: ["", "bin", "milyon", "milyar", "trilyon", "katrilyon"],
};
/// "Dört" before a vowel.
const SOFT_FOUR: &str = "dörd";
/// With a suffix, these are mostly other words: "biri" (someone), "ona" (to it), "yüzden" (because), "binen" (riding).
const HOMONYMS: [u64; 4] = [1, 10, 100, 1000];

/// The singular "your" is left out: `ini` and `inde` after a number are the third person's.
const MORPHEMES: &[Morpheme] = &[
    morpheme("(I)ncI", &[Numeral], Noun),
    morpheme("(ş)Ar", &[Numeral], Noun),
    morpheme("lIK", BARE, Noun),
    morpheme("lI", BARE, Noun),
    morpheme("sIz", BARE, Noun),
    morpheme("CI", BARE, Noun),
    morpheme("lAr", &[Numeral, Noun, Relative], Plural),
    morpheme("(s)I", OWNABLE, Possessed),
    morpheme("(I)mIz", OWNABLE, Owned),
    morpheme("(I)nIz", OWNABLE, Owned),
    morpheme("(y)I", PLAIN, Closed),
    morpheme("(y)A", PLAIN, Declined),
    morpheme("DA", PLAIN, Located),
    morpheme("DAn", PLAIN, Declined),
    morpheme("CA", &[Plural], Declined),
    morpheme("nI", PRONOMINAL, Closed),
    morpheme("nA", PRONOMINAL, Declined),
    morpheme("nDA", PRONOMINAL, Located),
    morpheme("nDAn", PRONOMINAL, Declined),
    morpheme("(n)In", NOMINAL, Located),
    morpheme("(y)lA", NOMINAL, Declined),
    morpheme("ki", &[Located], Relative),
    morpheme("DIr", PREDICATE, Closed),
    morpheme("DIrlAr", PREDICATE, Closed),
    morpheme("(y)DI", PREDICATE, Declined),
    morpheme("(y)mIş", PREDICATE, Declined),
    morpheme("(y)sA", PREDICATE, Closed),
    morpheme("(y)ken", PREDICATE, Closed),
];

const HARMONY: Harmony = Harmony {
    morphemes: MORPHEMES,
    clitics: &["dA", "mI", "mIdIr", "mIydI", "mIymIş"],
    spellings: &[('A', "ae"), ('e', "ae"), ('I', "ıiuü"), ('i', "ıiuü"), ('D', "dt"), ('C', "cç"), ('K', "kğ")],
    letter,
};

fn letter(sound: char, word: &str, before_vowel: bool) -> char {
    let is_voiceless = word.ends_with(['ç', 'f', 'h', 'k', 'p', 's', 'ş', 't']);
    match sound {
        'A' if harmony::has_back_vowel(word) => 'a',
        'A' => 'e',
        'I' => harmony::close_vowel(word),
        'D' if is_voiceless => 't',
        'C' if is_voiceless => 'ç',
        'K' if before_vowel => 'ğ',
        _ => sound.to_ascii_lowercase(),
    }
}

pub(super) struct Turkish;

impl Grammar for Turkish {
    fn numerals(&self) -> Option<&dyn Numerals> {
        Some(self)
    }

    fn comparing(&self) -> Option<&'static Comparing> {
        Some(&COMPARING)
    }

    fn adjust(&self, value: &Ending<'_>, after: &str) -> Option<Adjustment> {
        // A dot after digits makes an ordinal: `40.` is spoken "kırkıncı".
        let dot = if matches!(value, Ending::Digits(_)) && after.starts_with('.') { "." } else { "" };
        let rest = &after[dot.len()..];
        if rest.strip_prefix('\\').is_some_and(|rest| rest.starts_with(APOSTROPHES)) {
            return Some(Adjustment::new(&after[..=dot.len()], dot));
        }
        let suffix = rest.strip_prefix(APOSTROPHES).map_or("", harmony::leading_word);
        let apostrophe = rest.chars().next().map_or(0, char::len_utf8);
        let joint = &after[..dot.len() + if suffix.is_empty() { 0 } else { apostrophe }];
        let typed = &after[..joint.len() + suffix.len()];
        let mut word = match value {
            // The percent sign is written and spoken first.
            Ending::Digits(digits) | Ending::Percent(digits) => NAMES.last_word(digits),
            Ending::Unit(Unit::Bytes | Unit::BinaryBytes) => "bayt",
            Ending::Unit(Unit::Seconds | Unit::Milliseconds) => "saniye",
            Ending::Words(words) => last_of(words)?,
            Ending::Text(_) if suffix.is_empty() => return None,
            Ending::Text(_) => {
                return Some(Adjustment::refused(typed, Severity::Warning, harmony::suffix_after_text('\'')));
            }
        }
        .to_owned();
        if !dot.is_empty() {
            word += &HARMONY.respell(&word, "inci")?;
        }
        if suffix.is_empty() {
            let adjustment = Adjustment::new(dot, dot).with_clitics(&HARMONY, &word, after);
            return adjustment.filter(|adjustment| adjustment.length > dot.len());
        }
        let adjustment = match (respell_after(&word, suffix), value) {
            (Err(problem), _) => return Some(Adjustment::refused(typed, Severity::Error, problem)),
            (Ok(suffix), Ending::Words(words)) => {
                Adjustment { value: softened(words, &suffix), ..Adjustment::new(typed, suffix) }
            }
            (Ok(suffix), _) => Adjustment::new(typed, format!("{joint}{suffix}")),
        };
        adjustment.with_clitics(&HARMONY, &word, after)
    }
}

fn respell_after(word: &str, suffix: &str) -> Result<String, Problem> {
    // "Bayt" ends in a consonant whatever the number, and there the two suffixes are spelled alike.
    if harmony::is_ambiguous(suffix) && word != "bayt" {
        return Err(Problem::new(format!("the suffix `'{suffix}` may be accusative or possessive"))
            .hint("write `'yi` for the accusative (\"2'yi seç\") or `'si` for the possessive (\"isteklerin %2'si\")"));
    }
    HARMONY.respell(word, suffix).ok_or_else(|| {
        Problem::new(format!("unknown Turkish suffix `'{suffix:.41}`"))
            .hint("check its spelling, or write `\\'` for the apostrophe to leave the suffix as typed")
    })
}

/// The last word of a spelled number, in lower case.
fn last_of(words: &str) -> Option<&'static str> {
    let last = fold(words.rsplit(' ').next()?);
    Turkish.parts().into_iter().map(|(name, _)| name).find(|name| fold(name) == last)
}

/// The spelled number, if `suffix` changes it.
fn softened(words: &str, suffix: &str) -> Option<String> {
    let is_before_vowel = fold(suffix).starts_with(harmony::is_vowel);
    words.strip_suffix("ört").filter(|_| is_before_vowel).map(|start| format!("{start}örd"))
}

impl Numerals for Turkish {
    fn spell(&self, number: u64) -> String {
        if number == 0 {
            return NAMES.units[0].to_owned();
        }
        let mut words = Vec::new();
        for (group, power) in thousands(number) {
            // A hundred and a thousand take no "bir".
            if group >= 200 {
                words.push(NAMES.units[group / 100]);
            }
            if group >= 100 {
                words.push(NAMES.hundred);
            }
            words.push(NAMES.tens[group / 10 % 10]);
            if group % 10 > 0 && (group, power) != (1, 1) {
                words.push(NAMES.units[group % 10]);
            }
            words.push(NAMES.scales[power]);
        }
        words.retain(|word| !word.is_empty());
        words.join(" ")
    }

    fn minus(&self) -> &'static str {
        "eksi"
    }

    fn parts(&self) -> Vec<(&'static str, u64)> {
        let tens = valued(&NAMES.tens, |place| u64::from(place) * 10);
        let scales = valued(&NAMES.scales, |power| 1000_u64.pow(power));
        [valued(&NAMES.units, u64::from), tens, vec![(NAMES.hundred, 100), (SOFT_FOUR, 4)], scales].concat()
    }

    fn takes_suffix(&self, number: u64, suffix: &str) -> bool {
        // "Milyonlarca" is no exact number.
        let is_vague = suffix.starts_with("ler") || suffix.starts_with("lar");
        if HOMONYMS.contains(&number) || is_vague {
            return false;
        }
        let spelled = last_of(&self.spell(number)).and_then(|word| HARMONY.respell(word, suffix));
        spelled.is_some_and(|spelled| fold(&spelled) == suffix)
    }
}

static COMPARING: LazyLock<Comparing> = LazyLock::new(|| Comparing {
    order: Phrases::new(
        "daha, en, en çok, en az, daha çok, daha az, en büyük*, daha büyük*, en küçük*, daha küçük*, en yakın*, \
        daha yakın*, fazla*, az, azdır, azal*, artar*, artıyor*, arttı*, artır*, artış*, artma*, artan, artmış*, \
        artacak*, yüksel*, yüksek*, düşer*, düşüyor*, düştü*, düşür*, düşüş*, düşük*, düşme*, düşen, düşmüş*, \
        iner*, iniyor*, indi, indir*, inmiş*, inme*, çıkar, çıkıyor*, çıkarıyor*, çıkardı, büyür*, büyüyor*, \
        büyüdü*, büyüt*, küçül*, küçült*, uzuyor*, uzar, uzadı*, kısal*, hızlan*, yavaşl*, iyileş*, kötüleş*, \
        geriliyor*, geriler, geride, gerisinde*, önde, önünde*, geçiyor*, aşar, aşıyor*, aştı*, kazanır, \
        kazanıyor*, kazanan*, kazandı*, üstün, üstündür, üstünlü*, üzerinde*, altında*, altına, üzerine, ucuz*, \
        pahalı*, tepe*, zirve*, birinci gel*, bulmuyor*, bulmaz*, birincili*, birincisi oldu*, sonuncu oluyor*, \
        sonuncu oldu*, dibinde*, geçti*, geçer, yener, yeniyor*, galip*, galibi*, sonuncudur, birincidir, daralı*, \
        genişliyor*, açılıyor*",
    ),
    degree: Phrases::new(
        "çok, civarında*, dolayında*, yalnızca #, sadece #, pek, hayli, oldukça, epey*, belirgin*, ciddi, önemsiz*, \
        ihmal*, keskin*, sert, çarpıcı*, dramatik*, devasa, muazzam, büyüktür, küçük, küçüktür, yeterli*, \
        yetersiz*, yetiyor*, yetmiyor*, yetiş*, ilk kez, ufak*, minik, birkaç, nadir*, kat kat, katlan*, mertebe*, \
        uçurum*, açık ara, fırl*, patl*, sıçr*, çakıl*, hızla, yavaş yavaş, orantı*, kayda değer, dar, yetmekte*, \
        yetmemekte*, yeter, yetmez, rahat*, karşılıyor*, karşılar, karşılam*",
    ),
    nearness: Phrases::new(
        "neredeyse, hemen hemen, biraz, birazcık, hafif, hafifçe, hafiftir, yakın, yakındır, yaklaşan, yaklaşıyor*, \
        yaklaşır, kıl payı, az farkla, hemen altında*, hemen üzerinde*, hemen üstünde*",
    ),
    majority: Phrases::new("çoğu*, büyük bölüm*, büyük kısm*, azınlı*, ağır bas*"),
    likeness: Phrases::new(
        "aynı*, eşit*, denk*, benzer*, özdeş*, sabit*, değişmi*, değişmez*, değişmed*, farksız*, fark yok*, \
        fark etm*, başa baş, örtüş*, uyuş*, uyumlu*, dengeli*, yatay*, bağımsız*, tam aynı anda, tam olarak, \
        birebir, kıpırda*, yerinde say*, berabere*",
    ),
    totality: Phrases::new(
        "hiç, bile, hiçbir*, asla, sıfır*, yok, yoktur, hep, hepsi*, tümü*, tamamı*, tamamen, bütün*, kusursuz*, eksiksiz*, \
        kalmıyor*, kalmaz, kayboluyor*, ortadan kalk*",
    ),
    hints: Phrases::new(
        "önce, sonra, kısa, kısadır, uzun, uzundur, büyük, yukarı*, aşağı*, geç, erken, aşa*, aşm*, sığ*, ulaş*, \
        hâlâ, artık, yalnızca, sadece, asıl, fark, farkı, farkla, hedefi, hedefin, tuttur*, kaçır*, tercih*, \
        seçmeli*, elen*, ancak #, kazanç*, tasarruf*, kalmış*, kaldı, darboğaz*",
    ),
    neutral: Phrases::new(
        "aynı anda, aynı zamanda, aynı biçimde, aynı şekilde, az önce, az sonra, daha önce*, daha sonra*, bir daha, \
        en az #, en çok #, en fazla #, en geç, en azından, ne kadar az, ne kadar çok, o kadar az, o kadar çok, \
        yakın zamanda, en sağ*, en sol*, en alt*, en üst*, en baş*, en az bir, en az belirli, *dığı, *tığı, *duğu, \
        *tuğu, *düğü, *tüğü, fazlaysa, *rsa, *rse, en sonunda, en sonda*",
    ),
    general: Phrases::new(
        "eğer, genellikle, çoğu zaman, gerçek, *bilir, *bilirsin, *bilirsiniz, *malı, *meli, *rsa, *rse, *rsan, *rsen, *rsanız, *rseniz",
    ),
    of_the_run: Phrases::new("deneyde*, deneyim*, deneyin sonu*, bizim, burada*, tablo*, satır*, sütun*"),
    of_the_reader: Phrases::new("*yin, *yın, *ınız, *iniz, *unuz, *ünüz"),
    row_places: numbered(&[
        ("ilk satır*, birinci satır*, ilk iki satır*", 0.0),
        ("ikinci satır*, ilk iki satır*", 1.0),
        ("üçüncü satır*", 2.0),
        ("son iki satır*, son adım*, son üç satır*", -2.0),
        ("son satır*, sonuncu*, son iki satır*, son adım*, son üç satır*", -1.0),
    ]),
    superlative: Phrases::new("en, tepe nokta*, zirve*"),
    durations: numbered(&[
        ("milisaniye*", 0.001),
        ("saniye*, sn", 1.0),
        ("dakika*, dk", 60.0),
        ("saat*", 3600.0),
        ("gün, günlük, günde, gündür", 86400.0),
        ("hafta, haftalık, haftada, haftadır", 604_800.0),
    ]),
    about: Beside::new(
        "yaklaşık, kabaca, neredeyse, hemen hemen, aşağı yukarı, ~, ≈",
        "civar*, dolay*, kadar*, yakın*, yaklaş*",
    ),
    above: Beside::new(
        "en az, >, ≥",
        "*dan fazla*, *den fazla*, *tan fazla*, *ten fazla*, *dan biraz fazla*, *den biraz fazla*, *dan çok*, *den çok*, *tan çok*, *ten çok*, üzeri*, \
        üstü*, aşkın*, aşar, aşıyor*, aştı*, aşan",
    ),
    below: Beside::new(
        "en çok, en fazla, <, ≤",
        "*dan biraz az*, *den biraz az*, *dan az*, *den az*, *tan az*, *ten az*, altında*, altına, aşm*",
    ),
    proportions: numbered(&[
        ("yarı, yarısı*, yarıya, yarıdan, yarıyı, yarının, yarılan*, yarılıyor*, yarılar", 0.5),
        ("çeyre*", 0.25),
        ("yüzde biri*, yüzde birden, yüzde bire", 0.01),
        ("ikiye katla*", 2.0),
        ("üçe katla*", 3.0),
        ("dörde katla*", 4.0),
        ("bir buçuk kat*", 1.5),
        ("iki buçuk kat*", 2.5),
        ("üç buçuk kat*", 3.5),
    ]),
    numerators: numbered(&[("bir*", 1.0), ("iki*", 2.0), ("üç*", 3.0), ("dört*, dörd*", 4.0), ("dokuz*", 9.0)]),
    denominators: numbered(&[
        ("üçte", 3.0),
        ("dörtte", 4.0),
        ("beşte", 5.0),
        ("altıda", 6.0),
        ("yedide", 7.0),
        ("sekizde", 8.0),
        ("dokuzda", 9.0),
        ("onda", 10.0),
        ("yirmide", 20.0),
        ("ellide", 50.0),
        ("binde", 1000.0),
    ]),
    is_denominator_first: true,
    times: Phrases::new("kat, katı*, kata, kattan, katlık, kattır, misli*, x, ×"),
    factor: Phrases::new(""),
    out_of: Phrases::new(""),
    parts_of: numbered(&[
        (
            "*dan biri*, *den biri*, *tan biri*, *ten biri*, *dan yalnızca biri*, *den yalnızca biri*, *da bir, *de bir",
            1.0,
        ),
        ("*dan ikisi*, *den ikisi*, *tan ikisi*, *ten ikisi*", 2.0),
        ("*dan üçü*, *den üçü*, *tan üçü*, *ten üçü*", 3.0),
        ("*dan dördü*, *den dördü*, *tan dördü*, *ten dördü*", 4.0),
    ]),
    half: Phrases::new("yarım"),
    articles: Phrases::new(""),
    single: Phrases::new("tek, tek bir"),
    sole: Beside::new(" yalnızca, sadece", ""),
    no_amounts: Phrases::new(
        "gece yarısı*, tek tek, tek başına, ilk yarı*, ikinci yarı*, kalan yarı*, ikisi de, her iki*, ilk iki, \
        son iki, ikinci*, üçüncü*, dördüncü*, # . yüzdelik*, ikisinin arası*",
    ),
});
