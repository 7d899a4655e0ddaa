from playwright.sync_api import expect

from core.workspace.storage.project import read_project
from tests.browser.app import App, running_app
from tests.support import simulated


def test_a_visitor_past_the_quota_downloads_the_project_and_saves_after_making_room(browser, tmp_path):
    for name in ("first", "second"):
        simulated(0, rows=6000).to_csv(tmp_path / f"{name}.csv", index=False)
    with running_app("--quota", "0.1", "--cache", "1") as server:
        app = App(browser, server.url)
        app.open()
        app.upload(tmp_path / "first.csv")
        expect(app.main).not_to_contain_text("not saved")
        app.tab("Open other data")
        app.upload(tmp_path / "second.csv")
        expect(app.main).to_contain_text("past this server's 0.1 MB")

        app.tab("Save the project")
        with app.page.expect_download() as download:
            app.click("Download the project")
        download.value.save_as(tmp_path / "kept.logitlab")
        assert len(read_project(tmp_path / "kept.logitlab").table) == 6000

        app.tab("Open other data")
        app.click("Delete")
        app.click("Delete it for good")
        app.click("Try again")
        expect(app.main).not_to_contain_text("not saved")
        app.open()
        expect(app.sidebar).to_contain_text("second.csv")
        app.context.close()
