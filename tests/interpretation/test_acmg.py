import pytest

from cghdesk.interpretation.acmg import evidence_after_tick, is_ticked, score_text, worksheet
from cghdesk.interpretation.acmg_codes import class_of
from cghdesk.model.calls import Direction
from cghdesk.model.review import Assessment
from tests.arrays import pack
from tests.model.cases import DIGEORGE, DIGEORGE_FLANKS, HG19, call

NSD1_LAST_EXON = "chr5:176,720,001-176,728,000"


def scored(made, genome=None, **assessment):
    return worksheet(made, genome or pack("hg19"), Assessment(**assessment))


def points(sheet):
    return {line.code: line.awarded for line in sheet.lines if line.awarded}


def proposed(sheet, section):
    return [line.code for line in sheet.lines if line.reason and line.section == section]


@pytest.fixture
def toy(small_pack):
    """60 genes of 1 kb from 100 kb on, one every 2 kb. A common loss and a benign gain lie clear of them."""
    place, scores = ("chrom", "start", "end"), ("hi_score", "ts_score")
    return small_pack(
        genes=[(*place, "symbol", "strand")]
        + [("chr1", 100_000 + 2000 * n, 101_000 + 2000 * n, f"G{n}", "+") for n in range(60)],
        clingen_genes=[(*place, "symbol", *scores), ("chr1", 900_000, 901_000, "FAR", 3, 0)],
        clingen_regions=[(*place, "name", *scores), ("chr1", 500_000, 520_000, "benign gain", 0, 40)],
        common_cnvs=[(*place, "type", "frequency"), ("chr1", 0, 50_000, "loss", 0.2)],
    )


@pytest.mark.parametrize(
    ("total", "name"),
    [
        (99, "pathogenic"),
        (98, "likely pathogenic"),
        (90, "likely pathogenic"),
        (89, "uncertain"),
        (-89, "uncertain"),
        (-90, "likely benign"),
        (-98, "likely benign"),
        (-99, "benign"),
    ],
)
def test_class_limits(total, name):
    assert class_of(total) == name


def test_22q11_is_pathogenic_by_its_outer_limits_and_the_analyst_is_asked():
    sheet = scored(call(DIGEORGE, **DIGEORGE_FLANKS))
    assert points(sheet) == {"2A": 100, "3C": 90}
    assert (sheet.total, sheet.classification, sheet.provisional) == (190, "pathogenic", True)
    assert sheet.line("2A").question


def test_22q11_with_normal_probes_inside_the_region_leaves_2a_to_the_analyst():
    sheet = scored(call(DIGEORGE))
    assert (sheet.total, sheet.classification, sheet.line("2B").question) == (90, "likely pathogenic", True)
    sheet = scored(call(DIGEORGE), evidence={"2A": 100}, confirmed=True)
    assert (sheet.total, sheet.classification, sheet.provisional) == (190, "pathogenic", False)


def test_a_common_loss_without_genes_is_benign(toy):
    sheet = scored(call("chr1:10,001-40,000"), toy)
    assert (points(sheet), sheet.total, sheet.classification) == ({"1B": -60, "4O": -100}, -160, "benign")


def test_a_common_variant_does_not_excuse_the_loss_of_both_copies(toy):
    sheet = scored(call("chr1:10,001-40,000", 0), toy)
    assert (sheet.total, sheet.line("4O").question) == (-60, True)


@pytest.mark.parametrize(
    ("copies", "genes", "total"),
    [(1, 24, 0), (1, 25, 45), (1, 34, 45), (1, 35, 90), (3, 34, 0), (3, 35, 45), (3, 40, 45), (3, 49, 45), (3, 50, 90)],
)
def test_gene_counts(toy, copies, genes, total):
    assert scored(call(f"chr1:100,001-{100_000 + 2000 * genes}", copies), toy).total == total


@pytest.mark.parametrize(
    ("place", "code"), [("chr1:505,001-515,000", "2D"), ("chr1:499,001-521,000", "2F"), ("chr1:510,001-600,000", "2G")]
)
def test_a_gain_against_a_benign_gain(toy, place, code):
    assert proposed(scored(call(place, 3), toy), 2) == [code]
    assert proposed(scored(call(place, 1), toy), 2) == []


