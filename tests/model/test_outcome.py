import pytest

from cghdesk.model.outcome import describe
from cghdesk.model.regions import Region
from tests.model.cases import DIGEORGE, NEVER_NORMAL, NOISY, call, case, finding, without_result

GAP = Region("chr5", 1_000_000, 9_000_000)


@pytest.mark.parametrize(
    ("sample", "words"),
    [
        (case(), "No change found"),
        (case(sex="male", reference="male"), "No change found"),
        (case(sex="male"), "No change found; changes within Y not assessed"),
        (case(sex="male", without=["chrY"]), "No change found on the autosomes; sex chromosomes not assessed"),
        (case(sex="unsure"), "No change found on the autosomes; sex chromosomes not assessed"),
        (case(without=["chr21"]), "No call; chromosome 21 not assessed"),
        (case(no_data=(GAP,)), "No call; 1 region with no data"),
        (case(no_data=(Region("chrY", 0, 9_000_000),)), "No change found"),
        (case(call(DIGEORGE), call("chr21", 3)), "2 changes"),
        (case(finding(call(DIGEORGE), "rejected")), "No change found"),
        (case(finding(call("chr8", 3), "possible")), "No call; 1 possible change for review"),
        (case(finding(call(DIGEORGE), "lapsed")), "No call; 1 edited call no longer made"),
        (case(call(DIGEORGE), metrics=NOISY), "Failed QC; 1 change, unreliable"),
        (without_result("failed"), "Failed"),
        (without_result("not analysed"), "Not analysed"),
    ],
)
def test_the_outcome_in_words(sample, words):
    assert sample.sample.outcome == words


@pytest.mark.parametrize("doubt", NEVER_NORMAL)
def test_a_doubtful_sample_is_never_put_as_normal(doubt):
    assert "no change" not in case(**NEVER_NORMAL[doubt]).sample.outcome.lower()


@pytest.mark.parametrize(
    ("found", "sentence"),
    [
        (
            finding(call("chr17:15,130,001-15,170,000", 3), inheritance="dn", classification="pathogenic"),
            "Gain of 40 kb at 17p12 (chr17:15,130,001-15,170,000), with 3 copies, involving 1 coding gene (PMP22), "
            "de novo, classified as pathogenic.",
        ),
        (
            finding(call("chr8", 3, mosaic_fraction=0.4)),
            "Mosaic gain of the whole of chromosome 8, with 3 copies in an estimated 40% of cells.",
        ),
        (
            finding(call("chr21", 1), "rejected"),
            "Loss of the whole of chromosome 21, with 1 copy; rejected by the analyst.",
        ),
    ],
)
def test_a_finding_in_a_sentence(found, sentence):
    assert describe(found, case(found).annotations[0]) == sentence
