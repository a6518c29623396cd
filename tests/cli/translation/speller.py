"""Prints what a lesson should say of each number given, going by ICU's spelling of it."""

import sys
import unicodedata

import icu

VOWELS = "aeəıioöuü"


def spell(language: str, number: int, rules: str = "%spellout-numbering") -> str:
    kind = icu.URBNFRuleSetTag.ORDINAL if "digits" in rules else icu.URBNFRuleSetTag.SPELLOUT
    key = (language, rules)
    if key not in SPELLERS:
        SPELLERS[key] = icu.RuleBasedNumberFormat(kind, icu.Locale(language))
        SPELLERS[key].setDefaultRuleSet(rules)
    value = icu.Formattable()
    value.setInt64(number)
    return str(SPELLERS[key].format(value)).replace("\xad", "")


def harmony(word: str, front: str) -> tuple[str, str, bool]:
    """The open and the close vowel that follow a word, and whether it ends in a vowel."""
    last = [letter for letter in word if letter in VOWELS][-1]
    close = {"a": "ı", "ı": "ı", "o": "u", "u": "u", "ö": "ü", "ü": "ü"}.get(last, "i")
    return ("a" if close in "ıu" else front), close, word[-1] in VOWELS


def turkish(number: int) -> list[str]:
    word = spell("tr", number)
    a, i, vowel = harmony(word, "e")
    d = "t" if word[-1] in "çfhkpsşt" else "d"
    return [word, spell("tr", number, "%spellout-ordinal"), f"{word}{d}{a}n", f"'{'y' * vowel}{a}", f"'{'s' * vowel}{i}"]


def azerbaijani(number: int) -> list[str]:
    a, i, vowel = harmony(spell("az", number), "ə")
    k = "q" if a == "a" else "k"
    return [f"-d{a}n", f"-{'y' * vowel}{a}", f"-{'n' * vowel}{i}n", f"-c{i}", f"-l{i}{k}", f"-{'s' * vowel}{i}nd{a}"]


def korean(number: int) -> list[str]:
    last = unicodedata.name(unicodedata.normalize("NFD", spell("ko", number, "%spellout-cardinal-sinokorean"))[-1])
    closed = "JONGSEONG" in last
    particles = ["이", "을", "은", "과"] if closed else ["가", "를", "는", "와"]
    return [*particles, "으로" if closed and not last.endswith("RIEUL") else "로"]


SPELLERS: dict[tuple[str, str], icu.RuleBasedNumberFormat] = {}
LANGUAGES = {
    "tr": turkish,
    "az": azerbaijani,
    "ko": korean,
    # ICU's ordinals go wrong past 32 bits, and only the last digits matter to them.
    "en": lambda number: [spell("en", number), spell("en", number % 10**9, "%digits-ordinal")[-2:]],
    "de": lambda number: [spell("de", number)],
}

for number in sys.argv[2].split():
    print(*LANGUAGES[sys.argv[1]](int(number)), sep=";")