@pytest.mark.parametrize(
    ("place", "copies", "code", "awarded"),
    [
        ("chr5:176,555,001-176,728,000", 1, "2A", 100),  # NSD1, on the forward strand
        ("chr5:176,555,001-176,620,000", 1, "2C-1", 90),
        ("chr5:176,555,001-176,561,500", 1, "2C-2", 0),
        ("chr5:176,723,001-176,728,000", 1, "2D-1", 0),
        (NSD1_LAST_EXON, 1, "2D-3", 30),
        ("chr5:176,700,001-176,728,000", 1, "2D-4", 90),
        ("chr5:176,630,001-176,670,000", 1, "2E", 90),  # out of frame
        ("chr5:176,637,001-176,638,000", 1, "2E", 0),  # within an exon that would shift the frame
        ("chrX:31,880,001-31,990,000", 1, "2E", 0),  # DMD, exons 45 to 48, in frame
        ("chr17:15,160,001-15,170,000", 1, "2C-1", 90),  # PMP22, on the reverse strand
        ("chr17:15,130,001-15,150,000", 1, "2D-4", 90),
        ("chr5:176,555,001-176,728,000", 3, "2H", 0),
        ("chr5:176,630,001-176,670,000", 3, "2I", 0),
        ("chr5:176,555,001-176,620,000", 3, "2J", 0),
    ],
)
def test_parts_of_a_haploinsufficient_gene(place, copies, code, awarded):
    sheet = scored(call(place, copies))
    assert [found for found in proposed(sheet, 2) if found != "2B"] == [code]
    assert sheet.total == awarded


def test_the_analysts_pick_displaces_the_proposal_that_it_excludes(toy):
    sheet = scored(call(NSD1_LAST_EXON), evidence={"2D-2": 90})
    assert (points(sheet), sheet.classification) == ({"2D-2": 90}, "likely pathogenic")
    assert scored(call("chr1:60,001-70,000"), toy).total == -60
    assert scored(call("chr1:60,001-70,000"), toy, evidence={"1A": 0}).total == 0
    assert scored(call("chr1:100,001-180,000"), toy, evidence={"3B": 45}).total == 45
    assert scored(call("chr1:100,001-180,000"), toy, evidence={"3C": 0}).total == 0


def test_two_cut_genes_do_not_add_up_to_pathogenic(toy):
    assert scored(call("chr1:100,001-102,000"), toy, evidence={"2C-1": 90, "2D-4": 90}).total == 90


@pytest.mark.parametrize(
    ("evidence", "total"), [({"4A": 90, "4B": 60}, 90), ({"4E": 500}, 30), ({"5B": 45}, 0), ({"2K": 45}, 0)]
)
def test_ranges_caps_and_codes_of_the_other_direction(toy, evidence, total):
    assert scored(call("chr1:100,001-102,000"), toy, evidence=evidence).total == total


@pytest.mark.parametrize("has_genome", [True, False])
def test_without_dosage_data_it_says_so_and_proposes_no_class(has_genome, small_pack):
    genome = small_pack() if has_genome else None
    sheet = worksheet(call(DIGEORGE), genome, Assessment(evidence={"2A": 100}, confirmed=True))
    assert sheet.classification == ""
    assert "dosage data are not installed" in sheet.notes[0]


def test_inheritance_is_asked_about_but_never_scored_unasked(toy):
    sheet = scored(call("chr1:100,001-102,000"), toy, inheritance="dn")
    assert (sheet.total, proposed(sheet, 5), sheet.line("5A").question) == (0, ["5A"], True)


def test_a_female_may_only_carry_an_x_linked_loss():
    sts = "chrX:6,400,001-8,200,000"
    assert any("carrier" in note for note in scored(call(sts)).notes)
    assert not any("carrier" in note for note in scored(call(sts, 0, normal=1)).notes)


def ticked_codes(sheet, evidence):
    return [line.code for line in sheet.lines if is_ticked(line, evidence)]


