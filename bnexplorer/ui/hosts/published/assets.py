"""The files that the worker starts from: the runtime and this package, trimmed and packed."""

import hashlib
import json
import re
import shutil
import subprocess
import tarfile
import warnings
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from ....formats import FormatWarning
from ....formats.files import packed, replacing
from ....formats.samples import sample_folder
from .runtime import PYODIDE, SHA256, WHEELS, cache_folder

HERE = Path(__file__).parent
PACKAGE = HERE.parents[2]
SECONDS_TO_COMPILE = 300
PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")

_NOT_COMPILED = "This Node.js cannot run Pyodide, so the page will take longer to start."
_UNNEEDED = re.compile(
    r"/(tests|f2py|fft|include)/|\.dist-info/(?!METADATA)|\.(pyi|a|h|pxd)$|_tests\.cpython"
)
_LICENCE = re.compile(r"\.dist-info/.*(LICEN[CS]E|COPYING)[^/]*$", re.IGNORECASE)


def assets(runtime: Path) -> dict[str, bytes]:
    """Gzipped, by name. They are the same for every page, so they are made once."""
    digest = hashlib.sha256(repr([SHA256, bool(shutil.which("node"))]).encode())
    for name, content in _own_files():
        digest.update(name.encode() + content)
    kept = cache_folder().with_name("assets") / f"{digest.hexdigest()[:20]}.zip"
    if kept.exists():
        with ZipFile(kept) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    made = _made(runtime)
    with suppress(OSError):  # without a cache it only takes longer
        shutil.rmtree(kept.parent, ignore_errors=True)
        kept.parent.mkdir(parents=True)
        with replacing(kept) as file, ZipFile(file, "w") as archive:
            for name, content in made.items():
                archive.writestr(name, content)
    return made


def licences(runtime: Path) -> str:
    texts = [(HERE / "notice.txt").read_text("utf-8")]
    for own in map(distribution, ("bnexplorer", "bokeh")):
        files = [it for it in own.files or () if _LICENCE.search(it.as_posix())]
        texts += [f"{file}\n\n{file.read_text('utf-8')}" for file in files]
    for wheel in WHEELS:
        with ZipFile(runtime / wheel) as archive:
            names = filter(_LICENCE.search, archive.namelist())
            texts += [f"{name}\n\n{archive.read(name).decode(errors='replace')}" for name in names]
    return f"\n\n{'=' * 80}\n".join(texts)


def stage(runtime: Path, folder: Path) -> None:
    """Unpacks into `pyodide` and `packages`, from which `under_pyodide` runs."""
    files = dict(_own_files())
    for wheel in WHEELS:
        with ZipFile(runtime / wheel) as archive:
            names = [it for it in archive.namelist() if not _UNNEEDED.search(it) and it[-1] != "/"]
            files |= {name: archive.read(name) for name in names}
    files = {f"packages/{name}": content for name, content in files.items()}
    with tarfile.open(runtime / PYODIDE) as tar:
        for name in PYODIDE_FILES:
            member = tar.extractfile(f"package/{name}")
            files[f"pyodide/{name}"] = member.read() if member else b""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def under_pyodide(folder: Path, code: str, seconds: float) -> "subprocess.CompletedProcess[str]":
    """Runs Python in Node.js. It sees a staged folder as /staged, and no other file."""
    command = [shutil.which("node") or "node", str(HERE / "in_node.mjs"), str(folder), code]
    return subprocess.run(command, capture_output=True, text=True, timeout=seconds)


def _own_files() -> Iterator[tuple[str, bytes]]:
    for path in sorted([*PACKAGE.rglob("*.py"), *PACKAGE.glob("drawing/*.css")]):
        yield path.relative_to(PACKAGE.parent).as_posix(), path.read_bytes()
    for path in sorted((samples := sample_folder()).rglob("*.*")):
        yield f"bnexplorer/sample_models/{path.relative_to(samples).as_posix()}", path.read_bytes()


def _made(runtime: Path) -> dict[str, bytes]:
    with TemporaryDirectory() as scratch:
        stage(runtime, folder := Path(scratch))
        # Only Pyodide's own Python can write its bytecode. Without it, a page starts more slowly.
        if shutil.which("node"):
            code = f"from {__package__}.bytecode import main; main()"
            if under_pyodide(folder, code, SECONDS_TO_COMPILE).returncode:
                warnings.warn(_NOT_COMPILED, FormatWarning, stacklevel=1)
        files = {name: (folder / "pyodide" / name).read_bytes() for name in PYODIDE_FILES}
        files["packages"] = _joined(folder / "packages")
    return {name: packed(content) for name, content in files.items()}


def _joined(folder: Path) -> bytes:
    """A line of JSON with the files' names and sizes, and then their contents."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    index = [[path.relative_to(folder).as_posix(), path.stat().st_size] for path in paths]
    return b"".join([json.dumps(index).encode(), b"\n", *(path.read_bytes() for path in paths)])
