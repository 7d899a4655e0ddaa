"""The manual's own command and nginx block, with only their names, ports and paths changed."""

import os
import re
import shlex
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.app import App, free_port, running_app
from tests.browser.controls import expect_first_matrix, point_at
from tests.support import DATA, ROOT

pytestmark = pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed")

HOST = "stats.localhost"  # Chromium takes it for this computer, and the app does not


def from_the_manual(pattern, **changes):
    text = re.search(pattern, (ROOT / "docs" / "serving.md").read_text("utf-8"), re.DOTALL)[1]
    for old, new in (changes | {"stats.example.edu": HOST}).items():
        assert old in text
        text = text.replace(old, str(new))
    return text


@contextmanager
def running_nginx(folder, app_port):
    port = free_port()
    changes = {"443": f"127.0.0.1:{port}", "8501": app_port, "/etc/ssl": folder, "/etc/nginx": folder}
    block = from_the_manual(r"```nginx\n(.*?)```", **changes)
    certificate = f"req -x509 -newkey rsa:2048 -nodes -subj /CN={HOST} -keyout stats.key -out stats.pem"
    subprocess.run(["openssl", *certificate.split()], cwd=folder, check=True, capture_output=True)
    (folder / "logitlab.htpasswd").write_text("student:{PLAIN}secret\n")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    spools = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; {'user root;' if os.geteuid() == 0 else ''}"
        f"error_log errors warn; events {{}} http {{ access_log off; {spools} {block} }}"
    )
    nginx = subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "errors"])
    try:
        while nginx.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.05)
        assert nginx.poll() is None, (folder / "errors").read_text()
        yield port
    finally:
        nginx.kill()
        nginx.wait()


def test_a_visitor_signs_in_uploads_and_drags_through_the_proxy(browser, tmp_path, work_folder):
    (tables := tmp_path / "tables").mkdir()
    shutil.copy(DATA / "mortgage.csv", tables / "week1.csv")
    changes = {"~/course/tables": tables, "--server.port 8501": "", "\\\n": ""}
    flags = shlex.split(from_the_manual(r"\nlogitlab (--server.*?)```", **changes))
    # Past nginx's usual limit of 1 MB, and what it would hold in memory.
    header, *rows = (DATA / "mortgage.csv").read_text().splitlines()
    (upload := tmp_path / "mortgage.csv").write_text("\n".join([header, *rows * 4000]))
    assert upload.stat().st_size > 2**20

    with running_app(*flags) as server, running_nginx(tmp_path, server.url.rpartition(":")[2]) as port:
        url = f"https://{HOST}:{port}"
        for credentials in (None, {"username": "student", "password": "guess"}):
            stranger = browser.new_context(ignore_https_errors=True, http_credentials=credentials)
            for path in ("", "_stcore/health", "_stcore/stream", "_stcore/upload_file/a/b"):
                assert stranger.request.get(f"https://127.0.0.1:{port}/{path}").status == 401
            stranger.close()

        signed_in = {"username": "student", "password": "secret"}
        user = App(browser, url, ignore_https_errors=True, http_credentials=signed_in)
        user.open()
        expect(user.main).to_contain_text("week1")
        user.upload(upload)
        user.click("Fit a model with all predictors")
        user.go("Cutoff")
        expect_first_matrix(user, 44000, 8000, 8000, 60000)
        user.page.mouse.move(*point_at(user, 0.5))
        user.page.mouse.down()
        user.page.mouse.move(*point_at(user, 0.2), steps=6)
        user.page.mouse.up()
        expect_first_matrix(user, 28000, 24000, 4000, 64000)
        expect(user.sidebar.locator("dd").last).to_have_text("0.2")
        assert user.script_errors == []
        user.context.close()

    assert "temporary file" not in (tmp_path / "errors").read_text()
    assert not work_folder.exists()
