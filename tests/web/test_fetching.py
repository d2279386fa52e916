"""Every resolver is a mock, and every request goes to a mock or to the test's own server."""

import gzip

import anyio
import httpx
import pytest

from whytopic.errors import InputError
from whytopic.web import limits
from whytopic.web.fetching import Fetcher, is_public

PUBLIC = "93.184.216.34"
ADDRESSES = {
    "news.example": [PUBLIC],
    "inside.example": ["10.0.0.5"],
    "both.example": [PUBLIC, "127.0.0.1"],
    "127.0.0.1": ["127.0.0.1"],
    "2130706433": ["127.0.0.1"],
    "::1": ["::1"],
}
ARTICLE = "The probe entered orbit around the planet after a flight of seven years. " * 5
PAGE = f"<html><body><nav>Menu</nav><article><p>{ARTICLE}</p></article></body></html>"


def resolve(host):
    if host not in ADDRESSES:
        raise OSError("no such name")
    return ADDRESSES[host]


async def site(request):
    match request.url.path:
        case "/article":
            return httpx.Response(200, html=PAGE)
        case "/to":
            return httpx.Response(302, headers={"Location": request.url.params["place"]})
        case "/loop":
            return httpx.Response(302, headers={"Location": "/loop"})
        case "/huge":
            return httpx.Response(200, content=b" " * (limits.FETCH_BYTES + 1))
        case "/packed":
            headers = {"Content-Encoding": "gzip"}
            return httpx.Response(200, content=gzip.compress(PAGE.encode()), headers=headers)
        case "/slow":
            await anyio.sleep_forever()
    return httpx.Response(404)


@pytest.fixture
def requests():
    return []


@pytest.fixture
def predict(serve, requests):
    def record(request):
        requests.append(request)
        return site(request)

    client = serve(fetcher=Fetcher(resolve, httpx.MockTransport(record)))
    body = {"labels": ["astronomy", "sport"]}
    return lambda uri: client.post("/api/predict", json=body | {"uri": uri}).json()


def test_fetching_is_off_by_default(client):
    uri = str(client.base_url.join("/docs"))
    response = client.post("/api/predict", json={"uri": uri, "labels": ["space"]})
    assert (response.status_code, "--allow-fetch" in response.json()["error"]) == (403, True)


def test_an_article_is_fetched_from_the_very_address_that_was_checked(predict, requests):
    answer = predict("https://news.example/to?place=/article")
    assert (answer["text"], answer["results"][0]["label"]) == (ARTICLE.strip(), "astronomy")
    assert [(r.url.host, r.headers["host"], r.extensions["sni_hostname"]) for r in requests] == [
        (PUBLIC, "news.example", "news.example")
    ] * 2


def test_addresses_that_are_not_public_are_refused_after_redirects_too(predict, requests):
    for host in "inside.example", "both.example", "127.0.0.1:81", "2130706433", "[::1]":
        assert "not a public address" in predict(f"http://{host}/article")["error"]
        assert requests == []
        redirected = predict(f"http://news.example/to?place=http://{host}/article")
        assert "not a public address" in redirected["error"]
        assert requests.pop().url.host == PUBLIC


def test_pages_that_cannot_be_used_name_the_cause(predict, monkeypatch):
    causes = {
        "file:///article": "Only http",
        "http://news.example/to?place=ftp://news.example/article": "Only http",
        "http://nowhere.example/": "Could not fetch",
        "http://news.example:port/": "Could not fetch",
        "http://news.example/loop": "too often",
        "http://news.example/huge": "MB",
        "http://news.example/packed": "compressed",
        "http://news.example/gone": "404",
    }
    for uri, cause in causes.items():
        assert cause in predict(uri)["error"]
    monkeypatch.setattr(limits, "FETCH_SECONDS", 0.05)
    assert "Timeout" in predict("http://news.example/slow")["error"]


def test_which_addresses_are_public():
    others = "0.0.0.0 100.64.0.1 169.254.0.1 172.16.0.1 192.168.0.1 224.0.0.1 240.0.0.1 :: fe80::1"
    others += " fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
    assert list(filter(is_public, others.split())) == []
    assert is_public(PUBLIC)
    assert is_public("2606:2800:220:1::1")


def test_over_a_real_connection_to_the_tests_own_server(client, monkeypatch):
    fetcher = Fetcher(lambda host: ["127.0.0.1"])
    uri = f"http://localhost:{client.base_url.port}/explore"
    with pytest.raises(InputError, match="not a public address"):
        anyio.run(fetcher.article, uri)
    monkeypatch.setattr("whytopic.web.fetching.is_public", lambda address: address == "127.0.0.1")
    assert "Find their topics" in anyio.run(fetcher.article, uri)
