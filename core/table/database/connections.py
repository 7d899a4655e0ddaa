"""The named connections. Only this module and `session` ever see a URL.

The empty Data page asks for the names, so this knows nothing of tables or drivers.
"""

import os
import re
from collections.abc import Mapping

from ...errors import InputError, quoted

_PREFIX = "LOGITLAB_DATABASE_"
_NAME = re.compile(r"[A-Za-z]\w{0,39}", re.ASCII)


def variable_for(name: str) -> str:
    """The environment variable that holds its URL, for the app and for exported scripts."""
    return _PREFIX + name.upper()


def offer_databases(urls: Mapping[str, object]) -> None:
    """To every visitor of the app that this process starts. No message quotes a URL."""
    for name, url in urls.items():
        if not _NAME.fullmatch(name) or not isinstance(url, str) or "://" not in url:
            raise InputError(
                "Name a database as NAME=URL, such as sales=postgresql://reader@server/sales. "
                "The name is one word of letters, digits and underscores."
            )
        os.environ[variable_for(name)] = url


def database_names() -> list[str]:
    names = (key.removeprefix(_PREFIX) for key, url in os.environ.items() if key.startswith(_PREFIX) and url)
    return sorted(name.lower() for name in names if _NAME.fullmatch(name) and name == name.upper())


def url_of(name: str) -> str:
    if name not in database_names():
        raise InputError(f"This app was started without a database named {quoted(name)}.")
    return os.environ[variable_for(name)]
