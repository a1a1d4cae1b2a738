"""The sample models that come with the package."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ..engine.errors import unknown_name
from ..engine.model.composite import graph_of, regraphed
from ..scene import AnyNetwork, Model, Origin, Scene
from . import load_model


@dataclass(frozen=True)
class Sample:
    """A model to learn from. `name` is what scripts and the command line call it."""

    name: str
    title: str
    description: str
    path: Path

    def load(self) -> Model:
        model = load_model(self.path)
        if not isinstance(model, AnyNetwork):
            return model
        named = graph_of(model).replace(name=self.name, description=self.description)
        return regraphed(model, named)  # type: ignore[no-any-return]

    def scene(self) -> Scene:
        return Scene(self.load(), origin=self.origin())

    def origin(self) -> Origin:
        return Origin(self.title, self.description, self.name)


def samples() -> list[Sample]:
    """All the samples, in an order for teaching."""
    return [*_catalogue(sample_folder())]


@cache
def _catalogue(folder: Path) -> list[Sample]:
    import tomllib  # slow to import, and most scripts never ask for a sample

    catalogue = tomllib.loads((folder / "catalogue.toml").read_text(encoding="utf-8"))
    return [
        Sample(name, entry["title"], " ".join(entry["description"].split()), folder / entry["file"])
        for name, entry in catalogue.items()
    ]


def find_sample(name: str) -> Sample:
    known = {sample.name: sample for sample in samples()}
    if name not in known:
        raise unknown_name(f"There is no sample {name!r}", name, known)
    return known[name]


def sample_model(name: str) -> Any:
    """A sample network. A sample of counts gives its classifier, without smoothing."""
    return find_sample(name).scene().whole()


def sample_folder() -> Path:
    # A wheel has the folder inside the package, and a checkout beside it.
    package = Path(__file__).resolve().parents[1]
    installed = package / "sample_models"
    return installed if installed.is_dir() else package.parent / "sample_models"
