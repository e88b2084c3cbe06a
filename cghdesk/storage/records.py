"""Dataclasses as JSON. Reading builds only the types that the fields declare, whatever the text says."""

import dataclasses
import json
from collections.abc import Callable
from enum import Enum
from functools import cache
from types import UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

Record = TypeVar("Record")


def to_json(record: object) -> str:
    return json.dumps(record, default=_plain, separators=(",", ":"))


def from_json(kind: type[Record], text: str) -> Record:
    """Raises ValueError or TypeError for text of another shape."""
    record: Record = _reader(cast(Any, kind))(json.loads(text))
    return record


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return value.item()  # a numpy number


def _checked(value: Any, kind: type | tuple[type, ...]) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"unexpected value {value!r:.40}")
    return value


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    origin, parts = get_origin(kind), get_args(kind)
    if dataclasses.is_dataclass(kind) and isinstance(kind, type):
        readers = {name: _reader(hint) for name, hint in get_type_hints(kind).items()}
        return lambda value: kind(**{name: readers[name](part) for name, part in _checked(value, dict).items()})
    if origin in (Union, UnionType):  # only ever something or None
        present = _reader(parts[0])
        return lambda value: None if value is None else present(value)
    if origin is tuple and parts[-1] is Ellipsis:
        item = _reader(parts[0])
        return lambda value: tuple(map(item, _checked(value, list)))
    if origin is tuple:
        items = [_reader(part) for part in parts]
        return lambda value: tuple(item(part) for item, part in zip(items, value, strict=True))
    if origin is dict:
        item = _reader(parts[1])
        return lambda value: {key: item(part) for key, part in _checked(value, dict).items()}
    if isinstance(kind, type) and issubclass(kind, Enum):
        return kind
    if origin is Literal:
        return lambda value: parts[parts.index(value)]
    allowed = {float: (float, int), Any: (bool, int, float, str)}.get(kind, kind)
    return lambda value: _checked(value, allowed)
