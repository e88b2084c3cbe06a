"""A reference panel as a file of its own, for use in other projects."""

from pathlib import Path

from cghdesk.model.errors import InputError
from cghdesk.model.panels import Panel
from cghdesk.storage.columns import unpack_panel
from cghdesk.storage.errors import DAMAGE, NewerFormat

PANEL_SUFFIX = ".cghpanel"


def read_panel(path: Path) -> Panel:
    try:
        return unpack_panel(path.read_bytes())
    except OSError as error:
        raise InputError(f"The reference panel {path.name} cannot be read: {error.strerror}.") from error
    except NewerFormat as error:
        raise InputError(f"{path.name} was written by a newer cghdesk. Update cghdesk to use it.") from error
    except (*DAMAGE, AttributeError) as error:
        raise InputError(f"{path.name} is not a cghdesk reference panel, or it is damaged.") from error
