import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import LAPTOP, App, find_chromium, required, running


# Not for the whole run: Playwright keeps an event loop going, which other tests must not find.
@pytest.fixture(scope="module")
def browser():
    chromium = required(find_chromium(), "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="session")
def url():
    with running("bnexplorer", "serve", "--no-browser") as address:
        yield address


@pytest.fixture(scope="module")
def window(browser):
    """A tab opens in half the time of a new window, whose cache is empty."""
    return browser.new_context(**LAPTOP)


@pytest.fixture
def visit(browser, window):
    """Opens pages, none of which may raise an error or ask anything of another host."""
    apps = []

    def open_page(address, **options):
        apps.append(App(browser, address, None if options else window, **options))
        return apps[-1]

    yield open_page
    for app in apps:
        origin = "/".join(app.page.url.split("/")[:3]) + "/"
        own = (app.page.url.partition("#")[0] if origin == "file:///" else origin, "blob:", "data:")
        if not app.page.is_closed():
            kept = {"origin": origin, "storageTypes": "local_storage,indexeddb"}
            app.page.context.new_cdp_session(app.page).send("Storage.clearDataForOrigin", kept)
            app.page.close()
        assert app.errors == []
        assert [request for request in app.requests if not request.startswith(own)] == []


@pytest.fixture
def app(visit, url):
    return visit(url)
