"""The private names of Panel and Bokeh that `adapter.py` leans on, and that nothing else does."""

import inspect
import re
from pathlib import Path

import pytest
from bokeh.server.connection import ServerConnection
from bokeh.server.session import ServerSession
from panel import extension, state
from panel.custom import JSComponent

from bnexplorer.ui import hosts
from bnexplorer.ui.hosts import adapter

OWNERS = {
    "_esm": JSComponent,
    "_send_msg": JSComponent,
    "_handle_msg": JSComponent,
    "_patch_datamodel_ref": JSComponent,
    "_server_event": JSComponent,
    "_process_event": JSComponent,
    "_loaded": extension,
    "_views": state,
    "_models": JSComponent,
    "_subscribed_connections": ServerSession,
    "_socket": ServerConnection,
}


@pytest.mark.parametrize("name", OWNERS)
def test_a_private_name_still_exists(name):
    owner = OWNERS[name]
    classes = owner.__mro__[:-1] if inspect.isclass(owner) else ()
    assert hasattr(owner, name) or any(f"self.{name}" in inspect.getsource(it) for it in classes)


def test_the_adapter_has_all_of_them_and_no_other_host_has_any():
    def private(path):
        return set(
            re.findall(r"""(?:(?<=[.'"])|(?<=    def ))_[a-z]\w+""", path.read_text("utf-8"))
        )

    assert private(Path(adapter.__file__)) == set(OWNERS)
    for path in {*Path(hosts.__file__).parent.glob("*.py")} - {Path(adapter.__file__)}:
        assert not private(path) & set(OWNERS)
