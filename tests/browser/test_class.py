"""A class on one server: behind nginx, with a password, in several processes."""

import re
import shutil
import subprocess
import sys
from urllib.error import HTTPError
from urllib.request import urlopen

import psutil
import pytest
from playwright.sync_api import expect

from bnexplorer.formats.samples import find_sample
from bnexplorer.formats.scenes.links import link_fragment
from tests.browser.driver import LAPTOP, PATIENCE, ROOT, App, free_port, required, serving

pytestmark = pytest.mark.slow

NGINX = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{ access_log off; {folders} server {{ listen 127.0.0.1:{port}; {location} }} }}"""


@pytest.fixture
def course(tmp_path):
    """With the proxy's settings as the manual has them."""
    nginx = required(shutil.which("nginx") or shutil.which("/usr/sbin/nginx"), "nginx")
    public = f"http://localhost:{(port := free_port())}/course/"
    command = [sys.executable, "-m", "bnexplorer", "serve", "--no-browser", "--public-url", public]
    with serving([*command, "--password", "séance 1", "--processes", "2"]) as (own, server):
        location = re.search(
            "```nginx(.*?)```", (ROOT / "docs/hosting.md").read_text("utf-8"), re.S
        )[1]
        kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        folders = " ".join(f"{it}_temp_path {it};" for it in kinds)
        location = location.replace("5006", own.rpartition(":")[2])
        (tmp_path / "nginx.conf").write_text(
            NGINX.format(port=port, location=location, folders=folders)
        )
        with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
            try:
                yield public
            finally:
                proxy.terminate()
        workers = psutil.Process(server.pid).children()
    assert len(workers) == 2
    psutil.wait_procs(workers, PATIENCE / 10)
    assert all(not it.is_running() or it.status() == psutil.STATUS_ZOMBIE for it in workers)


def test_a_link_survives_the_login_and_signing_out_leaves_nothing(browser, course):
    window = browser.new_context(**LAPTOP)
    asked = []
    window.on("request", lambda request: asked.append(request.url))
    link = f"{course}#{link_fragment(find_sample('sprinkler').scene().toggled('rain', 'yes'))}"
    app = App(browser, link, window, password="séance 1")
    for _ in range(4):  # a page and its socket reach either process
        expect(app.status).to_have_text("Exact. P(evidence) = 0.5")
        app.page.reload()
    expect(app.status).to_have_text("Exact. P(evidence) = 0.5")  # or the next tab takes it over
    other = App(browser, course, window)
    other.click("xray", "yes")
    other.button("Open").click()
    expect(other.page.get_by_role("menuitem", name="Recent:")).to_have_count(2)
    other.page.get_by_role("menuitem", name="Sign out").click()
    expect(other.alert).to_contain_text("You have signed out")
    app.page.get_by_label("Password").fill("wrong")
    app.page.keyboard.press("Enter")
    expect(app.alert).to_have_text("That is not the password.")

    following = App(browser, course, window, password="séance 1")
    following.button("Open").click()
    expect(following.page.get_by_role("menuitem", name="Sign out")).to_be_visible()
    expect(following.page.get_by_role("menuitem", name="Recent:")).to_have_count(0)
    expect(following.status).to_have_text("Exact. No findings.")
    assert [it for it in asked if not it.startswith((course, "blob:", "data:"))] == []
    assert app.errors + other.errors + following.errors == []
    window.close()

    assert "Password" in urlopen(course).read().decode()
    codes = set()
    for _ in range(130):
        with pytest.raises(HTTPError) as refusal:
            urlopen(f"{course}login", b"password=guess")
        codes.add(refusal.value.code)
    assert codes == {403, 429}
