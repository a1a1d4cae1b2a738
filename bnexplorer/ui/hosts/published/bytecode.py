"""Runs under Pyodide while publishing: compiles the modules that a visit will import."""

import marshal
import sys
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZipFile

from ....session.library import built_in
from .course import course_text
from .visit import WorkerVisit

STAGED = Path("/staged")
SOON_NEEDED = ("bs4", "networkx", "numpy.random", "bnexplorer.formats.scenes.prose")
NEVER_NEEDED = ("pydoc", "_pyrepl", "unittest", "multiprocessing", "xmlrpc", "wsgiref", "pdb")
_UNCHECKED = (1).to_bytes(4, "little") + bytes(8)


def main() -> None:
    WorkerVisit(course_text(built_in()), 0, lambda message: None)
    for name in SOON_NEEDED:
        import_module(name)
    used = {getattr(module, "__file__", None) or "" for module in sys.modules.copy().values()}
    packages = STAGED / "packages"
    for path in {*map(Path, used), *packages.glob("bnexplorer/**/*.py")}:
        if path.suffix == ".py" and path.is_relative_to(packages):
            name = str(path.relative_to(packages))
            path.with_suffix(".pyc").write_bytes(_compiled(path.read_bytes(), name))
            path.unlink()

    library, draft = STAGED / "pyodide/python_stdlib.zip", STAGED / "draft.zip"
    imported = {path.partition(".zip/")[2] for path in used}
    with ZipFile(library) as old, ZipFile(draft, "w") as new:
        for entry in old.infolist():
            if entry.filename.startswith(NEVER_NEEDED):
                continue
            content = old.read(entry)
            if entry.filename in imported:
                content, entry.filename = _compiled(content, entry.filename), entry.filename + "c"
            new.writestr(entry, content, compress_type=0)  # the browser unpacks it all faster
    draft.replace(library)


def _compiled(source: bytes, name: str) -> bytes:
    return MAGIC_NUMBER + _UNCHECKED + marshal.dumps(compile(source, name, "exec", optimize=2))
