"""The export dialog's formats, and the tables of a PDF."""

from cghdesk.gui.reporting.pages import Document, Text, table
from tests.gui.test_files import start_export
from tests.projects import array, rows, simulated, take
from tests.reports import page_texts


def test_vcf_with_del_and_dup(reviewer, tmp_path):
    start_export(reviewer, "vcf-del-dup")
    reviewer.choose_path(tmp_path / "case.vcf")
    assert "\t<DEL>\t" in (tmp_path / "case.vcf").read_text()


def test_seg_of_two_builds_asks_about_every_file_and_names_them(user, bench, tmp_path):
    take(bench, {"old": array(probes=4000)})
    take(bench, {"new": simulated([], 1, 4000, "hg38")}, genome="hg38")
    user.open(bench)

    def export(samples):
        dialog = user.do("Export")
        user.pick(dialog.samples, samples)
        user.pick(dialog.format, "seg")
        user.ok()
        user.choose_path(tmp_path / "run.seg")

    export("all")
    assert "run.hg19.seg, run.hg38.seg" in user.answer("OK")
    assert {row["ID"] for row in rows(tmp_path / "run.hg38.seg")} == {"new"}
    export("chosen")
    assert set(user.answer("Replace").splitlines()[1:]) == {"run.hg19.seg", "run.hg38.seg", "run.samples.tsv"}
    assert user.dialog is None
    assert [path.name for path in tmp_path.glob("*.seg")] == ["run.seg"]


def test_a_narrow_column_breaks_no_band(user, tmp_path):
    blocks = table(["Bands", "Comment"], [1, 50], [[Text("6p21.32p21.31"), Text("Many words. " * 40)]])
    (tmp_path / "table.pdf").write_bytes(Document("", "", blocks).pdf())
    (text,) = page_texts(tmp_path / "table.pdf")
    assert "6p21.32p21.31" in text and text.count("words.") == 40
