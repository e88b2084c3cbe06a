"""`cghdesk lab`, `--lab`, and what becomes of a password."""

import csv

import pytest

import cghdesk
from cghdesk.cli import main
from cghdesk.model.errors import SettingsError
from cghdesk.storage.laboratory.address import parse_address
from cghdesk.workflow import preferences
from tests.laboratories import admit, earlier_run, loss, old_case, sign
from tests.postgres import PASSWORD
from tests.projects import AWKWARD, LOSS, array, rows, write_table


def run(*words):
    try:
        return main([str(word) for word in words])
    except SystemExit as stop:
        return stop.code


def found(capsys, *words):
    capsys.readouterr()
    assert run("lab", "search", *words) == 0
    return list(csv.DictReader(capsys.readouterr().out.splitlines(), delimiter="\t"))


def analyse(tmp_path, *options):
    table = write_table(tmp_path / "a.tsv", {"a": array([LOSS], 7)})
    assert run("analyze", table, "--genome", "hg19", "--out", tmp_path / "out", *options) == 0
    (row,) = rows(tmp_path / "out" / "calls.tsv")
    return row["lab_seen"], row["lab_cases"]


def test_it_needs_no_set_up_and_analyze_makes_no_file(tmp_path, user_home):
    assert analyse(tmp_path) == ("0", "0")
    assert analyse(tmp_path, "--lab", tmp_path / "typo.sqlite") == ("unavailable", "unavailable")
    assert not list(user_home.glob("*.sqlite")) and not list(tmp_path.glob("*.sqlite"))
    with earlier_run(tmp_path / "earlier.cghdesk") as old:
        admit(old, "earlier", array([LOSS]))
    assert analyse(tmp_path) == ("1", "1")
    assert (user_home / "laboratory.sqlite").stat().st_mode & 0o077 == 0


def test_analyze_and_the_api_read_and_never_write(lab, tmp_path, monkeypatch):
    monkeypatch.setenv("CGHDESK_HOME", str(tmp_path / "another home"))
    lab.add(old_case("earlier", loss(LOSS)), old_case("normal"))
    before = lab.text(), lab.rows("SELECT * FROM changes")
    assert analyse(tmp_path, "--lab", lab.address) == ("1", "2")
    calls = cghdesk.analyze(tmp_path / "a.tsv", genome="hg19", lab=lab.address).calls
    assert (calls.lab_seen[0], calls.lab_cases[0]) == (1, 2)
    assert (lab.text(), lab.rows("SELECT * FROM changes")) == before
    with lab.away(), cghdesk.open_project(tmp_path / "out" / "analysis.cghdesk", lab=lab.address) as opened:
        assert opened.calls.lab_seen.isna().all() and "unavailable" in opened.notices[0]


def test_search_by_region_gene_band_or_identifier_and_erase(lab, capsys):
    text = f"{AWKWARD}'; DROP TABLE calls; --\t%_"
    lab.add(
        old_case(text, loss(LOSS, "benign", comment=text)), old_case("26-2", loss(LOSS, "pathogenic")), old_case("26-3")
    )
    for place in ("TBX1", "tbx1", "22q11.21", "chr22:23,500,000-23,600,000"):
        assert [row["classification"] for row in found(capsys, place)] == ["pathogenic", "benign"]
    assert found(capsys, "chr22:23,500,001-23,600,000") == found(capsys, "TBX1", "--genome", "hg38") == []
    assert [(row["identifier"], row["chrom"]) for row in found(capsys, " 26-3")] == [("26-3", "")]
    (row,) = found(capsys, text)
    assert row["comment"].startswith("'=1+1 <b>Zoë") and row["start"] == "18900001"
    assert [run("lab", "search", "TBXX1"), run("lab", "search", "26-%"), run("lab", "erase", "26-2")] == [1, 1, 0]
    assert len(found(capsys, "TBX1")) == 1


def test_erasing_several_cases_must_be_asked_for(lab):
    lab.add(old_case("1", patient_id="P"), old_case("2", patient_id="P"))
    assert (run("lab", "erase", "P"), len(lab.cases())) == (1, 2)
    assert (run("lab", "erase", "P", "--all"), len(lab.cases())) == (0, 0)


def test_one_command_moves_the_file_with_what_waits(lab, bench, tmp_path, monkeypatch):
    monkeypatch.setenv("CGHDESK_HOME", str(tmp_path / "own home"))
    sign(bench, admit(bench, "a", array([LOSS])))
    assert run("lab", "move", lab.address) == 0
    (tmp_path / "own home" / "laboratory.sqlite").unlink()
    assert (len(lab.cases()), analyse(tmp_path)) == (1, ("1", "1"))
    assert (run("lab", "use"), analyse(tmp_path)) == (0, ("0", "0"))


def test_a_password_is_written_nowhere(server, bench, tmp_path, user_home, capsys):
    address = server.new_database()
    assert run("lab", "use", address) == 0
    sign(bench, admit(bench, "a", array([LOSS])))
    wrong = [address + "x", address.replace("admin", "nobody"), address + "?sslmode=odd", address + "?odd=1"]
    slips = [address.replace("://", ":/"), address.replace("postgresql", "mysql"), f"dbname=lab password={PASSWORD}"]
    slips += [address.replace(str(server.port), "port"), address.rpartition("/")[0]]
    for text in [*wrong, *slips]:
        assert run("lab", "add", bench.path, "--lab", text) in (1, 2)
    for words in (["lab", "status", "--labb", address], ["lab", address], [address], ["lab", "search", address]):
        assert run(*words) in (1, 2)
    assert run("lab", "add", address) == run("export", address, "--out", tmp_path) == 1
    assert run("lab", "status") == 0
    assert analyse(tmp_path, "--lab", wrong[0]) == ("unavailable", "unavailable")
    preferences._writer.submit(lambda: None).result()
    files = [path for folder in (tmp_path, user_home) for path in folder.rglob("*") if path.is_file()]
    written = "".join(
        [*capsys.readouterr(), *map(str, files), *(path.read_bytes().decode("latin-1") for path in files)]
    )
    assert f"postgresql://admin@127.0.0.1:{server.port}/" in (user_home / "preferences.json").read_text()
    assert not [part for part in ("s3cr", "Zq/9") if part in written]


@pytest.mark.parametrize(
    ("text", "shown", "password"),
    [
        ("postgres://a:p%40ss@db:5433/lab", "postgresql://a@db:5433/lab", "p@ss"),
        (" 'postgresql+psycopg://a:p@ss/w?rd@DB/lab' ", "postgresql://a@db/lab", "p@ss/w?rd"),
        ("postgresql://db/lab?password=p@ss&sslmode=require", "postgresql://db/lab?sslmode=require", "p@ss"),
        ("postgresql://a%40site@[::1]/lab", "postgresql://a%40site@[::1]/lab", None),
        ("postgresql:///lab?host=/run/postgresql", "postgresql:///lab?host=/run/postgresql", None),
    ],
)
def test_an_address_is_read_as_it_is_typed(text, shown, password):
    address = parse_address(text)
    assert (str(address), dict(address.secrets).get("password")) == (shown, password)
    assert str(parse_address(shown)) == shown and "p@ss" not in repr(address)


@pytest.mark.parametrize(
    "text", ["", "a:secret@db/lab", "https://db/lab", "postgresql://db", "host=db password=secret"]
)
def test_what_is_no_address_is_never_taken_for_a_file(text):
    with pytest.raises(SettingsError, match="such as postgresql://"):
        parse_address(text)
