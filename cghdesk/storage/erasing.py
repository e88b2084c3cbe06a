"""Takes every trace of some samples out of a project's tables."""

from collections.abc import Collection
from dataclasses import replace
from sqlite3 import Connection

from cghdesk.model.panels import Panel
from cghdesk.model.samples import Sample
from cghdesk.storage import columns, rows
from cghdesk.storage.blobs import read_blob, write_blob


def erase_samples(db: Connection, removed: Collection[Sample], kept: Collection[Sample]) -> None:
    """Their lines of history keep who did what kind of thing and when, and lose their names and texts."""
    for sample in removed:
        for table in ("samples", "probes", "results"):
            db.execute(f"DELETE FROM {table} WHERE id = ?", (sample.id,))
        for table in ("reports", "signed_results"):
            db.execute(f"DELETE FROM {table} WHERE sample = ?", (sample.id,))
    # This also reaches the samples that were removed in format 1, which kept their lines whole.
    db.execute("UPDATE history SET name = '', text = '' WHERE sample != 0 AND sample NOT IN (SELECT id FROM samples)")
    rows.drop_unused(db, kept)
    for key, name in rows.read_panel_names(db).items():
        panel = columns.unpack_panel(read_blob(db, "panels", key))
        reduced = panel_after_removal(panel, name, removed, kept)
        if reduced.members != panel.members:
            # It stays under its old key, by which the other samples, signed ones too, know it.
            write_blob(db, "panels", columns.pack_panel(reduced), key, name)


def forget_lent_arrays(db: Connection, removed: Collection[Sample], kept: Collection[Sample]) -> list[Sample]:
    """Takes the name of a removed sample's file from the samples that it lent a reference channel, and gives those.

    No report shows that name, so a signed sample may lose it too.
    """
    files = {sample.source.file for sample in removed}
    changed = []
    for sample in kept:
        if sample.source.reference_file in files:
            query = "UPDATE history SET text = replace(text, ?, '') WHERE sample = ?"
            db.execute(query, (f" + {sample.source.reference_file}", sample.id))
            changed.append(replace(sample, source=replace(sample.source, reference_file="a removed sample's array")))
            rows.write_sample(db, changed[-1])
    return changed


def panel_after_removal(panel: Panel, name: str, removed: Collection[Sample], kept: Collection[Sample]) -> Panel:
    """Measurements that the project also holds as another sample stay in the panel, under that sample's name."""
    removed_digests = {sample.digest for sample in removed}
    if not name:  # all members of a batch's panel were the project's samples, so any that is missing was removed
        removed_digests |= set(panel.member_digests) - {sample.digest for sample in kept}
    twins = {sample.digest: sample.name for sample in kept if sample.digest in removed_digests}
    reduced = panel.without(removed_digests - twins.keys())
    members = zip(reduced.member_digests, reduced.members, strict=True)
    return replace(reduced, members=tuple(twins.get(digest, member) for digest, member in members))
