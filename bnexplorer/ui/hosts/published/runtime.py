"""Pyodide and the wheels that run on it: pinned, fetched once by npm and pip, and checked."""

import hashlib
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from ....engine.errors import BNExplorerError, InvalidArgument, Remedy
from ....formats.files import FilePath

CACHE_VARIABLE = "BNEXPLORER_CACHE"
SECONDS_TO_FETCH = 600
SHA256 = {
    "pyodide-314.0.8.tgz": ("9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"),
    "beautifulsoup4-4.15.0-py3-none-any.whl": (
        "d6f88de62e1d4e38ecb1077eb9724cd0eff29d2a08ca16a401e9b9e93f117cf9"
    ),
    "latex2mathml-3.81.1-py3-none-any.whl": (
        "c337668441b71c819b6733905a8058ba9a9d767bae11a0c5fdacb3aff31361bd"
    ),
    "markdown_it_py-4.4.0-py3-none-any.whl": (
        "54aabf22be5c222fb6267aa11bed4c616658c7cee1ba0dc9bd87a1e3258395ad"
    ),
    "mdit_py_plugins-0.8.0-py3-none-any.whl": (
        "f8a0ef23a46fd7f647512f9df77b66aefeabd9909ac0fa384ccfa5619c06f31d"
    ),
    "mdurl-0.1.2-py3-none-any.whl": (
        "84008a41e51615a49fc9966191ff91509e3c40b939176e643fd50a5c2196b8f8"
    ),
    "msgspec-0.23.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl": (
        "1836f50ad87e7c56600b648a1b75c3bbcce62835cb1f489435fc5fee8d068831"
    ),
    "networkx-3.7-py3-none-any.whl": (
        "e3fd2c13a7814cee3746340d8d7f8598a67f16a58bf47fb7f8793fab6efca1b0"
    ),
    "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl": (
        "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"
    ),
    "soupsieve-4.2-py3-none-any.whl": (
        "23d38ca16ddcbfaceb642cd3be6de70c312b613f2601688866d67d6d073f45fb"
    ),
    "typing_extensions-4.16.0-py3-none-any.whl": (
        "481caa481374e813c1b176ada14e97f1f67a4539ce9cfeb3f350d78d6370c2e8"
    ),
}
PYODIDE, *WHEELS = SHA256
FOR_PYODIDE = [
    "--only-binary=:all:",
    *("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"),
]


def cache_folder() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("bnexplorer")) / "runtime"


def runtime_folder(given: FilePath | None = None) -> Path:
    """A folder that has every file whole: the one given, or else the cache, filled if need be."""
    folder = cache_folder() if given is None else Path(given)
    faulty = [name for name in SHA256 if not _is_whole(folder / name)]
    if faulty and given is not None:
        fault = "has the wrong checksum" if (folder / faulty[0]).exists() else "is missing"
        commands = " and ".join(f"`{' '.join(it)}`" for it in _commands(faulty))
        raise InvalidArgument(f"{folder / faulty[0]} {fault}. In that folder, run {commands}.")
    if faulty:
        _fetch(faulty, folder)
    return folder


def _is_whole(path: Path) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == SHA256[path.name]


def _commands(names: list[str]) -> list[list[str]]:
    wheels = ["==".join(name.split("-")[:2]) for name in names if name != PYODIDE]
    package = PYODIDE.removesuffix(".tgz").replace("-", "@")
    npm, pip = ["npm", "pack", package], ["pip", "download", "--no-deps", *FOR_PYODIDE, *wheels]
    return [npm] * (PYODIDE in names) + [pip] * bool(wheels)


def _fetch(names: list[str], folder: Path) -> None:
    commands = [(_client(command[0]), command) for command in _commands(names)]
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as scratch:
        for client, command in commands:
            failure = f"The runtime could not be fetched by `{' '.join(command)}`"
            try:
                subprocess.run(
                    [*client, *command[1:]],
                    cwd=scratch,
                    capture_output=True,
                    check=True,
                    timeout=SECONDS_TO_FETCH,
                )
            except subprocess.SubprocessError as error:
                said = (getattr(error, "stderr", None) or b"").decode(errors="replace")
                lines = [it for it in said.splitlines() if "error" in it.lower()]
                raise _lacking(f"{failure}: {[*lines, 'it gave no reason'][0]}.") from None
        for name in names:
            if not _is_whole(Path(scratch, name)):
                raise _lacking(f"{name} did not arrive with its checksum, so it was not used.")
            Path(scratch, name).replace(folder / name)


def _client(name: str) -> list[str]:
    if name == "pip" and find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    if path := shutil.which(name):
        return [path]
    how = "Install Node.js, which has it" if name == "npm" else "Run `python -m ensurepip`"
    raise _lacking(f"Publishing needs {name} to fetch its runtime, the first time. {how}.")


def _lacking(cause: str) -> BNExplorerError:
    return BNExplorerError(cause).advising(
        Remedy("runtime", None, "for a folder that was fetched elsewhere")
    )
