"""Makes docs/images/ again: `python -m tests.manual.make_pictures [WALKTHROUGH or readme ...]`."""

import sys
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright
from scipy.spatial import KDTree

from tests.browser.app import App, launch_chromium, running_app
from tests.manual.walkthroughs import WALKTHROUGHS, Reader
from tests.support import ROOT
from ui.help.manual import PIXEL_RATIO

# A report's preview is small and scrolls by itself, so it is given the window while its picture is taken.
WHOLE_PREVIEW = """iframe {
  position: fixed; inset: 0; z-index: 9999999; background: white;
  width: 900px !important; height: 100vh !important;
}"""
SCROLL_TO = "(part) => scrollBy({ top: part.getBoundingClientRect().top - 100, behavior: 'instant' })"
WIDER = {"credit-reasons": 1438}  # to the end of the third reason


def save(app, name, parts=()):
    window = app.page.viewport_size
    app.page.set_viewport_size(window | {"width": WIDER.get(name, window["width"])})
    app.page.mouse.move(app.page.viewport_size["width"] - 1, 100)
    app.page.evaluate("document.activeElement.blur()")
    in_preview = parts and parts[0].evaluate("() => window !== top")
    if in_preview:
        style = app.page.add_style_tag(content=WHOLE_PREVIEW)
        parts[0].evaluate(SCROLL_TO)
    app.settle()
    picture = Image.open(BytesIO(app.page.screenshot(clip=around(parts) if parts else None))).convert("RGB")
    if in_preview:
        style.evaluate("(sheet) => sheet.remove()")
    app.page.set_viewport_size(window)
    path = ROOT / "docs" / "images" / f"{name}.png"
    with_palette(ImageOps.expand(picture, 18 if parts else 0, "white")).save(path, optimize=True)
    print(f"{path.name}: {path.stat().st_size // 1000} KB")


def around(parts):
    boxes = [part.bounding_box() for part in parts]
    left, top = (min(box[side] for box in boxes) - 1 for side in ("x", "y"))
    right = max(box["x"] + box["width"] for box in boxes) + 1
    bottom = max(box["y"] + box["height"] for box in boxes) + 1
    return {"x": left, "y": top, "width": right - left, "height": bottom - top}


def with_palette(picture):
    """Pillow's own palettes tint the pale backgrounds, so the commonest colours are kept exactly."""
    commonest = [colour for _, colour in sorted(picture.getcolors(2**24), reverse=True)[:32]]
    spread = picture.quantize(64, Image.Quantize.MAXCOVERAGE).getpalette()
    palette = np.vstack([commonest, np.reshape(spread, (-1, 3))])
    _, nearest = KDTree(palette).query(np.asarray(picture))
    result = Image.fromarray(nearest.astype(np.uint8))
    result.putpalette(palette.ravel().tolist())
    return result


def walk(browser, url, steps):
    app = Reader(browser, url, viewport={"width": 1280, "height": 1400}, device_scale_factor=PIXEL_RATIO)
    app.open()
    for pictures in steps(app):
        for name, parts in (pictures or {}).items():
            save(app, name, parts)
    app.context.close()


def readme(browser, url):
    app = App(browser, url, viewport={"width": 1280, "height": 774})
    app.open("cutoff?sample=diabetes")
    save(app, "cutoff")


if __name__ == "__main__":
    with sync_playwright() as playwright, running_app() as server:
        chromium = launch_chromium(playwright, "--font-render-hinting=none")  # or letters bunch together
        for asked in sys.argv[1:] or [*WALKTHROUGHS, "readme"]:
            if asked == "readme":
                readme(chromium, server.url)
            else:
                walk(chromium, server.url, WALKTHROUGHS[asked])
