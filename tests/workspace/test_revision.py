import random
from dataclasses import replace

from core.table.table import Table
from core.workspace.revision import Edit, Inbox, Revision
from core.workspace.workspace import Workspace
from tests.support import simulated


def test_however_edits_arrive_each_click_counts_once_and_after_the_values():
    rng = random.Random(1)
    for _ in range(200):
        sent = [
            Edit(control, Revision(0, rng.randrange(3)), print, is_click=control.isupper())
            for control in rng.choices("abAB", k=rng.randrange(12))
        ]
        inbox = Inbox()
        for edit in sent:
            inbox.put(edit)
        values = [(edit.control, edit.seen) for edit in sent if not edit.is_click]
        clicks = dict.fromkeys((edit.control, edit.seen) for edit in sent if edit.is_click)
        assert [(edit.control, edit.seen) for edit in inbox.take()] == [*values, *clicks]
        assert not inbox


def test_an_edit_is_stale_only_once_what_it_depends_on_has_changed():
    seen = Workspace(Table.from_frame(simulated(1)), pins=(0.2, 0.4))
    unpin = Edit("unpin the last", Revision(1, 7), print, True, lambda now: now.pins, seen.pins)
    assert not unpin.is_stale(1, replace(seen, cutoff=0.1))
    assert unpin.is_stale(1, replace(seen, pins=(0.2,)))
    assert unpin.is_stale(2, seen)
    assert unpin.is_stale(1, None)
