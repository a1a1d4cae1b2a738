"""A visitor's page without a browser or threads."""

from base64 import b64decode, b64encode
from pathlib import Path

from bnexplorer.formats.samples import find_sample
from bnexplorer.session import Host, Screen
from bnexplorer.ui.shell.page import WHOLE_PAGE, page_controller

INPUTS = Path(__file__).parents[1] / "inputs"
SEEN = []
"""All that any visit has shown, as (channel, JSON), from which the scripts' types are made."""


class Standalone(Host):
    standalone = True


class Visit(Screen):
    def __init__(self, scene="asia", host=None, parts=WHOLE_PAGE):
        scene = find_sample(scene).scene() if isinstance(scene, str) else scene
        controller = page_controller(scene, host=host)
        self.posts = []
        super().__init__(controller, parts, lambda it: SEEN.extend(it.items()), self.posts.append)
        controller.solve_now()

    def click(self, node, state, how="observe"):
        self.act("graph", "mark", node=node, state=state, how=how)

    def tab(self, name):
        self.act("page", "tab", tab=name)
        return self[name]

    def upload(self, filename, data=None, part="opener"):
        data = data or (INPUTS / filename).read_bytes()
        self.act(
            part, "upload", filename=filename, size=len(data), content=b64encode(data).decode()
        )

    def works(self):
        return [post["work"] for post in self.posts if "work" in post]

    def reloaded(self, scene="asia"):
        """Another visit, which is given the last copy of this one's work as a browser would."""
        other, work = Visit(scene, Standalone()), self.works()[-1]
        pieces = {key: it for post in self.posts for key, it in post.get("fresh", {}).items()}
        for digest in work["digests"]:
            other.act("keeper", "piece", digest=digest, text=pieces[digest])
        other.act("keeper", "restore", name=work["name"], head=work["head"], start=work["start"])
        return other

    def download(self):
        return b64decode(self.posts.pop()["content"])

    def numbers(self, node):
        drawing = self["drawing"]
        card = next(it for it in drawing["cards"] if drawing["nodes"][it["index"]]["name"] == node)
        return self["graph"]["marks"]["figures"][card["first"] :][: len(card["states"])]
