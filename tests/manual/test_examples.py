"""Runs the manual's commands and Python, each page's in order, beside a copy of data/."""

import re
import shlex
import shutil
from itertools import takewhile

import click
import pytest
from streamlit.web.cli import main_run

from logitlab import cli
from tests.manual.pages import PAGES, name_of, tokens_of
from tests.support import ROOT

MANUAL = [page for page in PAGES if page == ROOT / "README.md" or ROOT / "docs" in page.parents]


def blocks_of(page):
    return [token for token in tokens_of(page) if token.type in ("fence", "code_block")]


def commands_in(block):
    """The arguments of each `logitlab`, up to any pipe or redirection."""
    for line in block.content.replace("\\\n", " ").splitlines():
        if re.match(r"\s*(\w+=\S+\s+)*logitlab(\s|$)", line):
            words = shlex.split(line, comments=True)
            arguments = words[words.index("logitlab") + 1 :]
            yield list(takewhile(lambda word: word not in ("|", ">", "&&", "||"), arguments))


def has_examples(page):
    return any(
        block.info == "python" or (block.info == "sh" and [*commands_in(block)]) for block in blocks_of(page)
    )


def check_streamlits_flags(options, reading, flags):
    """In place of starting the server. Ours are parsed by now."""
    assert main_run.make_context("run", [str(ROOT / "app.py"), *flags]).params["args"] == ()


@pytest.mark.parametrize("page", list(filter(has_examples, MANUAL)), ids=name_of)
def test_the_examples_run(page, tmp_path, monkeypatch, work_folder, capsys):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli, "launch", check_streamlits_flags)
    names = {}
    for block in blocks_of(page):
        if block.info == "python":
            exec(compile("\n" * (block.map[0] + 1) + block.content, page, "exec"), names)
        for arguments in commands_in(block) if block.info == "sh" else ():
            try:
                status = cli.run(arguments)
            except SystemExit as stop:  # --help and --version
                status = stop.code
            allowed = (0, 3) if "--fail-on" in arguments else (0,)
            assert status in allowed, f"{shlex.join(arguments)}\n{capsys.readouterr().err}"


def test_no_command_escapes_by_standing_in_a_block_without_a_language():
    unlabelled = [(page, block) for page in MANUAL for block in blocks_of(page) if not block.info]
    assert [name_of(page) for page, block in unlabelled if [*commands_in(block)]] == []


@pytest.mark.parametrize("flags", [["--server.prot", "1"], ["--server.port", "one"], ["--no-savings"]])
def test_a_slip_in_a_servers_flags_would_be_caught(flags):
    with pytest.raises(click.UsageError):
        check_streamlits_flags(None, None, flags)
