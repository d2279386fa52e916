import os
import shutil
import threading
import time
from contextlib import ExitStack, contextmanager

import httpx
import pytest

from whytopic.web.app import create_app
from whytopic.web.server import address_of, listen, server_for

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def running(app):
    """A client of the app, which runs on a free loopback port."""
    server = server_for(app)
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            with httpx.Client(
                base_url=address_of(listener), timeout=120, trust_env=False
            ) as client:
                client.get("/")
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="session")
def client():
    with running(create_app()) as client:
        client.post("/api/explain", json={"text": "a rocket", "labels": ["space"]})  # compiles
        yield client


@pytest.fixture
def serve():
    """Starts a server with `create_app`'s settings, and gives its client."""
    with ExitStack() as stack:
        yield lambda *model, **more: stack.enter_context(running(create_app(*model, **more)))


class Uploaded:
    """A file that is open on a server."""

    def __init__(self, client, name, content):
        response = client.post("/api/files", params={"name": name}, content=content)
        assert response.status_code == 201, response.text
        self.client, self.state = client, response.json()
        self.path = f"/api/files/{self.state['id']}"

    def get(self, rest=""):
        return self.client.get(self.path + rest)

    def start(self, job, **body):
        return self.client.post(f"{self.path}/{job}", json=body)

    def finished(self):
        while (job := self.get().json()["job"]) and job["state"] == "running":
            time.sleep(0.02)
        return job

    def run(self, job, **body):
        assert self.start(job, **body).status_code == 202
        assert self.finished()["error"] is None
        return self.get("/view").json()


@pytest.fixture
def upload():
    return Uploaded


@pytest.fixture(scope="session")
def uploaded(client, news_file):
    """One file serves all tests, since each open file starts a process."""
    return Uploaded(client, "../<b>news</b>.csv", news_file.read_bytes())


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("Chromium is not on PATH")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser):
    """A page that fails the test on a script error, a policy violation or an outside request."""
    faults = []

    def check_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:", "data:", "blob:")):
            faults.append(request.url)

    def check_message(message):
        if message.type == "error" and "status of 4" not in message.text:
            faults.append(message.text)

    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("request", check_request)
        page.on("console", check_message)
        yield page
    assert faults == []


@pytest.fixture
def fits_a_phone(page):
    def check():
        page.set_viewport_size({"width": 360, "height": 740})
        page.evaluate(
            "async () => { for (const _ of '123') await new Promise(requestAnimationFrame) }"
        )
        return page.evaluate(
            """[document.documentElement, ...document.querySelectorAll("dialog[open]")]
            .every((element) => element.scrollWidth <= element.clientWidth)"""
        )

    return check
