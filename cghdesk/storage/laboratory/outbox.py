"""What waits to go into the laboratory's database. Each record is a file, which goes only when it has been stored."""

import logging
import os
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np

from cghdesk.model.laboratory import LabCase, ProbePlaces, SettingVersion
from cghdesk.storage.staging import staging_folder

Record = TypeVar("Record")
_CASE = ".case"
_SETTING = ".setting"
_PRIVATE = 0o700


class _WaitingCase(msgspec.Struct):
    case: LabCase
    starts: dict[str, bytes]


class Outbox:
    """Several processes may fill and empty it at once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def put_case(self, case: LabCase, places: ProbePlaces) -> None:
        starts = {chrom: at.astype("<u4").tobytes() for chrom, at in places.items()}
        self._put(_WaitingCase(case, starts), _CASE)

    def put_setting(self, setting: SettingVersion) -> None:
        self._put(setting, _SETTING)

    def _put(self, record: object, suffix: str) -> None:
        self._folder.mkdir(_PRIVATE, parents=True, exist_ok=True)
        name = f"{time.time_ns():020}-{uuid.uuid4().hex}{suffix}"
        with staging_folder(self._folder) as staging:
            with (staging / name).open("wb") as file:
                file.write(msgspec.msgpack.encode(record))
                file.flush()
                os.fsync(file.fileno())
            (staging / name).replace(self._folder / name)

    @property
    def waiting_cases(self) -> int:
        return len(self._paths(_CASE))

    @property
    def is_empty(self) -> bool:
        return not (self._paths(_CASE) or self._paths(_SETTING))

    def _paths(self, suffix: str) -> list[Path]:
        return sorted(self._folder.glob(f"*{suffix}"))

    def cases(self) -> Iterator[tuple[Path, LabCase, ProbePlaces]]:
        """The oldest first, each with the file to delete once it is stored."""
        for path in self._paths(_CASE):
            if waiting := _read(path, _WaitingCase):
                yield path, waiting.case, {chrom: np.frombuffer(at, "<u4") for chrom, at in waiting.starts.items()}

    def settings(self) -> Iterator[tuple[Path, SettingVersion]]:
        for path in self._paths(_SETTING):
            if setting := _read(path, SettingVersion):
                yield path, setting


def _read(path: Path, kind: type[Record]) -> Record | None:
    """None for one that another process has just delivered. A damaged one is set aside, lest it hold up the rest."""
    try:
        return msgspec.msgpack.decode(path.read_bytes(), type=kind)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError:
        logging.getLogger(__name__).error("The waiting record %s is damaged", path.name)
        path.replace(path.with_suffix(".damaged"))
        return None
