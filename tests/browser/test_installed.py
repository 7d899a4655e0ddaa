"""The package as users install it, outside the checkout."""

import os
import subprocess
import sys

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.app import App, running_app
from tests.support import ROOT

PIP = [sys.executable, "-m", "pip", "--quiet"]
# The libraries are those of the test environment; only the package itself is installed.
ALONE = ["--no-deps", "--no-build-isolation"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_command_runs_the_app_with_its_samples(browser, tmp_path, source):
    if source == "wheel":
        subprocess.run([*PIP, "wheel", *ALONE, "--wheel-dir", tmp_path, ROOT], check=True)
        package = next(tmp_path.glob("*.whl"))
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("not a git checkout")
    site = tmp_path / "site"
    subprocess.run([*PIP, "install", *ALONE, "--target", site, package], check=True)
    assert {path.name.split("-")[0] for path in site.iterdir()} == {"bin", "logitlab"}

    script = (
        "import logitlab.core as core; table = core.read_table('site/logitlab/data/mortgage.csv');"
        "print(core.__file__, core.fit(table, 'y ~ .').aic)"
    )
    environment = {"PYTHONPATH": str(site)}
    where, aic = subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | environment, cwd=tmp_path, text=True
    ).split()
    assert where.startswith(str(site))
    assert float(aic) == pytest.approx(27.8345973116)
    if source == "git":  # pip built the same wheel
        return

    with running_app(command=[site / "bin" / "logitlab"], cwd=tmp_path, env=environment) as server:
        assert {found.laddr.ip for found in psutil.Process(server.pid).net_connections()} == {"127.0.0.1"}
        user = App(browser, server.url)
        user.open("cutoff?sample=mortgage")
        expect(user.page.locator("[data-cell=tp]").first).to_have_text("15")
        assert "<h1" in user.context.request.get(f"{server.url}/help/cutoff").text()
        picture = user.context.request.get(f"{server.url}/help/images/cutoff.png")
        assert picture.headers["content-type"] == "image/png"
        user.context.close()
