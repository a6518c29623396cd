//! English numbers in words, as CLDR spells them: "one hundred twenty-three".

use std::sync::LazyLock;

use super::comparing::{Beside, Comparing, Phrases, numbered};
use super::{And, Grammar, Numerals, thousands, valued};

#[rustfmt::skip]
const SMALL: [&str; 20] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine",
    "ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
];
const TENS: [&str; 10] = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const SCALES: [&str; 6] = ["", "thousand", "million", "billion", "trillion", "quadrillion"];

pub(super) struct English;

impl Grammar for English {
    fn numerals(&self) -> Option<&dyn Numerals> {
        Some(self)
    }

    fn comparing(&self) -> Option<&'static Comparing> {
        Some(&COMPARING)
    }
}

impl Numerals for English {
    fn spell(&self, number: u64) -> String {
        if number == 0 {
            return SMALL[0].to_owned();
        }
        let mut words = Vec::new();
        for (group, power) in thousands(number) {
            if group >= 100 {
                words.push(format!("{} hundred", SMALL[group / 100]));
            }
            match group % 100 {
                0 => {}
                rest @ 1..20 => words.push(SMALL[rest].to_owned()),
                rest if rest % 10 == 0 => words.push(TENS[rest / 10].to_owned()),
                rest => words.push(format!("{}-{}", TENS[rest / 10], SMALL[rest % 10])),
            }
            if power > 0 {
                words.push(SCALES[power].to_owned());
            }
        }
        words.join(" ")
    }

    fn minus(&self) -> &'static str {
        "minus"
    }

    fn parts(&self) -> Vec<(&'static str, u64)> {
        let tens = valued(&TENS, |place| u64::from(place) * 10);
        [valued(&SMALL, u64::from), tens, vec![("hundred", 100)], valued(&SCALES, |power| 1000_u64.pow(power))].concat()
    }

    fn and(&self) -> Option<And> {
        Some(And::AfterHundreds("and"))
    }
}

