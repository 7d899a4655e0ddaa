"""Work saved as a browser's tab saves it."""

from dataclasses import replace

from core.samples import open_sample
from core.workspace.storage.autosave import Autosave
from core.workspace.storage.store import versions_in


def kept(store, workspace=None, sample=False):
    autosave = Autosave(workspace or open_sample("mortgage"), sample)
    autosave.store = store
    autosave.save()
    return autosave


def change(autosave, **changes):
    autosave.workspace = replace(autosave.workspace, **changes)
    autosave.save()


def cutoffs(store):
    return sorted(version.load().cutoff for version in versions_in(store))
