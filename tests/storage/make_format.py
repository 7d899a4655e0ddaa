"""Writes the keys and the project files of a new format: `python -m tests.storage.make_format`.

Those of a format that has been released are never made again.
"""

import json

from core.workspace.storage.migrations import FORMAT
from core.workspace.storage.project import project_bytes
from core.workspace.storage.records import _adapter
from core.workspace.storage.strip_data import without_data
from tests.storage.everything import clinic
from tests.support import DATA


def saved_records():
    """One line for each kind of JSON object that is saved: its keys and their types, and no class's name."""
    schema = _adapter().json_schema()

    def kind(part):
        if "$ref" in part:
            part = schema["$defs"][part["$ref"].rpartition("/")[2]]
        if "properties" in part:
            return "record"
        if "const" in part or "enum" in part:
            return "|".join(sorted(map(json.dumps, part.get("enum") or [part["const"]])))
        if "anyOf" in part:
            return "|".join(sorted(set(map(kind, part["anyOf"]))))
        inner = part.get("prefixItems") or [part.get("items") or part.get("additionalProperties")]
        return part.get("type", "any") + (
            f"[{', '.join(map(kind, inner))}]" if isinstance(inner[0], dict) else ""
        )

    records = (one["properties"] for one in (schema, *schema["$defs"].values()) if "properties" in one)
    return sorted({", ".join(f"{key}: {kind(one[key])}" for key in sorted(one)) for one in records})


if __name__ == "__main__":
    workspace = clinic()
    (DATA / f"format-{FORMAT}.txt").write_text("\n".join([*saved_records(), ""]), "utf-8")
    (DATA / f"format-{FORMAT}.logitlab").write_bytes(project_bytes(workspace))
    (DATA / f"format-{FORMAT}-models.logitlab").write_bytes(project_bytes(without_data(workspace)[0]))
