"""What an embryo can receive of a parent's translocation."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from cghdesk.model.chromosomes import short
from cghdesk.model.translocations import Translocation

_BALANCED = "Normal or balanced"

# The chance of each way of segregation, in round figures for embryos of carriers. Its products share it.
_MODE_CHANCES = {"alternate": 0.42, "adjacent-1": 0.3, "adjacent-2": 0.11, "3:1": 0.15, "4:0": 0.02}
_ROBERTSONIAN_CHANCES = {"alternate": 0.7, "adjacent": 0.29, "3:0": 0.01}


@dataclass(frozen=True)
class Product:
    name: str
    copies: tuple[int, ...]  # of each segment, with the other parent's one
    chance: float


def products_of(translocation: Translocation) -> list[Product]:
    """The balanced one first. The segments are in the order of `segments_of`."""
    return (
        _robertsonian_products(translocation) if translocation.is_robertsonian else _reciprocal_products(translocation)
    )


def _reciprocal_products(translocation: Translocation) -> list[Product]:
    first, second = (short(each.chrom) for each in translocation.breakpoints)
    carried = {first: (1, 1, 0, 0), second: (0, 0, 1, 1), f"der({first})": (1, 0, 0, 1), f"der({second})": (0, 1, 1, 0)}
    by_mode: dict[str, list[tuple[str, tuple[int, ...]]]] = {mode: [] for mode in _MODE_CHANCES}
    for count in range(len(carried) + 1):
        for gamete in combinations(carried, count):
            copies = tuple(1 + sum(carried[name][segment] for name in gamete) for segment in range(4))
            mode = _mode(count, copies)
            by_mode[mode].append((f"{mode} with {_gamete_text(gamete)}", copies))
    products = [Product(_BALANCED, (2, 2, 2, 2), _MODE_CHANCES["alternate"])]
    for mode, own in by_mode.items():
        if mode != "alternate":
            products += [Product(name, copies, _MODE_CHANCES[mode] / len(own)) for name, copies in own]
    return products


def _mode(chromosomes: int, copies: tuple[int, ...]) -> str:
    if chromosomes != 2:
        return "3:1" if chromosomes % 2 else "4:0"
    if copies == (2, 2, 2, 2):
        return "alternate"
    return "adjacent-1" if copies[0] == 2 else "adjacent-2"


def _gamete_text(gamete: Sequence[str]) -> str:
    """The carrier's chromosomes that the embryo has."""
    names = sorted(gamete, key=lambda name: not name.startswith("der"))
    names = [name if name.startswith("der") else f"normal {name}" for name in names]
    if len(names) > 1:
        return " + ".join(names)
    return f"only {names[0]}" if names else "none of the four"


def _robertsonian_products(translocation: Translocation) -> list[Product]:
    first, second = (short(each.chrom) for each in translocation.breakpoints)
    adjacent = _ROBERTSONIAN_CHANCES["adjacent"] / 4
    both = _ROBERTSONIAN_CHANCES["3:0"] / 2
    return [
        Product(_BALANCED, (2, 2), _ROBERTSONIAN_CHANCES["alternate"]),
        Product(f"adjacent with trisomy {first}", (3, 2), adjacent),
        Product(f"adjacent with monosomy {first}", (1, 2), adjacent),
        Product(f"adjacent with trisomy {second}", (2, 3), adjacent),
        Product(f"adjacent with monosomy {second}", (2, 1), adjacent),
        Product("3:0 with both trisomies", (3, 3), both),
        Product("3:0 with both monosomies", (1, 1), both),
    ]
