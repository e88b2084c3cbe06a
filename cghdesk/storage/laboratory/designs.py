"""The places of each design's probes, and the sights that refer to them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np
from sqlalchemy import Connection, func, select

from cghdesk.model.laboratory import LabCase, ProbePlaces, Sight
from cghdesk.model.probes import digest_of
from cghdesk.storage.laboratory.rows import sight_text
from cghdesk.storage.laboratory.tables import design_probes, designs, sights

_STARTS = np.dtype("<u4")
_MOST_DROPPED = 0.1  # of a design's probes
_TILE = 5  # so many neighbours that one of two designs lacks were never on it, and were not dropped by chance
_MOST_COMPARED = 20


def read_places(connection: Connection, digests: Collection[str]) -> dict[str, ProbePlaces]:
    places: dict[str, ProbePlaces] = {digest: {} for digest in digests}
    for digest, chrom, starts in connection.execute(select(design_probes).where(design_probes.c.design.in_(digests))):
        places[digest][chrom] = np.frombuffer(starts, _STARTS)
    return places


def store_sights(
    connection: Connection, cases: Iterable[LabCase], places: Mapping[str, ProbePlaces]
) -> dict[tuple[str, str, Sight], int]:
    """The ID of each sight, by its build, its kind and itself. `places` has the designs, by their digests."""
    stored_designs = {"": ""}
    ids = {}
    for build, kind, sight in {(case.build, case.kind.value, case.sight) for case in cases if case.sight}:
        if sight.design not in stored_designs:
            stored_designs[sight.design] = _store_design(connection, sight.design, build, places[sight.design])
        text = sight_text(replace(sight, design=stored_designs[sight.design]))
        digest = digest_of(build, kind, text)
        sight_id = connection.scalar(select(sights.c.id).where(sights.c.digest == digest))
        if sight_id is None:
            sight_id = (connection.scalar(select(func.max(sights.c.id))) or 0) + 1
            connection.execute(sights.insert().values(id=sight_id, digest=digest, build=build, kind=kind, sight=text))
        ids[build, kind, sight] = sight_id
    return ids


def _store_design(connection: Connection, digest: str, build: str, places: ProbePlaces) -> str:
    """Gives the digest that it is stored under. Exports that each drop their own few bad probes are one design."""
    if connection.scalar(select(designs.c.digest).where(designs.c.digest == digest)):
        return digest
    probes = sum(map(len, places.values()))
    difference = func.abs(designs.c.probes - probes)
    near = select(designs.c.digest).where(designs.c.build == build, difference <= _MOST_DROPPED * probes)
    for other in connection.scalars(near.order_by(difference, designs.c.digest).limit(_MOST_COMPARED)).all():
        other_places = read_places(connection, [other])[other]
        if _lies_within(places, other_places) and _lies_within(other_places, places):
            return str(other)
    connection.execute(designs.insert().values(digest=digest, build=build, probes=probes))
    rows = [{"design": digest, "chrom": chrom, "starts": at.astype(_STARTS).tobytes()} for chrom, at in places.items()]
    connection.execute(design_probes.insert(), rows)
    return digest


def _lies_within(places: ProbePlaces, others: ProbePlaces) -> bool:
    """Whether the other design has these probes too, but for a few scattered ones."""
    lacking = 0
    for chrom, starts in places.items():
        is_lacking = ~np.isin(starts, others.get(chrom, []))
        if np.convolve(is_lacking, np.ones(_TILE, int)).max() == _TILE:
            return False
        lacking += int(is_lacking.sum())
    return lacking <= _MOST_DROPPED * sum(map(len, places.values()))
