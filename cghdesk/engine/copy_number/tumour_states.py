"""From the copies that a level gives a tumour cell, to whole copies and the share of the tumour that has them."""

_SUBCLONAL_BELOW = 0.75  # of a copy: regions respond so unevenly that more may well be in every tumour cell
_SURVIVED_LOSS = 20_000_000  # bp: a longer loss is homozygous only if next to nothing is left
_NOTHING_LEFT = 0.2  # copies


def copies_and_share(
    measured: float, unchanged: int, size: int, sd: float = 0, is_gain: bool | None = None
) -> tuple[int, float]:
    """A change has at least one copy more or fewer than `unchanged`.

    Only one of a single copy can be a subclone's: several copies in some cells cannot be told from fewer in all.
    """
    if is_gain is None:
        is_gain = measured > unchanged
    steps = measured - unchanged if is_gain else unchanged - measured
    share = max(steps, 0.01) if steps + 2 * sd < _SUBCLONAL_BELOW else 1.0
    if is_gain:
        return max(round(measured), unchanged + 1), share
    fewest = 1 if size > _SURVIVED_LOSS and measured > _NOTHING_LEFT else 0
    return max(min(max(round(measured), fewest), unchanged - 1), 0), share
