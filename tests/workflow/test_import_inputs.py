"""Every file that an import reads is known by its path and its checksum, so that no export writes over it."""

import gzip
import hashlib

import pytest

from cghdesk.formats.text import limits
from cghdesk.model.errors import Cancelled
from cghdesk.workflow.importing import checksums
from cghdesk.workflow.importing.answers import PendingImport
from cghdesk.workflow.importing.items import ImportItem, Refused, input_paths
from cghdesk.workflow.importing.loading import load
from cghdesk.workflow.importing.planning import plan_import
from tests.formats.readers.samples import PROBES, agilent, files, imported, outcomes, write
from tests.formats.readers.test_saved_again import with_column

ARRAY = agilent()
OTHER_ARRAY = agilent(probes=[(*probe[:4], probe[4] + 1, probe[5] + 2, 0) for probe in PROBES])
CLONES = files()["genepix"]["clones.tsv"]
# Folders whose files all go into one sample.
SAMPLES = {
    "packed": {"a.txt.gz": gzip.compress(ARRAY.encode(), mtime=0)},
    "partner and companions": files()["pos"],
    "dye swap": {"sheet.csv": "file,dye swap\na.txt,b.txt\n", "a.txt": ARRAY, "b.txt": OTHER_ARRAY},
    "reference array": {
        "sheet.csv": "file,dye,reference file,reference dye\na.txt,cy5,b.txt,cy3\n",
        "a.txt": ARRAY,
        "b.txt": OTHER_ARRAY,
    },
    "probe map": {"sheet.csv": "file,probe map\na.txt,map.tsv\n", "a.txt": ARRAY, "map.tsv": CLONES},
}
# Folders whose files all go into one refusal.
REFUSALS = {
    "no text": {"a.txt": b"\0\1\2"},
    "no values": {"a.ndf": files()["pos"]["1_HG18_CGH.ndf"]},
    "empty sheet": {"sheet.csv": "file,name\n"},
    "wrong row": {"sheet.csv": "file,sex\na.txt,yes\n", "a.txt": ARRAY},
    "missing second array": {"sheet.csv": "file,dye swap\na.txt,b.txt\n", "a.txt": ARRAY},
    "damaged partner": {**files()["pair"], "77_635.pair": files()["pair"]["77_635.pair"] + "too\tshort\n"},
}


def sha256(*paths):
    return sorted(hashlib.sha256(path.read_bytes()).hexdigest() for path in paths)


@pytest.mark.parametrize("case", SAMPLES)
def test_a_sample_knows_every_file_that_went_into_it(tmp_path, case):
    paths = write(tmp_path, SAMPLES[case])
    (sample,) = imported([tmp_path])
    assert sorted(sample.probes.source.input_checksums) == sha256(*paths)
    assert input_paths(plan_import([tmp_path])) == set(paths)


@pytest.mark.parametrize("case", REFUSALS)
def test_so_does_a_refusal(tmp_path, case):
    paths = write(tmp_path, REFUSALS[case])
    (refused,) = outcomes([tmp_path])
    assert sorted(refused.input_checksums) == sha256(*paths)
    assert input_paths(plan_import([tmp_path])) == set(paths)


def test_so_does_a_bad_column_of_a_table(tmp_path):
    paths = write(tmp_path, {"a.tsv": with_column("B", lambda i: "NA")})
    refused, _ = outcomes(paths)
    assert list(refused.input_checksums) == sha256(*paths)


def test_so_does_a_file_that_the_dialog_cannot_preview(tmp_path):
    (path,) = write(tmp_path, REFUSALS["no text"])
    assert list(PendingImport(ImportItem(path)).peek().to_item().input_checksums) == sha256(path)


def test_a_missing_or_oversized_file_has_no_checksum(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(limits.MOST_BYTES + 1)
    refusals = outcomes([tmp_path / "missing.txt", tmp_path / "huge.txt"])
    assert [refused.input_checksums for refused in refusals] == [(), ()]


def test_the_checksum_of_a_refused_file_can_be_cancelled(tmp_path):
    def cancel(done, step):
        raise Cancelled

    (path,) = write(tmp_path, REFUSALS["no text"])
    with pytest.raises(Cancelled):
        load(ImportItem(path), cancel)
    assert isinstance(load(ImportItem(path))[0], Refused)


def test_a_shared_probe_map_is_hashed_once_until_it_changes(tmp_path, monkeypatch):
    first, second, probe_map = write(tmp_path, {"a.txt": ARRAY, "b.txt": OTHER_ARRAY, "map.tsv": CLONES})
    hashed = []
    file_checksum = checksums.file_checksum

    def record(path, progress):
        hashed.append(path)
        return file_checksum(path, progress)

    monkeypatch.setattr(checksums, "file_checksum", record)
    _, sample = imported([first, second], probe_map=probe_map)
    assert sorted(hashed) == [first, second, probe_map]
    assert sorted(sample.probes.source.input_checksums) == sha256(second, probe_map)

    probe_map.write_text(CLONES + "new\t1\t5\n")
    (sample,) = imported([first], probe_map=probe_map)
    assert sorted(sample.probes.source.input_checksums) == sha256(first, probe_map)
