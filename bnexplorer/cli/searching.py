"""The part of `bnexplorer fit` that searches for arcs."""

import argparse
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..engine.errors import InvalidArgument
from ..engine.model.recipe import SCORES, Arc, Recipe

if TYPE_CHECKING:
    from ..cases.learning.discovery import Discovery
    from ..engine.learning import Fit
    from ..engine.search.searching import SearchStep

_OPTIONS = ("score", "required", "forbidden", "tiers", "max_parents", "resamples", "average")


def add_search_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("searching").add_argument
    add("--score", choices=SCORES, help="default: bic")
    for verb, key in ("require", "required"), ("forbid", "forbidden"):
        add(
            *(f"--{verb}", f"--{key}"),
            dest=key,
            action="append",
            metavar="PARENT,CHILD",
            help=f"{verb} this arc; may be repeated",
        )
    add(
        "--tier",
        dest="tiers",
        action="append",
        metavar="A,B,...",
        help="repeat for each tier in order; no arc points to an earlier one",
    )
    add("--max-parents", type=int, metavar="N", help="of any node")
    add("--resamples", type=int, metavar="N", help="bootstrap the confidence of each arc")
    add("--average", type=float, metavar="SHARE", help="keep the links of this share of resamples")
    add("--workers", type=int, metavar="N", help="for resamples and folds (default: all cores)")
    add("--scheduler", metavar="ADDRESS", help="run those on this Dask cluster")


def asks_to_search(arguments: argparse.Namespace) -> bool:
    return any(getattr(arguments, key) is not None for key in _OPTIONS)


def bins_of(arguments: argparse.Namespace) -> object:
    rules = dict(it.rpartition("=")[::2] for it in arguments.bins or [str(Recipe.bins)])
    return int(rules[""]) if [*rules] == [""] and rules[""].isdecimal() else rules


def learned(arguments: argparse.Namespace, table: "Discovery", options: dict[str, Any]) -> "Fit":
    from tqdm import tqdm

    from ..cases.learning import arc_confidence, learn
    from ..cases.learning.wording import score_words

    usual = "search" if asks_to_search(arguments) else "naive" if table.target else "tree"
    names, score = {*table.network.names, *table.left_out}, arguments.score or Recipe.score
    how: dict[str, Any] = {
        "structure": arguments.structure or usual,
        "alpha": arguments.alpha,
        "score": score,
        "required": [_arc(it, names) for it in arguments.required or ()],
        "forbidden": [_arc(it, names) for it in arguments.forbidden or ()],
        "tiers": [_names(it, names) for it in arguments.tiers or ()],
        "max_parents": arguments.max_parents,
    }
    with tqdm(desc="Searching", unit=" steps", leave=False, disable=None, delay=0.3) as bar:

        def watch(step: "SearchStep") -> None:
            bar.set_postfix_str(score_words(score, step.score), refresh=False)
            bar.update()

        found = learn(table, watch=watch, **how, **options)
    if arguments.resamples is None and arguments.average is None:
        return found
    how |= {key: getattr(arguments, key) for key in ("seed", "workers", "scheduler")}
    how |= {} if arguments.resamples is None else {"resamples": arguments.resamples}
    with share_bar("Resampling") as progress:
        sure = arc_confidence(table, progress=progress, **how)
    if arguments.average is None:
        return replace(found, network=sure.noted(found.network))
    return replace(found, network=sure.averaged(arguments.average), steps=())


def arc_lines(found: "Fit") -> list[str]:
    """An arc whose direction is arbitrary has no head."""
    recipe = found.network.recipe
    if not (recipe and (found.steps or recipe.confidence)):
        return []
    sure = {(a, b): f"  link {c:.0%}, direction {d:.0%}" for a, b, c, d in recipe.confidence}
    free = {*recipe.arbitrary}
    return [
        f"  {a} {'--' if (a, b) in free else '->'} {b}{sure.get((a, b), '')}"
        for a, b in found.network.arcs
    ]


@contextmanager
def share_bar(doing: str) -> Iterator[Callable[[float], object]]:
    """Only on a terminal."""
    from tqdm import tqdm

    form = "{l_bar}{bar}| {remaining} left"
    with tqdm(desc=doing, total=1, leave=False, disable=None, delay=0.3, bar_format=form) as bar:
        yield lambda share: bar.update(share - bar.n)


def _arc(text: str, known: Collection[str]) -> Arc:
    ends = _names(text if "," in text else text.replace("->", ","), known)
    if len(ends) != 2:
        raise InvalidArgument(f"Give an arc as PARENT,CHILD, not {text!r}.")
    return ends[0], ends[1]


def _names(text: str, known: Collection[str]) -> list[str]:
    """A column's name may hold commas."""
    pieces, names = text.split(","), []
    while pieces:
        joined = [",".join(pieces[: end + 1]).strip() for end in range(len(pieces))]
        end = max((at for at, name in enumerate(joined) if name in known), default=0)
        names.append(joined[end])
        del pieces[: end + 1]
    return names
