"""Puts the modules of toy_methods/ among the methods, as if they had been saved there."""

from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from core.model import methods

FOLDER = Path(__file__).with_name("toy_methods")
NAMES = sorted(module.stem for module in FOLDER.glob("*.py"))


@contextmanager
def installed():
    with (
        patch.object(methods, "__path__", [*methods.__path__, str(FOLDER)]),
        patch.dict(methods.METHODS, methods.discover()),
    ):
        yield
