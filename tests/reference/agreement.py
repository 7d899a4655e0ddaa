"""Holds the command line's JSON to a file of R's answers."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent

# A tail probability magnifies the error of its statistic.
TAIL_KEYS = {"p", "lr_p", "delong_p", "akaike_weight"}
# These change the model, so a false one is as wrong as a missing one.
DECISIVE_NOTICES = {"separation", "aliased"}


def cases_in(*names):
    return [
        pytest.param(case, id=f"{name}: {case['name']}")
        for name in names
        for case in json.loads((FOLDER / f"{name}.json").read_text("utf-8"))
    ]


def assert_case(logitlab, case):
    result = logitlab(*(FOLDER / word if word.startswith("../") else word for word in case["args"]))
    # With both an answer and a refusal the input is ambiguous, and either is right.
    if "refusal" in case and (isinstance(result, str) or "expect" not in case):
        assert isinstance(result, str)
        assert case["refusal"] in result
        return
    assert isinstance(result, dict), result
    assert_matches(case["expect"], result, case.get("tolerance", 1e-6))
    if "coefficients" in case["expect"] and not case.get("partial"):
        assert len(result["coefficients"]) == len(case["expect"]["coefficients"])
    raised, due = {notice["code"] for notice in result["notices"]}, set(case.get("notices", []))
    assert due <= raised
    assert raised & DECISIVE_NOTICES <= due


def assert_matches(expected, found, tolerance, path="result"):
    """`found` may hold more than `expected`. Rows with a term or name are matched by it."""
    if isinstance(expected, dict) and set(expected) == {"between"}:
        assert expected["between"][0] <= found <= expected["between"][1], path
    elif isinstance(expected, dict):
        for key, value in expected.items():
            assert key in found, f"{path} lacks {key}"
            assert_matches(
                value, found[key], max(tolerance, 1e-3) if key in TAIL_KEYS else tolerance, f"{path}.{key}"
            )
    elif isinstance(expected, list):
        label = next(
            (
                key
                for key in ("term", "name")
                if expected and isinstance(expected[0], dict) and key in expected[0]
            ),
            None,
        )
        if label:
            expected, found = ({row[label]: row for row in rows} for rows in (expected, found))
        else:
            assert len(found) == len(expected), path
            expected, found = dict(enumerate(expected)), dict(enumerate(found))
        assert_matches(expected, found, tolerance, path)
    elif isinstance(expected, int | float):
        assert found == pytest.approx(expected, rel=tolerance, abs=0 if expected else 1e-9), path
    else:
        assert found == expected, path
