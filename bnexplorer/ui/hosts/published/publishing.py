"""`bnx.publish`: a model or a course as one HTML file, or as a folder for a static host."""

import html
import json
import re
from base64 import b64encode
from dataclasses import replace
from hashlib import sha256
from os import PathLike
from pathlib import Path
from string import Template

from bokeh.document import Document
from bokeh.resources import Resources

from ....engine.errors import InvalidArgument, TooLarge
from ....engine.model.evidence import Evidence
from ....formats import load_scene
from ....formats.files import FilePath, packed, replacing
from ....scene import Model, Scene
from ....scene.lessons import bookmark
from ....session.library import Library, built_in
from ...library import whole_folder
from ...shell.page import WHOLE_PAGE
from ..bundle import bundle
from ..plot import empty_plot
from .assets import HERE, assets, licences
from .course import course_text
from .runtime import runtime_folder
from .visit import WorkerVisit

MOST_BYTES_IN_A_FILE = 20_000_000
ASSET_FOLDER = "bnexplorer-files"

_ASSET_NAME = re.compile(r"[0-9a-f]{16}\.bin")


def publish(
    model: Model | Scene | FilePath,
    path: FilePath,
    evidence: Evidence | None = None,
    *,
    runtime: FilePath | None = None,
) -> None:
    """Write the app as static files: one, if `path` ends in .html, and otherwise a folder.

    `model` is a network, counts or a classifier, or the path of a model, a scene, a lesson or a
    folder of those. `runtime` is a folder with Pyodide's files, if they are not to be fetched.
    """
    output = Path(path)
    is_one_file = output.suffix.lower() in (".html", ".htm")
    if output.exists() and output.is_dir() == is_one_file:
        kind = "a folder" if is_one_file else "a file"
        raise InvalidArgument(f"{output} is {kind}. Name an .html file or a folder for the output.")
    course = course_text(_library(model, evidence, output))
    screen = WorkerVisit(course, 0, lambda message: None).screen
    folder = runtime_folder(runtime)
    files = assets(folder) | {"course": packed(course.encode())}
    addresses = {
        name: None if is_one_file else f"{ASSET_FOLDER}/{sha256(it).hexdigest()[:16]}.bin"
        for name, it in files.items()
    }
    (plot := Document()).add_root(empty_plot())
    opening = {
        "names": [part.name for part in WHOLE_PAGE],
        "shown": screen.shown,
        "start": screen["keeper"]["start"],
        "plot": plot.to_json(deferred=False),
        "worker": (HERE / "worker.js").read_text("utf-8"),
        "addresses": addresses,
    }
    inline = files if is_one_file else {}
    page = _page(screen["page"]["title"], opening, inline, licences(folder))
    if not is_one_file:
        _write_site(output, page, {str(addresses[name]): it for name, it in files.items()})
    elif len(page) > MOST_BYTES_IN_A_FILE:
        raise TooLarge(
            f"As one file this would be {len(page) / 1e6:.1f} MB, and the limit is "
            f"{MOST_BYTES_IN_A_FILE // 10**6}. Name a folder for the output."
        )
    else:
        with replacing(output) as file:
            file.write(page)


def _library(model: Model | Scene | FilePath, evidence: Evidence | None, output: Path) -> Library:
    if isinstance(model, Model):
        scene = Scene(model)
    elif isinstance(model, Scene):
        scene = model
    elif not isinstance(model, str | PathLike):
        raise InvalidArgument(f"Give a model or a path to publish, not {type(model).__name__}.")
    elif not Path(model).is_dir():
        scene = load_scene(model)
    elif evidence:
        raise InvalidArgument("Findings go with one model. In a folder, save them in a scene.")
    elif output.exists() and output.samefile(model):
        raise InvalidArgument(f"{output} is the course itself. Name another folder for the site.")
    else:
        return whole_folder(Path(model))
    return _beginning_with((scene.with_findings(evidence) if evidence else scene).checked())


def _beginning_with(scene: Scene) -> Library:
    library = built_in()
    if (
        (sample := library.models.get(scene.origin.sample))
        and sample.scene == scene
        and not bookmark(scene)
    ):
        library = replace(library, first=scene.origin.sample)
    else:
        library = library.offering(scene)
    if (place := bookmark(scene)) and not place.lesson.sample:
        return replace(library, lessons={place.lesson.key: place.lesson, **library.lessons})
    return library


def _page(title: str, opening: object, files: dict[str, bytes], licence: str) -> bytes:
    """The bulk comes last, so that the picture need not wait for it."""
    bokeh = Resources(mode="inline", components=["bokeh"], log_level="warn").js_raw
    code = bundle(HERE / "page.js", WHOLE_PAGE)
    scripts = [
        _data("opening", json.dumps(opening).replace("<", r"\u003c")),
        *(f"<script>{script}</script>" for script in bokeh),
        f'<script type="module" async>{code}\nrender()</script>',
        *(_data(f"asset {name}", b64encode(it).decode()) for name, it in files.items()),
        _data("licences", re.sub(r"(?i)<(?=/?script|!--)", "< ", licence)),
    ]
    template = Template((HERE / "page.html").read_text("utf-8"))
    page = template.substitute(title=html.escape(title), scripts="\n".join(scripts))
    return page.encode(errors="replace")


def _data(name: str, text: str) -> str:
    return f'<script type="text/plain" id="{name}">{text}</script>'


def _write_site(folder: Path, page: bytes, files: dict[str, bytes]) -> None:
    """Names follow from contents, so the old site works until its page is replaced, at the end."""
    (folder / ASSET_FOLDER).mkdir(parents=True, exist_ok=True)
    new = [name for name in files if not (folder / name).exists()]
    try:
        for name, content in (*files.items(), ("index.html", page)):
            with replacing(folder / name) as file:
                file.write(content)
    except BaseException:
        for name in new:
            (folder / name).unlink(missing_ok=True)
        raise
    for old in (folder / ASSET_FOLDER).iterdir():
        if _ASSET_NAME.fullmatch(old.name) and f"{ASSET_FOLDER}/{old.name}" not in files:
            old.unlink()
