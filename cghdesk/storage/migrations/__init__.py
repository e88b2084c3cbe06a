"""The numbered migrations. Each takes plain records of one format to the next, and knows nothing of the model.

An old file is migrated record by record as it is read, so reading leaves it unchanged. Its first change stores the
migrated records, in one transaction.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cghdesk.storage.migrations import from_format_1

Record = dict[str, Any]
CURRENT_FORMAT = 2


@dataclass(frozen=True, kw_only=True)
class Migration:
    sample: Callable[[Record], Record]
    event: Callable[[Record], Record]
    panel: Callable[[Record], Record]  # of its columns


_BY_OLD_FORMAT = {
    1: Migration(sample=from_format_1.sample, event=from_format_1.event, panel=from_format_1.panel),
}


def migrations_from(stored_format: int) -> list[Migration]:
    """In the order in which they apply; none for the current format."""
    return [_BY_OLD_FORMAT[number] for number in range(stored_format, CURRENT_FORMAT)]
