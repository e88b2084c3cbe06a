"""Takes patients' names and dates of birth out of free text."""

import re
from collections.abc import Iterable
from itertools import pairwise, permutations

_LETTER = r"[^\W\d_]"
_WORD = re.compile(f"{_LETTER}+")
_MOST_WORDS = 6  # of a name
_DATE = re.compile(
    rf"(?<!\d)(?:\d{{1,4}}[-./]\d{{1,2}}[-./]\d{{1,4}}|\d{{1,2}}[ -]{_LETTER}{{3,9}}[ -]\d{{2,4}}|\d{{8}})(?!\d)"
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_SHORT_WORD = 2  # letters. Such a name counts only with its capital, for "de" also stands in "de novo".


def without_person(text: str, people: Iterable[tuple[str, str]] = ()) -> str:
    """`people` are names with dates of birth, either of which may be empty. Any date in the year of birth goes too.

    So does what no database takes for text.
    """
    text = text.replace("\0", "").encode(errors="replace").decode()
    if not text:
        return text
    for name, birth_date in people:
        for word in re.findall(f"{_LETTER}{{{_SHORT_WORD},}}", name):
            spelling = word.capitalize() if len(word) == _SHORT_WORD else f"(?i:{word})"
            text = re.sub(f"(?<!{_LETTER}){spelling}(?!{_LETTER})", "***", text)
        if birth_date := birth_date.strip():
            text = text.replace(birth_date, "***")
            for date in _DATE.findall(text):
                if any(year in date for year in _years_of(birth_date)) or _numbers(date) == _numbers(birth_date):
                    text = text.replace(date, "***")
    return text


def name_pairs(full_names: Iterable[str]) -> set[tuple[str, str]]:
    """Every two words of each name, in either order."""
    return {pair for name in full_names for pair in permutations(_WORD.findall(name.casefold())[:_MOST_WORDS], 2)}


def without_pairs(text: str, pairs: set[tuple[str, str]]) -> str:
    """For the names of many people. One word alone would not do, for somebody is called Long, and somebody Fish."""
    spans = set()
    for first, second in pairwise(_WORD.finditer(text)):
        if (first[0].casefold(), second[0].casefold()) in pairs:
            spans |= {first.span(), second.span()}
    return _WORD.sub(lambda word: "***" if word.span() in spans else word[0], text)


def _years_of(birth_date: str) -> list[str]:
    """04/03/15 may be of either century."""
    last = birth_date[-2:]
    return _YEAR.findall(birth_date) or ([f"19{last}", f"20{last}"] if last.isdecimal() else [])


def _numbers(date: str) -> list[int]:
    """Its day, month and year in any order, without the century."""
    return sorted(int(number[-2:]) for number in re.findall(r"\d+", date))
