"""The settings that choose among a tumour's solutions of purity and ploidy."""

from cghdesk.model.purity import Solution
from cghdesk.model.settings import Stored


def choice_of(solution: Solution | None) -> Stored:
    """None gives the choice back to the fit."""
    return {
        "tumour.chosen_purity": round(100 * solution.purity, 1) if solution else 0,
        "tumour.chosen_copies": solution.baseline_copies if solution else 0,
    }
