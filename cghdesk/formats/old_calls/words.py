"""The words in which laboratories write a call's direction and class."""

import re
from functools import lru_cache

from cghdesk.model.calls import Direction
from cghdesk.model.errors import InputError
from cghdesk.model.laboratory import REJECTED
from cghdesk.model.review import CLASSES, HARMFUL_CLASSES, TIERS, classes_by_key

_DIRECTIONS = {
    Direction.LOSS: re.compile(r"\b(loss|del|(micro)?deletion|deleted|monosomy|nullisomy|homdel|hetdel)\b"),
    Direction.GAIN: re.compile(r"\b(gain|dup|(micro)?duplication|triplication|amp|amplification|trisomy|tetrasomy)\b"),
}
_NO_CHANGE = re.compile(r"\b(loh|cnloh|aoh|roh|hmz|upd|lcsh|allelic imbalance|neutral|normal|inv|inversion)\b")
_CLASSES = {
    REJECTED: r"art[ei]fact|false positive|rejected",
    "uncertain": r"\bvo?us\b|\buv\b|uncertain|unclear|unknown (clinical )?significance",
    "likely pathogenic": r"\blp\b|(likely|probably|possibly) ?patho",
    "likely benign": r"\blb\b|(likely|probably|possibly) ?benign",
    "benign": r"^b$|benign|polymorphi|normal variant",
    "pathogenic": r"^p$|^path$|pathogenic",
}
_NEGATION = re.compile(r"\b(no|not|non|unlikely)\b|\bnonpatho")
_NO_CLASS = ("", "na", "n a", "none", "unclassified", "not classified", "unknown")
_TIER_NUMBERS = {"1": 0, "i": 0, "2": 1, "ii": 1, "3": 2, "iii": 2, "4": 3, "iv": 3}


def _words(text: str) -> str:
    return " ".join(re.sub(r"[\W_]", " ", text.casefold()).split())


@lru_cache(maxsize=1000)
def direction_in(text: str) -> Direction | None:
    found = [direction for direction, pattern in _DIRECTIONS.items() if pattern.search(_words(text))]
    return found[0] if len(found) == 1 else None


@lru_cache(maxsize=1000)
def is_no_change(text: str) -> bool:
    """Of copy number: homozygosity, an inversion, a normal result, or a return to normal within a change."""
    words = _words(text)
    is_loh = "loss of heterozygosity" in words or "absence of heterozygosity" in words or words.endswith("to normal")
    return is_loh or (direction_in(text) is None and _NO_CHANGE.search(words) is not None)


@lru_cache(maxsize=1000)
def class_in(text: str) -> str:
    """A word that is not known is refused, for a pathogenic call without its class could be folded away."""
    words = _words(text)
    if words in _NO_CLASS:
        return ""
    if tier := re.fullmatch(r"tier ?(iv|i{1,3}|[1-4]) ?[ab]?", words):
        return TIERS[_TIER_NUMBERS[tier[1]]]
    if number := re.fullmatch(r"(?:class ?)?([1-5])(?: 0)?", words):
        return classes_by_key(None)[int(number[1])]
    found = [name for name, pattern in _CLASSES.items() if re.search(pattern, words)]
    is_harmful = any(name in HARMFUL_CLASSES for name in found)
    if re.fullmatch("(non|not) ?pathogenic", words):
        return "benign"
    if _NEGATION.search(words) or (is_harmful and not set(found) <= set(HARMFUL_CLASSES)):
        raise InputError(f"has '{text[:60]}', which is not one plain class. Put the rest in the comment.")
    if found:
        return found[0]
    raise InputError(f"has the class '{text[:40]}'. Write {', '.join(CLASSES)}, a tier, or artefact.")
