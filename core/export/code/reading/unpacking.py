"""The file that a script reads, which it may first have to take out of an archive."""

from pathlib import PurePosixPath

from ....table.reading.record import Reading
from ..programs import PythonScript, Script
from ..syntax import call

_MODULES = {"gzip": "gzip", "bzip2": "bz2", "xz": "lzma"}
_R_UNPACK = """
# To a temporary file, since not every reader takes a compressed one.
unpack <- function(from) {
  to <- file(path <- tempfile(), "wb")
  while (length(block <- readBin(from, "raw", 1e7))) writeBin(block, to)
  close(from)
  close(to)
  path
}
"""


def file_name(reading: Reading) -> str:
    """Never a path, nor what R or pandas would take for a home folder, an address or the clipboard."""
    name = PurePosixPath(reading.file).name
    return f"./{name}" if name.startswith("~") or ":" in name or "." not in name else name


def file_in(script: Script, reading: Reading) -> str:
    """What to hand to the function that reads it, after `unpack`."""
    return "unpacked" if reading.packing else script.syntax.text(file_name(reading))


def unpack(script: Script, reading: Reading) -> None:
    if not reading.packing:
        return
    file, member = map(script.syntax.text, (file_name(reading), reading.member or ""))
    # A compressed file inside an archive, such as visits.csv.gz.
    within = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}.get(PurePosixPath(reading.member or "").suffix)
    if isinstance(script, PythonScript):
        module = _MODULES.get(reading.packing, "zipfile")
        script.imports |= {"import io", f"import {module}", f"import {within or module}"}
        found = (
            f"zipfile.ZipFile({file}).read({member})" if reading.member else f"{module}.open({file}).read()"
        )
        script.let("unpacked", call("io.BytesIO", f"{within}.decompress({found})" if within else found))
        return
    script.define(_R_UNPACK)
    found = f'unpack(unz({file}, {member}, "rb"))' if reading.member else file
    script.let("unpacked", f'unpack(gzfile({found}, "rb"))' if within or not reading.member else found)
