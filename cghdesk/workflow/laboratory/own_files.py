"""A laboratory's shared settings. Each is read from a JSON file on this computer, so that none waits for the database.

The user folder's files serve until the laboratory has a version of its own.
"""

import re
import threading
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from cghdesk.formats.writers.files import make_folder, write_lines, writing_errors
from cghdesk.locations import user_folder
from cghdesk.model.errors import ExportError, SettingsError
from cghdesk.model.history import in_utc
from cghdesk.model.laboratory import SettingVersion
from cghdesk.model.probes import digest_of
from cghdesk.workflow.laboratory.link import Laboratory, current_laboratory

Own = TypeVar("Own")
TITLES = {
    "qc-limits": "QC limits",
    "triage-rule": "Triage rule",
    "report-template": "Report template",
    "embryo-policy": "Embryo policy",
    "signatures": "Signatures",
    "gene-panels": "Gene panel",
    "presets": "Preset",
}
"""By the name of a setting's file, or of the folder in which each has its own."""
_NAME = re.compile(rf"(?P<topic>{'|'.join(TITLES)})(/[\w-]+)?\.json")
_changing = threading.Lock()


def topic_of(name: str) -> str:
    """A key of TITLES. Empty for a name that is no setting of this version's."""
    match = _NAME.fullmatch(name)
    return match["topic"] if match else ""


def file_for(topic: str, title: str) -> str:
    """Of a setting that the user names. The name may hold anything, so it stays out of the file's."""
    return f"{topic}/{digest_of(title.strip().casefold())[:16]}.json"


def read_own(name: str, kind: type[Own], default: Own, remedy: str) -> Own:
    """`default` serves where nothing has been saved, or the setting was removed."""
    for folder in dict.fromkeys([current_laboratory().folder, user_folder()]):
        try:
            stored = msgspec.json.decode((folder / name).read_bytes())
            return default if stored is None else msgspec.convert(stored, kind)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except (OSError, msgspec.DecodeError) as error:
            raise SettingsError(f"Your {name} cannot be read. {remedy}") from error
    return default


def names_under(topic: str) -> list[str]:
    folders = (current_laboratory().folder, user_folder())
    return sorted({f"{topic}/{path.name}" for folder in folders for path in (folder / topic).glob("[!.]*.json")})


def save_own(name: str, value: object) -> None:
    """It holds here at once, and becomes the laboratory's newest version when the database is next reached."""
    save_text(name, msgspec.json.format(msgspec.json.encode(value)).decode())


def save_text(name: str, text: str) -> None:
    laboratory = current_laboratory()
    path = laboratory.folder / name
    version = _new_version(laboratory, name, text)
    with _changing, writing_errors(path):
        # After a crash between the two steps, `note_own_files` or `take_newest` makes up for the second.
        if laboratory.is_own:
            _write(path, text)
            laboratory.outbox.put_setting(version)
        else:
            laboratory.outbox.put_setting(version)
            _write(path, text)


def _new_version(laboratory: Laboratory, name: str, text: str) -> SettingVersion:
    account = laboratory.signer.label
    return SettingVersion(name=name, text=text, uuid=str(uuid.uuid4()), account=account, saved_at=in_utc())


def _write(path: Path, text: str) -> None:
    make_folder(path.parent)
    write_lines(path, [text])


def _text_of(path: Path) -> str:
    return path.read_text("utf-8", errors="replace").strip() if path.is_file() else ""


def take_newest(laboratory: Laboratory, newest: Iterable[SettingVersion]) -> bool:
    """Brings this computer's copies up to date, but for those with a change that waits. Gives whether any changed."""
    with _changing:
        with suppress(ExportError):  # it only marks the laboratory as known here
            make_folder(laboratory.folder)
        waiting = {setting.name for _, setting in laboratory.outbox.settings()}
        changed = [
            setting
            for setting in newest
            if topic_of(setting.name)
            and setting.name not in waiting
            and setting.text != _text_of(laboratory.folder / setting.name)
        ]
        for setting in changed:
            _write(laboratory.folder / setting.name, setting.text)
    return bool(changed)


def note_own_files(laboratory: Laboratory, newest: Iterable[SettingVersion]) -> None:
    """Makes a version of each file in the user folder that has none, such as the QC limits of version 0.1.0."""
    with _changing:
        known = {each.name: each.text for each in [*newest, *(setting for _, setting in laboratory.outbox.settings())]}
        folder = laboratory.folder
        for path in (path for topic in TITLES for path in (folder / f"{topic}.json", *folder.glob(f"{topic}/*.json"))):
            name = path.relative_to(folder).as_posix()
            if topic_of(name) and (text := _text_of(path).replace("\0", "")) not in ("", known.get(name)):
                laboratory.outbox.put_setting(_new_version(laboratory, name, text))
