"""One module a fitting method."""

from ...errors import InputError, listed, quoted
from ..method import Method
from .firth import FIRTH
from .linear import LINEAR
from .logit import LOGIT

METHODS = {method.name: method for method in (LOGIT, LINEAR, FIRTH)}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"There is no method {quoted(name)}. Choose {listed(METHODS, last='or')}.")
    return METHODS[name]
