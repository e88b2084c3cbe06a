"""Where a laboratory's database is. A password is split off at once, and is no part of any text."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from cghdesk.model.errors import SettingsError

_SERVER = re.compile(r"postgres(?:ql)?(?:\+\w+)?://(?P<rest>.*)", re.IGNORECASE | re.DOTALL)
_SECRET_OPTION = re.compile(r"(?<=[?&])(?P<name>\w*password)=(?P<value>[^&]*)", re.IGNORECASE)
# What is no file's name, and may hold a password: another program's address, or one with a slip in it.
_LIKE_AN_ADDRESS = re.compile(r"://|password\s*=|^\w+:(?![/\\]).*@|^postgres\w*:", re.IGNORECASE | re.DOTALL)
_CREDENTIALS = re.compile(r"(?P<before>(?:postgres\S*?:/*|://)[^\s:@/]*:).*@|(?P<option>password\s*=).*", re.IGNORECASE)
_USUAL_PORT = 5432
_FORM = "The laboratory's database is a file, or an address such as postgresql://ROLE@HOST/DATABASE."


@dataclass(frozen=True, kw_only=True)
class Address:
    """A file, or else a PostgreSQL server."""

    file: Path | None = None
    role: str = ""
    host: str = ""
    port: int | None = None
    database: str = ""
    options: tuple[tuple[str, str], ...] = ()  # libpq's, such as sslmode
    secrets: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    def __str__(self) -> str:
        """As `parse_address` takes it, but without the password."""
        if self.file:
            return str(self.file)
        role = f"{quote(self.role, safe='')}@" if self.role else ""
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = f":{self.port}" if self.port else ""
        options = f"?{urlencode(self.options, safe='/')}" if self.options else ""
        return f"postgresql://{role}{host}{port}/{quote(self.database)}{options}"

    @property
    def place(self) -> str:
        """The same for every role that reaches one database."""
        host = self.host or dict(self.options).get("host", "")
        return str(self.file or f"{host}:{self.port or _USUAL_PORT}/{self.database}")


def parse_address(text: str, password: str = "") -> Address:
    """`password` goes before one in the text. No refusal quotes the text."""
    text = text.strip().strip("\"'")
    if server := _SERVER.fullmatch(text):
        return _server_address(server["rest"], password)
    text = text.removeprefix("sqlite:///")
    if not text or "\0" in text or _LIKE_AN_ADDRESS.search(text):
        raise SettingsError(_FORM)
    return Address(file=Path(text).expanduser().resolve())


def _server_address(rest: str, password: str) -> Address:
    secrets = {option["name"].lower(): unquote(option["value"]) for option in _SECRET_OPTION.finditer(rest)}
    # People type a password as it is, with any @, / or ? in it. So all before the last @ is the role's.
    credentials, _, location = _SECRET_OPTION.sub("", rest).rpartition("@")
    role, _, typed_password = credentials.partition(":")
    if password or typed_password:
        secrets["password"] = password or unquote(typed_password)
    try:
        parts = urlsplit(f"//{location}")
        port = parts.port
    except ValueError:
        raise SettingsError(_FORM) from None
    database = unquote(parts.path.strip("/"))
    if not database:
        raise SettingsError(f"The address names no database. {_FORM}")
    return Address(
        role=unquote(role),
        host=parts.hostname or "",
        port=port,
        database=database,
        options=tuple(parse_qsl(parts.query)),
        secrets=tuple(secrets.items()),
    )


def without_passwords(text: str) -> str:
    """For a message that may quote an address which was typed in the wrong place."""
    return _CREDENTIALS.sub(
        lambda secret: f"{secret['before']}…@" if secret["before"] else f"{secret['option']}…", text
    )
