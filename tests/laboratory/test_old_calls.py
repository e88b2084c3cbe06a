"""Calls from before cghdesk, in the forms that laboratories keep them."""

import pytest
import xlsxwriter

from cghdesk.formats.old_calls import read_old_calls
from cghdesk.formats.old_calls.words import class_in
from cghdesk.model.errors import InputError
from cghdesk.model.progress import silent
from cghdesk.workflow.laboratory.adding import OldCallFacts, add_files
from tests.laboratories import admit, counts
from tests.projects import LOSS, array, take

VCF = "##fileformat=VCFv4.2\n##reference=GRCh37\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tA\tB\n"
TABLE = "sample,chrom,start,end,type,class\n"
EXPECTED = {"A": [("chr22", 18_900_000, 21_500_000, "loss", "pathogenic")], "B": [("chrX", 999, 5000, "gain", "")]}


def read(path, text, build="hg19"):
    if text is not None:
        path.write_text(text, "utf-8")
    cases = read_old_calls(path, build, silent).cases.values()
    return {
        case.identifier: [
            (call.chrom, call.start, call.end, call.direction, call.classification) for call in case.calls
        ]
        for case in cases
    }


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", TABLE + "A,22,18900001,21500000,loss,pathogenic\nB,X,1000,5000,gain,\n"),
        (
            "a.csv",
            "Archive\n\nID;Lab No.;Chr;Start (hg19);Stop;Event;ACMG\n"
            "1;A;chr22;18.900.001;21.500.000;CN Loss;5\n;;\n2;B;23;1000;5000;Dup;NA\n",
        ),
        (
            "a.txt",
            "Sample\tRegion\tlog2\tClassification\nA\tchr22:18,900,001-21,500,000\t-0,9\tP\nB\tchrX:1000-5000\t0,5\t\n",
        ),
        (
            "a.tsv",
            "Case\tISCN\tType\tClass\nA\tarr[GRCh37] 22q11.21(18900001_21500000)x1 dn\t\tClass 5\n"
            "B\tarr[hg19] Xp22.33(1,000-5,000)x2\tgain\t\n",
        ),
        ("a.bed", "track name=old\nchr22\t18900000\t21500000\tA\tDEL\tPathogenic\nchrX\t999\t5000\tB\tDUP\n"),
        ("a.bed", "chr22 18900000 21500000 A_loss_pathogenic\nchrX 999 5000 B:dup\nchr1 5 900 B_LOH\n"),
        ("a.bed", "chrom\tstart\tend\nchr22\t18900000\t21500000\tDEL\tA\tpathogenic\nchrX\t999\t5000\tDUP\tB\n"),
        (
            "a.vcf",
            VCF + "22\t18900000\t.\tN\t<DEL>\t.\tPASS\tSVLEN=-2600000;CLASS=Pathogenic\tGT\t0/1\t0/0\n"
            "X\t999\t.\tN\t<DUP>\t.\t.\tEND=5000\tGT\t./.\t1\n",
        ),
        (
            "a.vcf",
            VCF + "22\t18900000\t.\tN\t<CNV>\t.\t.\tEND=21500000;CLASS=P\tCN\t1\t2\n"
            "X\t999\t.\tN\t<CNV>\t.\t.\tEND=5000\tCN\t.\t3\n",
        ),
    ],
)
def test_each_form_gives_the_same_calls(tmp_path, name, text):
    assert read(tmp_path / name, text) == EXPECTED


