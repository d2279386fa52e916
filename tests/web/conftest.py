import asyncio
import csv
import io
import os
import re
import shutil
import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import pytest

from whytopic import Knowledge
from whytopic.web.app import create_app
from whytopic.web.projects.worker import Lane
from whytopic.web.server import address_of, listen, server_for

SMALL_PACK = Path(__file__).parents[1] / "models" / "formats" / "1" / "pack"
PROGRAMS = {"chromium": ["chromium", "chromium-browser"], "firefox": ["firefox", "firefox-esr"]}
QUIET_FIREFOX = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "browser.download.alwaysOpenPanel": False,  # the panel would take the next key
}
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
                base_url=address_of(listener), timeout=None, trust_env=False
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


@pytest.fixture(scope="session")
def small_pack():
    return Knowledge.load(SMALL_PACK)


@pytest.fixture(scope="module")
def small_server(small_pack, tmp_path_factory):
    """The client of a server whose fits take a moment, and the folder of its projects."""
    projects = tmp_path_factory.mktemp("projects")
    with running(create_app(knowledge=small_pack, projects=projects)) as client:
        yield client, projects


class Project:
    """A project on a server, as a client of the API sees it."""

    def __init__(self, client, id_):
        self.client, self.id, self.path = client, id_, f"/api/files/{id_}"
        self.address = str(client.base_url.join(f"/project?id={id_}"))

    def get(self, rest=""):
        return self.client.get(self.path + rest)

    def post(self, action, **body):
        return self.client.post(f"{self.path}/{action}", json=body)

    def finished(self):
        while (job := self.get().json()["job"]) and job["state"] == "running":
            time.sleep(0.02)
        return job

    def run(self, action, **body):
        """Make an edit or start a job, and give the view that follows."""
        response = self.post(action, **body)
        assert response.is_success, response.text
        assert self.finished()["error"] is None
        return self.get("/view").json()

    def ids(self):
        return {label["name"]: label["id"] for label in self.get().json()["labels"]}

    def sizes(self):
        return {topic["name"]: topic["size"] for topic in self.get("/view").json()["topics"]}

    def rows(self):
        text = self.get("/download/results.csv").content.decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text)))

    def topics(self):
        return [row.get("topic_name", row["topic"]) for row in self.rows()]


@pytest.fixture(scope="session")
def as_project():
    return Project


@pytest.fixture
def upload(client, news_file):
    """Makes projects. They are deleted afterwards, so that the next test gets their worker."""
    with ExitStack() as stack:

        def upload(name="../<b>news</b>.csv", content=None, client=client):
            content = news_file.read_bytes() if content is None else content
            response = client.post("/api/files", params={"name": name}, content=content)
            assert response.status_code == 201, response.text
            project = Project(client, response.json()["id"])
            stack.callback(lambda: client.is_closed or client.delete(project.path))
            return project

        yield upload


@pytest.fixture
def classified(upload, news):
    project = upload()
    project.run("classify", labels=news.names)
    return project


@pytest.fixture
def held_fit(monkeypatch):
    """While this event is clear, a job that has read the log does not go on."""
    may_go_on, call = threading.Event(), Lane.call

    async def held(self, folder, method, *arguments, **more):
        if method in ("show", "write"):
            await asyncio.to_thread(may_go_on.wait)
        return await call(self, folder, method, *arguments, **more)

    monkeypatch.setattr(Lane, "call", held)
    may_go_on.set()
    yield may_go_on
    may_go_on.set()


@pytest.fixture(scope="module")
def browser(downloads):
    """Chromium, or with WHYTOPIC_TEST_BROWSER=firefox an ordinary Firefox, by WebDriver BiDi."""
    from playwright.sync_api import expect, sync_playwright

    name = os.environ.get("WHYTOPIC_TEST_BROWSER", "chromium")
    path = next(filter(None, map(shutil.which, PROGRAMS[name])), None)
    if not path:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"{name} is not on PATH")
    expect.set_options(timeout=120_000)  # a first fit may have to compile
    with sync_playwright() as playwright:
        own = {"args": QUIET}
        if name == "firefox":
            own = {"channel": "moz-firefox", "firefox_user_prefs": QUIET_FIREFOX}
        yield getattr(playwright, name).launch(
            executable_path=path, downloads_path=downloads, **own
        )


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture
def downloaded(page, downloads):
    """Waits for the next CSV file and reads it. Firefox's driver does not report downloads."""

    def read():
        for _ in range(2400):
            for path in downloads.iterdir():
                if path.suffix not in (".crdownload", ".part") and path.stat().st_size:
                    lines = path.read_text("utf-8-sig").splitlines()
                    path.unlink()
                    return list(csv.DictReader(lines))
            page.wait_for_timeout(50)
        pytest.fail("Nothing was downloaded.")

    return read


@pytest.fixture
def page(browser):
    """A page that fails the test on a script error, a policy violation or an outside request."""
    faults = []

    def check_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:", "data:", "blob:")):
            faults.append(request.url)

    def check_message(message):
        if message.type == "error" and not re.search("status of 4|net::ERR_FAILED", message.text):
            faults.append(message.text)

    with browser.new_context() as context:
        context.set_default_timeout(120_000)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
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
