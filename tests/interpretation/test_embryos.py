import pytest

from cghdesk.interpretation.embryos import chromosome_states, findings_text
from cghdesk.model.cycles import cycles_of
from cghdesk.model.embryos import embryo_class
from cghdesk.model.errors import SettingsError
from cghdesk.model.probes import Source
from cghdesk.model.samples import Details, Sample
from cghdesk.model.translocations import parse_translocation
from tests.model.cases import (
    DIGEORGE,
    HG19,
    NEVER_NORMAL,
    NOISY,
    call,
    case,
    changed,
    finding,
    signed_by,
    summary,
    without_result,
)

MOSAIC_8 = call("chr8", 3, mosaic_fraction=0.4)


@pytest.mark.parametrize(
    ("embryo", "result", "unusual"),
    [
        (case(), "euploid", {}),
        (case(finding(call("chr21", 3), "rejected"), sex="male", reference="male"), "euploid", {}),
        (case(finding(call("chr18", 3), "possible")), "review", {"chr18": "to review"}),
        (case(MOSAIC_8), "mosaic", {"chr8": "mosaic gain"}),
        (case(MOSAIC_8, call(DIGEORGE)), "segmental", {"chr8": "mosaic gain", "chr22": "segmental loss"}),
        (case(call("chr21", 3), call(DIGEORGE)), "aneuploid", {"chr21": "gain", "chr22": "segmental loss"}),
        (case(call("chr4:1-900"), call("chr4:2001-3000", 3)), "segmental", {"chr4": "gain and loss"}),
        (
            case(call("chr1"), call("chr2"), MOSAIC_8),
            "complex",
            {"chr1": "loss", "chr2": "loss", "chr8": "mosaic gain"},
        ),
        (case(sex="unsure"), "review", {"chrX": "not assessed", "chrY": "not assessed"}),
        (without_result("failed"), "no_result", dict.fromkeys(HG19.lengths, "not assessed")),
    ],
)
def test_an_embryos_class_and_its_row_of_the_grid(embryo, result, unusual):
    states = chromosome_states(embryo.sample, list(HG19.lengths))
    assert embryo_class(embryo.sample) == result
    assert {chrom: state for chrom, state in states.items() if state != "normal"} == unusual


@pytest.mark.parametrize("doubt", NEVER_NORMAL)
def test_a_doubtful_embryo_is_never_euploid(doubt):
    expected = "no_result" if doubt in ("failed QC", "sex conflict") else "review"
    assert embryo_class(case(**NEVER_NORMAL[doubt]).sample) == expected


def test_a_mosaic_is_given_with_its_share_of_cells():
    assert findings_text(case(MOSAIC_8).sample).endswith("(40% of cells)")


def test_a_signed_embryo_keeps_the_verdict_that_was_signed():
    signed = signed_by(case(), "A. Analyst", "2026-01-05T09:00:00+00:00")
    assert embryo_class(changed(signed, summary=summary(metrics=NOISY)).sample) == "euploid"


def imported(name, preset="single-cell", **details):
    return Sample(
        name=name, source=Source("array.txt"), settings={"preset": preset}, design="60k", details=Details(**details)
    )


@pytest.mark.parametrize(
    ("samples", "cycles"),
    [
        pytest.param([imported("a"), imported("blood", "constitutional"), imported("b", "biopsy")], ["ab"], id="kinds"),
        pytest.param([imported("a", cycle="C1"), imported("b"), imported("c", cycle="c1")], ["ac", "b"], id="names"),
        pytest.param(
            [imported(name, cycle="1", patient_name=patient) for name, patient in zip("abc", "XYX", strict=True)],
            ["ac", "b"],
            id="two patients each have a cycle 1",
        ),
        pytest.param(
            [imported(name, cycle="1", identifier=patient) for name, patient in zip("abcd", "XYXY", strict=True)],
            ["ac", "bd"],
            id="patients known by their ID",
        ),
        pytest.param([imported(name, cycle="1", identifier=name) for name in "abc"], ["abc"], id="embryos' own IDs"),
        pytest.param([imported("a"), without_result("failed", "b").sample], ["ab"], id="an unreadable file"),
    ],
)
def test_which_embryos_make_a_cycle(samples, cycles):
    assert ["".join(embryo.name for embryo in cycle.embryos) for cycle in cycles_of(samples)] == cycles


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("t(4;8)(p16.1;p23.1)", "t(4;8)(p16.1;p23.1)"),
        (" 46, XX, T(4:8) (P16.1:p23.1) mat", "t(4;8)(p16.1;p23.1)"),
        ("46,XX,t(4;8)(p16.1;p23.1),inv(9)(p12q13),9qh+", "t(4;8)(p16.1;p23.1)"),
        ("45,XY,rob(13;14)(q10;q10)", "der(13;14)(q10;q10)"),
    ],
)
def test_a_translocation_is_read_as_people_type_it(typed, read):
    assert parse_translocation(typed).text == read


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("t(4;8)", "not a translocation"),
        ("t(X;8)(p11;p23)", "two different autosomes"),
        ("t(4;8)(p16;p23),t(1;2)(p36;q37)", "more than one"),
        ("der(4;8)(p16;p23)", "not balanced"),
    ],
)
def test_what_cannot_be_tested_is_refused_with_its_cause(typed, cause):
    with pytest.raises(SettingsError, match=cause):
        parse_translocation(typed)
