"""A search for a class's name finds one definition."""

import ast
from collections import defaultdict

from tests.support import ROOT


def test_no_two_public_classes_share_a_name():
    homes = defaultdict(list)
    for folder in ("core", "ui", "src"):
        for path in (ROOT / folder).rglob("*.py"):
            for node in ast.parse(path.read_text("utf-8")).body:
                if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                    homes[node.name].append(path.relative_to(ROOT).as_posix())
    assert "Workspace" in homes
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
