"""Chromosome names: `chr1` ... `chrX`, `chrY` everywhere inside the product."""

import re

X, Y = "chrX", "chrY"
_SPELLING = re.compile(r"(?:chromosome|chrom|chr)?[ _]?(?:0*([1-9]\d?)(?:\.0+)?|([xy]))", re.IGNORECASE)


def canonical(spelling: str, autosomes: int = 22) -> str | None:
    """The product's name for a chromosome as a file spells it, or None for anything unplaced.

    The two numbers after the last autosome are X and Y: 23 and 24 in humans.
    """
    match = _SPELLING.fullmatch(spelling.strip())
    if not match:
        return None
    digits, letter = match.groups()
    if letter:
        return f"chr{letter.upper()}"
    number = int(digits)
    if number <= autosomes:
        return f"chr{number}"
    sex_chromosomes = {autosomes + 1: X, autosomes + 2: Y}
    return sex_chromosomes.get(number)


def short(chrom: str) -> str:
    return chrom.removeprefix("chr")


def is_autosome(chrom: str) -> bool:
    return chrom not in (X, Y)


def order(chrom: str) -> tuple[int, str]:
    """Sort key: autosomes by number, then X and Y."""
    name = short(chrom)
    return (int(name), "") if name.isdigit() else (1000, name)
