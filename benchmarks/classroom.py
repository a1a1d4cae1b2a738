"""A class on one `bnexplorer serve` on loopback: how long updates take, and the server's memory.

Run `python -m benchmarks.classroom NETWORK LARGE_NETWORK`. It ends after about six minutes. The
times leave out the browser's painting, and this script shares the machine.
"""

import asyncio
import subprocess
import sys
from collections.abc import Coroutine
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from tests.browser.driver import serving

from .visitor import Visitor, upload_of

VISITORS, PLAYERS, SECONDS = 60, 10, 25
SECONDS_A_CLICK, SECONDS_A_STEP = 2, 0.4
TABLE_ROWS = 400_000
CLASSES, SECONDS_BETWEEN_CLASSES = 3, 45


async def take_part(visitor: Visitor, seed: int, plays: bool, times: list[float]) -> None:
    """A player steps at the default pace between clicks. Every click's answer is checked."""
    random, drawing = Random(seed), visitor.shown("drawing")
    if visitor.shown("status")["findings"]:
        await visitor.act("status", "clear")
    end = perf_counter() + SECONDS
    await asyncio.sleep(random.uniform(0, SECONDS_A_CLICK))
    held: list[Any] = []
    while perf_counter() < end:
        observing = not held
        card = held.pop() if held else random.choice(drawing["cards"])
        node = drawing["nodes"][card["index"]]["name"]
        click = {"node": node, "state": card["states"][0], "how": "observe"}
        times.append(await visitor.act("graph", "mark", edition=drawing["edition"], **click))
        assert [*visitor.shown("graph")["marks"]["bars"]] == [str(card["first"])] * observing
        held += [card] * observing
        next_click = perf_counter() + random.uniform(0.5, 1.5) * SECONDS_A_CLICK
        while plays and perf_counter() + SECONDS_A_STEP < next_click:
            times.append(took := await visitor.act("transport", "step"))
            await asyncio.sleep(SECONDS_A_STEP - took)
        await asyncio.sleep(next_click - perf_counter())


async def keep_opening(visitor: Visitor, path: Path) -> None:
    upload, end = upload_of(path), perf_counter() + SECONDS
    while perf_counter() < end:
        await visitor.act("opener", "upload", **upload)
        await asyncio.sleep(8)


async def keep_scoring(visitor: Visitor, path: Path) -> None:
    end = perf_counter() + SECONDS
    await visitor.act("page", "tab", tab="cases")
    visitor.tell("cases", "upload", **upload_of(path))
    await visitor.until(lambda: (visitor.shown("cases") or {}).get("file"))
    while perf_counter() < end:
        visitor.tell("cases", "score")
        await visitor.until(lambda: visitor.shown("cases")["progress"])
        await visitor.until(lambda: not visitor.shown("cases")["progress"])
    await visitor.until(lambda: visitor.shown("cases")["outcome"])


async def lesson(title: str, visitors: list[Visitor], *others: Coroutine[Any, Any, None]) -> None:
    times: list[float] = []
    parts = [take_part(it, n, n < PLAYERS, times) for n, it in enumerate(visitors)]
    await asyncio.gather(*parts, *others)
    figures = median(times), quantiles(times, n=20)[-1], max(times)
    cells = "".join(f" {seconds * 1e3:.0f} ms |" for seconds in figures)
    print(f"| {title} | {len(times):,} |{cells}", flush=True)


async def measure(url: str, server: int, large: Path, table: Path) -> None:
    def megabytes() -> str:
        return f"{int(subprocess.check_output(['ps', '-o', 'rss=', '-p', str(server)])) // 1000}"

    print("| The class | Updates | Median | 95% within | Worst |\n|---|--:|--:|--:|--:|")
    memory, arrivals = [f"{megabytes()} at the start"], []
    for number in range(CLASSES):
        start = perf_counter()
        visitors = await asyncio.gather(*(Visitor().arrive(url) for _ in range(VISITORS)))
        arrivals.append(f"{perf_counter() - start:.1f} s")
        await lesson("Alone", visitors)
        if number == CLASSES - 1:
            other = await Visitor().arrive(url)
            await lesson(f"Scoring {TABLE_ROWS:,} rows", visitors, keep_scoring(other, table))
            await lesson(f"Opening {large.name}", visitors, keep_opening(other, large))
            visitors.append(other)
        present = megabytes()
        for visitor in visitors:
            visitor.leave()
        await asyncio.sleep(SECONDS_BETWEEN_CLASSES)
        memory.append(f"{present} with a class and {megabytes()} after it")
    print(f"\nAll {VISITORS} arrive at once in {', '.join(arrivals)}.\nMB: {'; '.join(memory)}.")


def main() -> None:
    network, large = (Path(argument).resolve() for argument in sys.argv[1:])
    command = [sys.executable, "-m", "bnexplorer"]
    with TemporaryDirectory() as folder:
        table = Path(folder) / "cases.parquet"
        options = ["-q", "-n", str(TABLE_ROWS), "--blanks", "0.3", "-o", table]
        subprocess.run([*command, "simulate", network, *options], check=True)
        with serving([*command, "serve", network, "--no-browser"]) as (url, process):
            asyncio.run(measure(url, process.pid, large, table))


if __name__ == "__main__":
    main()
