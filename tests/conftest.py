import json

import pytest

from logitlab.cli import run


@pytest.fixture
def logitlab(capsys):
    """Runs the command line in this process and gives its JSON, or its refusal as a string."""

    def call(*arguments):
        status = run([*map(str, arguments), "--json"])
        printed = capsys.readouterr()
        return json.loads(printed.out) if status == 0 else printed.err

    return call
