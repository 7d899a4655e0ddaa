"""The workspace, its edits, undo and storage."""