static COMPARING: LazyLock<Comparing> = LazyLock::new(|| Comparing {
    order: Phrases::new(
        "than, more, less, fewer, most, least, fewest, better, best, worse, worst, higher, highest, lower, lowest, \
        larger, largest, bigger, biggest, smaller, smallest, greater, greatest, longer, longest, shorter, shortest, \
        faster, fastest, quicker, quickest, slower, slowest, cheaper, cheapest, easier, easiest, harder, hardest, \
        dearer, costlier, costliest, heavier, heaviest, lighter, lightest, busier, busiest, wider, widest, \
        narrower, narrowest, deeper, deepest, closer, closest, above, below, ahead, behind, beat*, win, wins, \
        winner, winning, won, lose, loses, loser, outperform*, sooner, exceed*, overtak*, overtook, dominat*, rise, \
        rises, rising, rose, fall, falls, falling, fell, drop*, grow*, grew, shrink*, shrank, climb*, increas*, \
        decreas*, declin*, reduc*, improv*, worsen*, degrad*, lowers, raises, cuts, saves, helps, hurts, pays off, \
        goes up, goes down, went up, went down, peak*, minimum, maximum, optim*, the only, come* first, come* last, \
        sweet spot, bottoms out, short of, outnumber*, trails, tops, lie* between, sit* between, fall* between, \
        in between, top the, first place, last place, tighter, tightest, fuller, fullest, emptier, emptiest, safer, \
        safest, fairer, fairest, stronger, strongest, weaker, weakest, widens, narrows",
    ),
    degree: Phrases::new(
        "much, far, little, modest*, tiny, negligibl*, huge*, enormous*, vast*, massive*, dramatic*, sharp*, steep*, \
        drastic*, substantial*, significant*, considerabl*, noticeabl*, comfortabl*, gentl*, slowly, rapid*, \
        only #, mere*, very, around, a lot, handful, a few, rare*, seldom, fraction, magnitude, explod*, collaps*, \
        soar*, plung*, plummet*, jump*, blow*, balloon*, diminishing, proportion*, small, well above, well below, \
        enough, covers, easily, plenty, keep* up, keep* pace, is the first, wide, widely, abrupt*, sudden*",
    ),
    nearness: Phrases::new(
        "hardly, barely, scarcely, almost, nearly, virtually, practically, essentially, slight*, a little, a bit, \
        marginal*, close to, near, narrow, narrowly, a shade, a touch, just above, just below, just under, \
        just over, just short, somewhat, approaches",
    ),
    majority: Phrases::new("mostly, most of, majority, minority, the bulk, the norm, the exception"),
    likeness: Phrases::new(
        "same, equal*, identical*, alike, similar*, comparable, match*, agree*, tie, tied, constant, steady, stable, \
        unchanged, stay*, remain*, level* off, level* out, plateau*, indistinguishable, exactly, no difference, \
        as * as, just like, regardless, evenly, flat, flatten*, flatter, ties, budge*",
    ),
    totality: Phrases::new(
        "no, none, never, alone, neither, nothing, nobody, zero, not a single, not one, all, every*, always, perfect*, entire*, \
        complete*, vanish*, disappear*, eliminat*, empty, full",
    ),
    hints: Phrases::new(
        "beyond, earlier, later, before, after, over, under, first, last, low, high, fit, fits, reach*, still, \
        already, only, no longer, gap, difference, margin, target, meet, meets, misses the, choose, choice, \
        prefer*, recommend*, pick, without, follows",
    ),
    neutral: Phrases::new(
        "at the same time, at the same moment, at least #, at most #, at least once, rather than, other than, \
        as well as, as long as the, as soon as, as well, so far, once more, above all, after all, first of all, \
        very next, the small, at last, at first",
    ),
    general: Phrases::new(
        "if, whenever, once, usually, often, typically, generally, can, cannot, could, would, may, might, should, real, too",
    ),
    of_the_run: Phrases::new("our, here, this run, this experiment, this workload, table, row, column"),
    of_the_reader: Phrases::new("you, your, try"),
    row_places: numbered(&[
        ("first row*, top row*, first line, first two", 0.0),
        ("second row, second line, first two", 1.0),
        ("third row", 2.0),
        ("last two, last step, last three", -2.0),
        ("last row*, final row*, bottom row*, last line, last two, last step, last three", -1.0),
    ]),
    superlative: Phrases::new("*est, most, least, best, worst, win*, the only, come* first, come* last"),
    durations: numbered(&[
        ("millisecond*", 0.001),
        ("second, seconds", 1.0),
        ("minute, minutes, min", 60.0),
        ("hour, hours", 3600.0),
        ("day, days", 86400.0),
        ("week, weeks", 604_800.0),
    ]),
    about: Beside::new("about, around, roughly, approximately, nearly, almost, some, close to, near, ~, ≈", "or so"),
    above: Beside::new(
        "more than, over, above, at least, exceed*, beyond, past, upwards of, better than, >, ≥",
        "or more",
    ),
    below: Beside::new(
        "less than, fewer than, under, below, at most, within, up to, no more than, <, ≤",
        "or less, or fewer",
    ),
    proportions: numbered(&[
        ("half, halve*, halving the, halving it", 0.5),
        ("twice, double, doubles, doubled, doubling the, doubling it, twofold", 2.0),
        ("tripl*, threefold, thrice", 3.0),
        ("quadrupl*, fourfold", 4.0),
        ("fivefold", 5.0),
        ("sixfold", 6.0),
        ("sevenfold", 7.0),
        ("eightfold", 8.0),
        ("ninefold", 9.0),
        ("tenfold", 10.0),
        ("elevenfold", 11.0),
        ("twelvefold", 12.0),
        ("thirteenfold", 13.0),
        ("fourteenfold", 14.0),
        ("fifteenfold", 15.0),
        ("sixteenfold", 16.0),
        ("twentyfold", 20.0),
        ("thirtyfold", 30.0),
        ("fortyfold", 40.0),
        ("fiftyfold", 50.0),
        ("hundredfold", 100.0),
        ("thousandfold", 1000.0),
    ]),
    numerators: numbered(&[("a, an, one", 1.0), ("two", 2.0), ("three", 3.0), ("four", 4.0), ("nine", 9.0)]),
    denominators: numbered(&[
        ("third, thirds", 3.0),
        ("quarter, quarters, fourth, fourths", 4.0),
        ("fifth, fifths", 5.0),
        ("sixth, sixths", 6.0),
        ("seventh, sevenths", 7.0),
        ("eighth, eighths", 8.0),
        ("ninth, ninths", 9.0),
        ("tenth, tenths", 10.0),
        ("twentieth", 20.0),
        ("hundredth, hundredths", 100.0),
        ("thousandth, thousandths", 1000.0),
    ]),
    is_denominator_first: false,
    times: Phrases::new("times, x, ×, fold, - fold"),
    factor: Phrases::new("factor of"),
    out_of: Phrases::new("in, in every, out of, out of every, of every, in a, out of a, for every, per"),
    parts_of: Vec::new(),
    half: Phrases::new("half a, half an"),
    articles: Phrases::new("a, an"),
    single: Phrases::new("single"),
    sole: Beside::new("just, only, exactly, than, within", "-"),
    no_amounts: Phrases::new(
        "both halves, two halves, first half, second half, one half, other half, half -, first two, last two, # th percentile*, # percentile*",
    ),
});
