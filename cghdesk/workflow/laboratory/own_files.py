"""A laboratory's own settings, each a JSON file in the user folder."""

from typing import TypeVar

import msgspec

from cghdesk.formats.writers.files import make_folder, write_lines
from cghdesk.locations import user_folder
from cghdesk.model.errors import SettingsError

Own = TypeVar("Own")


def read_own(file_name: str, kind: type[Own], title: str) -> Own:
    """The defaults where nothing has been saved. `title` is what the Tools menu calls it."""
    try:
        return msgspec.json.decode(user_folder(file_name).read_bytes(), type=kind)
    except (FileNotFoundError, NotADirectoryError):
        return kind()
    except (OSError, msgspec.DecodeError) as error:
        raise SettingsError(f"Your {file_name} cannot be read. Save it again under Tools, {title}.") from error


def save_own(file_name: str, value: object) -> None:
    make_folder(user_folder())
    write_lines(user_folder(file_name), [msgspec.json.format(msgspec.json.encode(value)).decode()])
