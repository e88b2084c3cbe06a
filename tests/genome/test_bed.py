import bz2
import gzip

import pytest

from cghdesk.formats.annotation import bed
from cghdesk.formats.annotation.bed import read_bed
from cghdesk.model.errors import InputError
from tests.formats.readers.test_saved_again import workbook
from tests.genome.packs import save
from tests.model.cases import HG19

CLEAN = "chr1\t146500000\t147800000\tRégion one\nchrX\t60000\t2699520\tPAR1\n"
REGIONS = [("chr1", 146500000, 147800000, "Région one"), ("chrX", 60000, 2699520, "PAR1")]
SAVED = {
    "clean": CLEAN,
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "workbook": workbook(CLEAN),
    "mixed line ends": CLEAN.replace("\n", "\r", 1),
    "mixed separators": CLEAN.replace("\t", " ", 3),
    "byte order mark": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Latin-1": CLEAN.encode("latin-1"),
    "commas": CLEAN.replace("\t", ","),
    "semicolons": "sep=;\n" + CLEAN.replace("\t", ";") + ";;;\n",
    "spaces": CLEAN.replace("\t", "  "),
    "quoted": '"chr1","146,500,000","147,800,000","Région one"\n"chrX","60,000","2,699,520","PAR1"\n',
    "dots": "1;146.500.000;147.800.000;Région one\n23;60.000;2.699.520;PAR1\n",
    "from R": CLEAN.replace("60000", "6e+04"),
    "from pandas": CLEAN.replace("0\t", "0.0\t"),
    "numbers": CLEAN.replace("chr1", "01").replace("chrX", "x"),
    "title": "Our regions\n\nChromosome\tStart\tEnd\tName\n" + CLEAN,
    "browser": 'browser hide all\ntrack name="Ours" db=hg19\n# note\n' + CLEAN.replace("\n", "\t0\t+\n"),
    "contigs": "chrM\t1\t9\nchr6_cox_hap2\t1\t9\n" + CLEAN + "chrUn_gl000220\t1\t9\nGL000192.1\t1\t9\n",
}


def read(tmp_path, content, name="lab.bed", genome=HG19):
    track = read_bed(save(tmp_path / name, content), genome)
    return list(zip(*(track[column].tolist() for column in ("chrom", "start", "end", "name")), strict=True))


@pytest.mark.parametrize("form", SAVED)
def test_every_saved_form_gives_the_same_regions(tmp_path, form):
    assert read(tmp_path, SAVED[form]) == REGIONS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("lines_before", [0, 70_000])
def test_the_only_accent_may_stand_in_the_last_name(tmp_path, encoding, lines_before):
    content = "chr1\t100\t200\tone\n" * lines_before + "chr2\t100\t200\tÄÖÜ"
    assert read(tmp_path, content.encode(encoding))[-1] == ("chr2", 100, 200, "ÄÖÜ")


def test_a_name_keeps_its_quotes_and_commas(tmp_path):
    content = 'chr1\t1\t9\t"the ""DGS"" region"\nchr2 1 9 benign, common\n'
    assert [name for *_, name in read(tmp_path, content)] == ['the "DGS" region', "benign, common"]


def test_a_region_without_a_name_is_called_by_its_place(tmp_path):
    assert read(tmp_path, "7\t100\t200", genome=None) == [("chr7", 100, 200, "chr7:101-200")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no region"),
        (bytes(range(256)) * 9, "not text|holds no region"),
        ("chr22\t18.916\t21.465\n", "in bases or in Mb"),
        ("chr22\t18.9\t21.4\n", "whole bases"),
        ("chr22\t1.89E+07\t2.15E+07\n", "whole bases"),
        (CLEAN + "chr1\t5\t#N/A\n", "Line 3 .* whole bases"),
        (CLEAN + "chr1\t500\t100\n", "Line 3 .* ends before it starts"),
        (CLEAN + "our_region\t100\t200\n", "Line 3 .* 'our_region'"),
        ("chr22\t1.89168e+07\t2.14657e+07\n", "whole bases"),
        ("chr22\t+18.000\t+21.000\n", "whole bases"),
        ("chr22\t-5\t100\n", "whole bases"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "lab.bed is damaged or ends early"),
        ("chr21\t100\t49000000\n", "another build"),
        ("track db=hg38\n" + CLEAN, "is for hg38, not hg19"),
    ],
    ids=lambda value: ascii(value)[-24:],
)
def test_a_doubtful_file_gets_its_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


def test_a_workbook_with_two_tables(tmp_path):
    with pytest.raises(InputError, match=r"lab\.xlsx: Several of its sheets"):
        read(tmp_path, workbook(CLEAN, CLEAN), "lab.xlsx")


def test_a_file_named_for_another_build(tmp_path):
    with pytest.raises(InputError, match="is for hg38, not hg19"):
        read(tmp_path, CLEAN, "panel_GRCh38.bed")


def test_the_size_limit_counts_unpacked_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(bed, "LARGEST_FILE", 1_000_000)
    with pytest.raises(InputError, match="larger than 1 MB"):
        read(tmp_path, CLEAN * 20_000, "lab.bed.gz")
