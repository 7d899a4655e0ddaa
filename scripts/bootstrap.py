"""Makes .venv hold the pinned libraries, then starts Logit Lab. Every launcher comes here.

    bootstrap.py run [ARGUMENTS]      the arguments go to `logitlab`
    bootstrap.py setup [REQUIREMENTS]

It has only the standard library, and runs on Python 3.7 so that it can look for a newer one.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
LOG = VENV / "setup.log"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# The pinned libraries have wheels for these, on 64-bit processors other than ARM under Windows.
VERSIONS = ("3.15", "3.14", "3.13", "3.12", "3.11")
SUITS = (
    "import sys, sysconfig; "
    f"sys.exit('%d.%d' % sys.version_info[:2] not in {VERSIONS} "
    "or sys.maxsize < 2**32 or sysconfig.get_platform() == 'win-arm64')"
)


def main(command: str, *arguments: str) -> None:
    if command == "setup":
        set_up(*arguments)
        return
    set_up()
    # Python skips a hidden .pth file, and iCloud hides everything in .venv.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT / "src"), os.getenv("PYTHONPATH")]))
    # -P, or a file of the user's such as random.py could stand in for a library.
    app = [str(PYTHON), "-P", "-m", "logitlab", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, app)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for the app, which stops cleanly
    sys.exit(subprocess.call(app))


def set_up(requirements: str = "requirements.txt") -> None:
    stamp = VENV / f"installed-{requirements}"
    sources = ("requirements.txt", requirements, "pyproject.toml")
    wanted = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in sources)).hexdigest()
    with one_at_a_time():
        if not succeeds([str(PYTHON), "-c", "import pip"]):  # none yet, or its Python has been removed
            make_environment()
        if not stamp.exists() or stamp.read_text() != wanted:
            install(requirements)
            stamp.write_text(wanted)


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """For a second double-click. SQLite's is the one lock in the standard library that works everywhere."""
    with closing(sqlite3.connect(ROOT / ".venv.lock", timeout=1)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            print("Another window is setting up Logit Lab. Waiting for it...", flush=True)
            lock.execute("PRAGMA busy_timeout = 86400000")
            lock.execute("BEGIN EXCLUSIVE")
        yield


def succeeds(command: list[str]) -> bool:
    try:
        return subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL).returncode == 0
    except OSError:
        return False


def make_environment() -> None:
    candidates = [[sys.executable]]
    candidates += [["py", f"-{version}"] if os.name == "nt" else [f"python{version}"] for version in VERSIONS]
    python = next((command for command in candidates if succeeds([*command, "-c", SUITS])), None)
    if python is None:
        advice = (ROOT / "scripts" / "get-python.txt").read_text()
        sys.exit(f"This computer has Python {sys.version.split()[0]}, which does not suit.\n{advice}")
    print("Setting up Logit Lab. This needs the internet and takes a few minutes, once.", flush=True)
    made = subprocess.run([*python, "-m", "venv", "--clear", str(VENV)])
    if made.returncode:
        shutil.rmtree(VENV, ignore_errors=True)
        sys.exit(f"Python could not make {VENV}. The lines above say why.")


def install(requirements: str) -> None:
    """pip's own hundreds of lines go to the log, and one line counts the libraries."""
    command = [str(PYTHON), "-X", "utf8", "-m", "pip", "install", "--disable-pip-version-check", "--no-input"]
    # Compiling a library would take an hour, or more likely fail.
    command += ["--only-binary", ":all:", "--requirement", requirements, "--editable", "."]
    total = len({line.split("==")[0] for line in (ROOT / requirements).read_text().splitlines()})
    with LOG.open("wb") as log, subprocess.Popen(command, cwd=ROOT, stdout=log, stderr=log) as pip:
        shown = ""
        while pip.poll() is None:
            if shown != (now := progress(total)):
                print(f"{now:<50}", end="\r" if sys.stdout.isatty() else "\n", flush=True)
                shown = now
            time.sleep(0.5 if sys.stdout.isatty() else 3)
    if pip.returncode:
        lines = LOG.read_text("utf-8", "replace").strip().splitlines()
        errors = [line[:300] for line in lines if line.upper().startswith(("ERROR", "HINT"))]
        reason = "\n".join((errors or lines)[-3:])
        sys.exit(
            f"\n{reason}\n\nThe libraries could not be installed. Check the internet connection and that "
            f"the disk has 2 GB free, then start Logit Lab again. If both are fine, a library may have no "
            f"build for this system.\nThe details are in {LOG}"
        )
    link_to_source()
    print(f"{'The libraries are installed.':<50}", flush=True)


def progress(total: int) -> str:
    log = LOG.read_text("utf-8", "replace")
    if "Installing collected packages" in log:
        verb, done = "Installing", len(list(site_packages().glob("*.dist-info")))
    else:
        verb, done = "Downloading", log.count("\nCollecting ")
    return f"{verb} the libraries: {min(99, 100 * done // total)}%"


def site_packages() -> Path:
    return VENV / "Lib" / "site-packages" if os.name == "nt" else next(VENV.glob("lib/*/site-packages"))


def link_to_source() -> None:
    """pip wrote the full path. That breaks when the folder is moved, and Windows misreads its accents."""
    for link in site_packages().glob("*logitlab*.pth"):
        link.write_text(os.path.relpath(ROOT / "src", link.parent))


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit("\nStopped. Start Logit Lab again to finish setting it up.")
    except (PermissionError, sqlite3.OperationalError) as error:
        sys.exit(
            f"Logit Lab cannot write in {ROOT} ({error}).\nMove that folder to your own, and start again."
        )
