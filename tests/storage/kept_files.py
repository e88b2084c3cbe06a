"""The files that earlier versions wrote. They are read here without the product, so that it can be held to them."""

import io
import json
import math
import shutil
import sqlite3
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent
HOME = FOLDER / "format-2-home"


def copy_of(name, folder):
    return Path(shutil.copy(FOLDER / name, folder))


def query(path, statement):
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
        return db.execute(statement).fetchall()


def records_in(path, table, key="id"):
    return {row[0]: json.loads(row[1]) for row in query(path, f"SELECT {key}, record FROM {table}")}


def archives_in(path, table, key="id"):
    return {row[0]: dict(np.load(io.BytesIO(row[1]))) for row in query(path, f"SELECT {key}, data FROM {table}")}


def use_kept_home(user_home):
    shutil.copytree(HOME, user_home, dirs_exist_ok=True)


def assert_holds(loaded, stored, place):
    """All of the stored JSON is in the loaded object, under the same names. The object may have more."""
    if isinstance(stored, dict) and isinstance(loaded, Mapping):
        assert list(loaded) == list(stored), place
        for key, value in stored.items():
            assert_holds(loaded[key], value, f"{place}[{key}]")
    elif isinstance(stored, dict):
        for name, value in stored.items():
            assert_holds(getattr(loaded, name), value, f"{place}.{name}")
    elif isinstance(stored, list):
        for number, (one, value) in enumerate(zip(loaded, stored, strict=True)):
            assert_holds(one, value, f"{place}[{number}]")
    else:
        assert loaded == stored or (stored != stored and math.isnan(loaded)), place