def test_proposals_are_ticked_but_open_questions_and_displaced_points_are_not(toy):
    loss = call("chr1:100,001-180,000")
    assert ticked_codes(scored(loss, toy, inheritance="dn"), {}) == ["1A", "3C"]
    evidence = {"3B": 45}
    assert ticked_codes(scored(loss, toy, evidence=evidence), evidence) == ["1A", "3B", "5F"]


@pytest.mark.parametrize(
    ("code", "before", "ticked", "after"),
    [
        pytest.param("4A", {"4E": 10}, True, {"4E": 10, "4A": 45}, id="a tick awards the default"),
        pytest.param("4A", {"4E": 10, "4A": 90}, False, {"4E": 10}, id="unticking takes the score away"),
        pytest.param("3C", {}, False, {"3C": 0}, id="a proposal is declined by a zero"),
        pytest.param("3C", {"3C": 0}, True, {"3C": 90}, id="and can be taken up again"),
        pytest.param("5A", {}, True, {"5A": 0}, id="a code whose default is zero"),
        pytest.param("5A", {"5A": 30}, False, {}, id="is unticked without a zero"),
    ],
)
def test_ticking_and_unticking(toy, code, before, ticked, after):
    loss = call("chr1:100,001-180,000")
    line = scored(loss, toy, evidence=before).line(code)
    assert evidence_after_tick(line, before, ticked, loss.direction) == after
    assert is_ticked(scored(loss, toy, evidence=after).line(code), after) == ticked


def test_a_proposal_worth_nothing_cannot_be_declined(toy):
    line = scored(call("chr1:100,001-180,000"), toy).line("1A")
    assert evidence_after_tick(line, {}, ticked=False, direction=Direction.LOSS) == {}


@pytest.mark.parametrize(
    ("copies", "evidence", "total"), [(1, {"5A": 45, "5G": 15, "5H": 30}, 45), (3, {"2I": 45, "2K": 45}, 45)]
)
def test_codes_that_exclude_each_other_do_not_add_up(toy, copies, evidence, total):
    change = call("chr1:100,001-102,000", copies)
    assert scored(change, toy, evidence=evidence).total == total
    *earlier, last = evidence
    before = {code: evidence[code] for code in earlier}
    assert list(evidence_after_tick(scored(change, toy).line(last), before, True, change.direction)) == [last]


def test_brca1s_first_two_exons_are_scored_on_the_mane_transcript_which_is_named():
    sheet = scored(call("chr17:41,275,001-41,280,000"), HG19)
    assert points(sheet) == {"2C-1": 90}
    assert "exons 1 to 2 of the 23 in BRCA1 NM_007294" in sheet.line("2C-1").reason


def test_shox_is_scored_on_x_although_clingen_gives_it_on_y():
    assert points(scored(call("chrX:550,001-650,000"), HG19)) == {"2A": 100}


@pytest.mark.parametrize("aneuploidy", [call("chr18", 3), call("chrY", 2, normal=1)])
def test_an_aneuploidy_is_not_scored(aneuploidy):
    sheet = scored(aneuploidy, HG19, confirmed=True)
    assert (sheet.lines, sheet.classification, score_text(sheet)) == ((), "", "Not scored")


@pytest.mark.parametrize("packed", [True, False])
def test_a_locus_of_low_penetrance_is_not_proposed_as_pathogenic(packed):
    sheet = scored(call("chr15:22,770,001-23,200,000"), pack("hg19") if packed else HG19)
    assert (sheet.classification, sheet.line("2A").question) == ("uncertain", True)
    assert any(note.startswith("Penetrance is low") for note in sheet.notes)


@pytest.mark.parametrize(
    ("place", "outer", "code"),
    [
        ("chr5:176,700,001-176,722,000", {"outer_end": 176_740_000}, "2D-4"),
        ("chr5:176,700,001-176,722,000", {"outer_end": 176_724_000}, "2E"),
        ("chr5:176,700,001-176,719,500", {"outer_end": 176_740_000}, "2E"),
        ("chr5:176,560,851-176,620,000", {"outer_start": 176_540_000}, "2C-1"),
    ],
)
def test_a_loss_whose_last_probe_lies_in_an_end_exon_takes_that_end(place, outer, code):
    assert [found for found in proposed(scored(call(place, **outer)), 2) if found != "2B"] == [code]
