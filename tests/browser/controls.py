"""The cutoff's slider and the download buttons."""

import docx
from playwright.sync_api import expect

THUMB_PIXELS = 22


def slider(app):
    return app.page.get_by_role("slider", name="Cutoff", exact=True)


def expect_first_matrix(app, *counts):
    for name, count in zip(("tn", "fp", "fn", "tp"), counts, strict=True):
        expect(app.page.locator(f"[data-cell={name}]").first).to_have_text(f"{count:,}")


def point_at(app, value):
    box = slider(app).bounding_box()
    return box["x"] + THUMB_PIXELS / 2 + value * (box["width"] - THUMB_PIXELS), box["y"] + box["height"] / 2


def saved(app, name):
    with app.page.expect_download() as download:
        app.page.locator("button").filter(has_text=name, visible=True).last.click()
    return download.value.path()


def word_text(app):
    with saved(app, "Download Word").open("rb") as file:
        return " ".join(paragraph.text for paragraph in docx.Document(file).paragraphs)
