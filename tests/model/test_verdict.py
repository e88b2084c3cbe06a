from itertools import combinations

import pytest

from cghdesk.model.qc import Metric, QcLimit
from cghdesk.model.regions import Region
from tests.model.cases import ASSUMED, DIGEORGE, NEVER_NORMAL, NOISY, call, case, finding, without_result

BORDERLINE = (Metric("dlrs", "DLRS", 0.35, QcLimit(name="dlrs", review=0.3, fail=0.4)),)
DOUBTS = {
    "QC to review": {"metrics": BORDERLINE},
    "no data": {"no_data": (Region("chr5", 1_000_000, 9_000_000),)},
    "a missing autosome": {"without": ("chr21",)},
    "X and Y not assessed": {"sex": "unsure"},
    "a possible mosaic": {"findings": (finding(call("chr8", 3), "possible"),)},
    "a lapsed call": {"findings": (finding(call(DIGEORGE), "lapsed"),)},
    **NEVER_NORMAL,
}


@pytest.mark.parametrize(
    ("made", "verdict"),
    [
        (case(), "normal"),
        (case(sex="male"), "normal"),
        (case(flags=(ASSUMED,)), "normal"),
        (case(finding(call(DIGEORGE), "rejected")), "normal"),
        (case(call(DIGEORGE)), "abnormal"),
        (case(call(DIGEORGE), metrics=BORDERLINE), "abnormal"),
        (case(metrics=BORDERLINE), "review"),
        (case(call(DIGEORGE), metrics=NOISY), "no_result"),
        (without_result("failed"), "no_result"),
        (without_result("not analysed"), "no_result"),
    ],
)
def test_the_verdict(made, verdict):
    assert made.sample.verdict == verdict
    assert made.iscn.startswith("arr (X") == (verdict == "normal")


def test_no_doubt_and_no_pair_of_doubts_is_shown_as_normal():
    for names in (*combinations(DOUBTS, 1), *combinations(DOUBTS, 2)):
        fields = {name: value for doubt in names for name, value in DOUBTS[doubt].items()}
        made = case(*fields.pop("findings", ()), **fields)
        assert made.sample.verdict in ("review", "no_result"), names
        assert made.iscn == "", names
        if names == ("X and Y not assessed",):
            assert made.sample.outcome.startswith("No change found on the autosomes;")
        else:
            assert "no change" not in made.sample.outcome.lower(), names