def test_a_workbook_is_read_without_its_names(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Sample ID", "Surname", "DOB", "Chr", "Start", "End", "Copy number", "Comment", "Build"])
        sheet.write_row(1, 0, [1001, "Quill", "01/02/2019", 7, 1000, 5000, 1, "Quill, 01/02/2019, by FISH", "GRCh38"])
        sheet.write_row(2, 0, [1002, "Normal", "", "", "", "", "", "", "GRCh38"])
    first, normal = read_old_calls(tmp_path / "a.xlsx", "", silent).cases.values()
    assert (first.identifier, first.build, first.calls[0].comment, normal.calls) == (
        "1001",
        "hg38",
        "***, ***, by FISH",
        [],
    )


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", TABLE + "A,22,1,500,loss,\nB,22,1,500,loss,causal\n", "Line 3 has the class 'causal'"),
        ("a.csv", TABLE + "A,22,18.9,21.5,loss,\n", "whole bases"),
        ("a.csv", TABLE + "A,22,18.916,21.465,loss,\n", "whole bases"),
        ("a.csv", TABLE + "A,22,1.89E+07,2.15E+07,loss,\n", "whole bases"),
        ("a.csv", TABLE + "A,22,,,loss,\n", "whole bases"),
        ("a.csv", TABLE + "A,22,500,100,loss,\n", "ends before"),
        ("a.csv", TABLE + "A,22,1,60000000,loss,\n", "another build"),
        ("a.csv", TABLE + "A,22,1,500,,\n", "gain or loss"),
        ("a.csv", TABLE + ",22,1,500,loss,\n", "names no case"),
        ("a.csv", TABLE, "lists no case"),
        ("a.csv", "sample,chrom,start,end,copies\nA,X,1,500,2\n", "gain or loss"),
        ("a.csv", "sample,chrom,start,end,type,genome\nA,1,1,500,loss,hg38\n", "not on hg19"),
        ("a.tsv", "sample\tiscn\nA\tarr 1p36(pter_5000)x1\n", "no array item"),
        ("a.tsv", "sample\tiscn\nA\t47,XX,+21\n", "no array item"),
        ("a.tsv", "sample\tiscn\nA\t47,XX,+21.arr 15q11.2(5_900)x1\n", "no array item"),
        ("a.tsv", "sample\tiscn\nA\tarr(21)x2.5\n", "no array item"),
        ("a.tsv", "sample\tiscn\nA\tarr(X)x2\n", "column for the sex"),
        ("a.tsv", "sample\tiscn\nA\tarr Yp11.32(450000_650000)x1\n", "column for the sex"),
        ("a.csv", TABLE + "A,22,1,500,loss,Pathogenic; benign in mother\n", "not one plain class"),
        ("a.csv", TABLE + "A,22,1,500,loss,Pathogenic (not confirmed yet)\n", "not one plain class"),
        ("a.csv", TABLE + "A,22,1,500,loss,Unlikely pathogenic\n", "not one plain class"),
        ("a.bed", "chr1\t5\t500\tA\tDEL\tpathogenic (was VUS)\n", "not one plain class"),
        ("a.csv", "sample,chr,start,end,type,Category\nA,1,1,500,loss,Pathogenic\n", "Title that column"),
        ("a.csv", TABLE + "A,22,1,,loss,\nB,99,1,5,loss,\nC,1,,5,loss,\n", "Line 2 .* line 4. Line 3 has '99'"),
        ("a.tsv", "chrom\tposition\tA\n1\t5\t0.1\n", "no table of calls"),
        ("a.bed", "chr1\t5\t500\tBRCA1\n", "gain or loss"),
        ("a.bed", "chr1\t5\t500\tDEL\nchr1\t6\t500\tDEL\n", "several cases"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path / name, text)


@pytest.mark.parametrize(
    ("iscn", "changes"),
    [
        ("arr(X,1-22)x2", []),
        ("arr (X,Y)x1,(1–22)×2", []),
        ("46,XY.arr(1-22)x2,(XY)x1", []),
        ("arr 2q13(5_900)x0 hmz", ["chr2 Loss x0"]),
        ("arr(21)x3", ["chr21 Gain x3"]),
        ("arr (X)x1", ["chrX Loss x1"]),
        ("arr(X)x2,(Y)x1", ["chrX Gain x2"]),
        ("arr(8)x2~3", ["chr8 Mosaic gain x3"]),
        (
            "arr[GRCh37] Xp22.31(6500000_8100000)x1 mat,Xq28(153,000,000-153,500,000)x2",
            ["chrX Loss x1 mat", "chrX Gain x2"],
        ),
        (
            "arr[GRCh37] 2q13(5_900)x0mat pat,7p11(5_900)x2 hmz,7q11(5_900)x3[0.4]",
            ["chr2 Loss x0 mat pat", "chr7 Mosaic gain x3"],
        ),
    ],
)
def test_iscn_strings(tmp_path, iscn, changes):
    (tmp_path / "a.tsv").write_text(f"sample\tISCN\nA\t{iscn}\n", "utf-8")
    (case,) = read_old_calls(tmp_path / "a.tsv", "hg19", silent).cases.values()
    assert [f"{call.chrom} {call.label} {call.inheritance}".strip() for call in case.calls] == changes


def test_normal_segments_and_failed_samples_are_no_calls_and_named_samples_stay_apart(tmp_path):
    (tmp_path / "a.csv").write_text(
        "Sample,Patient name,chrom,loc.start,loc.end,seg.mean,Event,Result\n"
        "Quill_A,Ann Quill,1,1,9000000,0.004,,\n"
        "Nowak_J,Jan Nowak,2,1,9000,-3,Homozygous Copy Loss,\n"
        "Lis_E,Ewa Lis,,,,,,FAILED\n"
    )
    listing = read_old_calls(tmp_path / "a.csv", "hg19", silent)
    assert [[call.label for call in case.calls] for case in listing.cases.values()] == [[], ["Loss x0"]]
    assert (listing.left_out.total(), listing.unused_columns) == (2, ["Patient name", "Result"])
    assert "quill" not in str(listing.cases).lower()


def test_the_sex_settles_x_and_y_and_no_row_names_another_rows_patient(tmp_path):
    (tmp_path / "a.tsv").write_text(
        "sample\tsex\tPatient name\tISCN\tcomment\n"
        "A\tM\tJane Fish\tarr Yp11.32(450000_650000)x1\t\n"
        "A\tM\t\tarr Xq28(5_900)x1~2\tJane again\n"
        "B\tM\tJo Long\tarr(X)x2\tBy FISH; cousin of Fish, Jane\n"
    )
    calls = [call for case in read_old_calls(tmp_path / "a.tsv", "hg19", silent).cases.values() for call in case.calls]
    assert [(call.direction, call.comment) for call in calls] == [
        ("loss", ""),
        ("gain", "*** again"),
        ("gain", "By FISH; cousin of ***, ***"),
    ]


def test_numbered_cases_remarks_and_copy_neutral_records(tmp_path):
    bed = "chr1\t5\t500\tDEL\t20231001\nchr1\t5\t500\tDUP\t20231002\tpathogenic\tparents normal\n"
    assert read(tmp_path / "a.bed", bed) == {
        "20231001": [("chr1", 5, 500, "loss", "")],
        "20231002": [("chr1", 5, 500, "gain", "pathogenic")],
    }
    vcf = VCF + "1\t5\t.\tN\t<DEL>,<DUP>\t.\t.\tEND=500;ACMG_class=5\tGT:CN\t1/2:2\t0/1:1\n"
    assert read(tmp_path / "a.vcf", vcf) == {"A": [], "B": [("chr1", 5, 500, "loss", "pathogenic")]}


def test_no_build_is_guessed(tmp_path):
    with pytest.raises(InputError, match="--genome"):
        read(tmp_path / "a.csv", TABLE + "A,22,1,500,loss,\n", build="")


@pytest.mark.parametrize(
    ("text", "classification"),
    [
        ("Likely_Pathogenic", "likely pathogenic"),
        ("Pathogenic (low penetrance)", "pathogenic"),
        ("VUS - likely benign", "uncertain"),
        ("non-pathogenic", "benign"),
        ("Tier II", "tier 2"),
        ("artifact", "rejected"),
    ],
)
def test_classes_as_they_are_written(text, classification):
    assert class_in(text) == classification


@pytest.mark.parametrize("format", ["tsv", "csv", "bed", "vcf", "vcf-del-dup"])
def test_our_own_exports_come_back_as_they_left(bench, tmp_path, format):
    key = admit(bench, "S1", array())
    bench.exports.write_folder([key], [format], tmp_path / "out")
    (path,) = (each for each in (tmp_path / "out").rglob("*.*") if each.stem in ("calls", "S1"))
    calls = [finding.call for finding in bench.samples[key].findings]
    assert read(path, None, build="") == {
        "S1": [(call.chrom, call.start, call.end, call.direction, "") for call in calls]
    }


@pytest.mark.parametrize("format", ["tsv", "bed", "vcf"])
def test_the_demos_exports_never_go_in(bench, tmp_path, format):
    bench.exports.write_folder(take(bench, {"calls": array()}), [format], tmp_path / "out")
    with pytest.raises(InputError, match="simulated"):
        read(next((tmp_path / "out").rglob(f"calls.{format}")), None)


def test_a_file_added_twice_counts_once_a_corrected_one_replaces_it_and_a_bad_one_costs_no_other(lab, bench, tmp_path):
    good, bad = tmp_path / "good.csv", tmp_path / "bad.csv"
    bad.write_text(TABLE + "X1,22,18900001,23500000,loss,\nX2,22,oops,5,loss,\n")
    key = admit(bench, "new", array([LOSS]))
    for classification in ("uncertain", "pathogenic"):
        good.write_text(TABLE + f"A,22,18900001,23500000,loss,{classification}\nB,,,,,\n")
        additions = add_files([bad, good, good], OldCallFacts(build="hg19"))
        assert "bad.csv: Line 3" in additions.failures[0]
        assert counts(bench, key)["chr22"].text == f"seen in 1 of 2; {classification} once"
    add_files([good], OldCallFacts(build="hg19", resolution=10_000_000))
    assert counts(bench, key)["chr22"].cases == 1
    good.write_text(TABLE + "C,,,,,\n")
    assert "no longer has" in add_files([good], OldCallFacts(build="hg19")).notices[-1]
    assert len(lab.cases()) == 3
