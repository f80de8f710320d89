"""Reports in headless Chromium, as a reader opens them: from the disk, and from a server."""

import functools
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


class SilentHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("no chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture(scope="module")
def server(site):
    """Each module has a `site`, the folder of its report."""
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(SilentHandler, directory=site)) as serving:
        threading.Thread(target=serving.serve_forever, args=[0.05]).start()
        yield f"http://127.0.0.1:{serving.server_port}/"
        serving.shutdown()


@pytest.fixture
def base(request, site):
    """The disk, unless a test is marked `everywhere`."""
    return (
        request.getfixturevalue("server")
        if getattr(request, "param", None) == "server"
        else f"{site.as_uri()}/"
    )


@pytest.fixture
def page(browser, base):
    """A test fails if a script does, or if anything is asked of another place."""
    page, faults = browser.new_page(base_url=base), []
    page.set_default_timeout(20_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "request",
        lambda request: request.url.startswith((base, "blob:", "data:")) or faults.append(request.url),
    )
    yield page
    page.close()
    assert faults == []
