"""`format-1.cghdesk` was written by version 0.1.0 from simulated arrays. It must open, whole, in every version."""

import shutil
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from cghdesk.cli import main
from cghdesk.model.review import Assessment
from cghdesk.model.samples import Details
from cghdesk.storage.store import Project
from cghdesk.workflow import signing
from cghdesk.workflow.analysis import Analyser
from tests.projects import reported, rows

ISCN = "arr[GRCh37] 2p25.1p24.2(10,412,067_18,688,812)x3,4p16.3p15.2(252,767_26,454,732)x1dn"


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(Path(__file__).with_name("format-1.cghdesk"), tmp_path))


@pytest.fixture
def old(path):
    with closing(Project.open(path)) as project:
        yield project


def test_it_keeps_the_samples_and_their_settings(old):
    assert [(sample.name, sample.status, sample.message) for sample in old.samples.values()] == [
        ("signed", "analysed", ""),
        ("ratios", "analysed", ""),
        ("with a panel", "analysed", ""),
        ("unreadable", "failed", "empty.txt is empty."),
    ]
    assert (old.samples[2].settings["preset"], old.samples[2].settings["segmentation.method"]) == ("tumour", "gada")
    assert old.samples[2].findings[0].call.mosaic_fraction == pytest.approx(0.3652, abs=1e-4)


@pytest.mark.parametrize(("key", "digest", "probes"), [(1, "962be6edc354", 2484), (2, "6524d0fd8608", 2489)])
def test_it_keeps_the_measurements(old, key, digest, probes):
    assert old.probes(key).digest.startswith(digest)
    sample, result = old.result(key)
    assert len(result.final) == result.breaks[-1] == sample.summary.probes == probes
    for call in sample.summary.calls:
        assert np.mean(result.final[result.positions.within(call)]) == pytest.approx(call.log2, abs=0.03)


def test_it_keeps_the_analysts_work(old):
    sample = old.samples[1]
    assert [(finding.call.locus, finding.state, finding.origin) for finding in sample.findings] == [
        ("chr2:10,412,067-18,688,812", "called", "added"),
        ("chr4:252,767-26,454,732", "called", "computed"),
        ("chr7:61,916,853-89,020,011", "rejected", "computed"),
    ]
    assert sample.findings[1].assessment == Assessment("pathogenic", "Wolf–Hirschhorn region", "dn", {"5A": 45}, True)
    assert sample.details == Details("SIM-1", "Simulated", "A test of the format", "Loss on 4p.")
    assert (sample.signed.iscn, sample.signed.sign_off.note) == (ISCN, "Checked.")
    assert "FGFR3" in sample.signed.annotations[1].genes
    assert [track.regions for track in old.tracks.values()] == [(("chr7", 70_000_000, 71_000_000, "watched"),)]
    assert (len(old.history()), old.history(1)[0].text) == (14, f"Signed off by analyst. {ISCN}. Checked.")


def test_its_samples_run_again_with_their_edits_and_panel(old):
    before = [reported(old, key) for key in (1, 2, 3)]
    signing.reopen(old, 1, "To run it again")
    Analyser(old).run([(key, None) for key in (1, 2, 3)])
    assert [reported(old, key) for key in (1, 2, 3)] == before
    assert (list(old.panels.values()), old.samples[3].summary.panel_size) == (["controls"], 5)


def test_it_exports(path, tmp_path):
    assert main(["export", str(path), "--out", str(tmp_path / "out")]) == 0
    assert [row["chrom"] for row in rows(tmp_path / "out" / "calls.tsv")] == ["chr2", "chr4", "chr8", "chr7"]
