import pytest

from whytopic.errors import InputError
from whytopic.web import limits
from whytopic.web.access import Access

TOKEN = "a-token-for-the-tests"
SITE = "https://site.example"
BODY = {"text": "a rocket", "labels": ["space", "sport"]}


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("[::1]:8000", 200),
        ("site.example", 400),
        ("localhost.site.example", 400),
        ("127.0.0.1.site.example:80", 400),
        ("site.example@localhost", 400),
        ("192.0.2.1", 400),
    ],
)
def test_the_host_header_is_checked(client, host, status):
    assert client.get("/api/health", headers={"Host": host}).status_code == status


def test_a_server_for_others_goes_by_its_addresses_and_given_names():
    access = Access("0.0.0.0", TOKEN, names=("Topics.example:8000",))
    assert access.knows_host("192.0.2.1:8000")
    assert access.knows_host("topics.example")
    assert not access.knows_host("site.example")


@pytest.mark.parametrize("origin", [SITE, "null", "http://127.0.0.1:1"])
def test_other_origins_are_refused(client, origin):
    response = client.post("/api/classify", json=BODY, headers={"Origin": origin})
    assert response.status_code == 403
    assert "access-control-allow-origin" not in response.headers


def test_an_allowed_origin_may_call_from_a_browser(serve):
    client = serve(access=Access(token=TOKEN, origins=(f"{SITE}/",)))
    preflight = {"Origin": SITE, "Access-Control-Request-Method": "POST"}
    assert client.options("/api/predict", headers=preflight).status_code == 200
    headers = {"Origin": SITE, "Authorization": f"Bearer {TOKEN}"}
    response = client.post("/api/predict", json=BODY, headers=headers)
    assert (response.status_code, response.headers["access-control-allow-origin"]) == (200, SITE)
    headers["Origin"] = "https://other.example"
    assert client.post("/api/predict", json=BODY, headers=headers).status_code == 403


def test_every_route_but_the_pages_needs_the_token(serve):
    client = serve(access=Access(token=TOKEN))
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        assert {client.request(method, path).status_code for method in methods} == {401}
    for sent, status in (f"Bearer {TOKEN}", 200), (f"Bearer {TOKEN}x", 401), (TOKEN, 401):
        assert client.get("/api/health", headers={"Authorization": sent}).status_code == status


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "topics.example"])
def test_listening_elsewhere_needs_a_token(host):
    with pytest.raises(InputError, match="needs a token"):
        Access(host)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--token", "short"], "16 or more"), (["--allow-origin", "site.example"], "not an origin")],
)
def test_the_command_refuses_unsafe_settings(cli, monkeypatch, arguments, cause):
    monkeypatch.delattr("whytopic.web.server.listen")
    run = cli("serve", *arguments)
    assert (run.code, cause in run.err) == (1, True)


def test_a_port_in_use_is_a_one_line_error(cli, client):
    run = cli("serve", "--port", client.base_url.port)
    assert (run.code, "Choose another --port" in run.err) == (1, True)


@pytest.mark.parametrize("is_declared", [True, False])
def test_bodies_are_bounded(client, monkeypatch, is_declared):
    monkeypatch.setattr(limits, "REQUEST_BYTES", 1000)
    chunks = [b" " * 600, b" " * 600]
    content = b"".join(chunks) if is_declared else iter(chunks)
    headers = {"Content-Type": "application/json"}
    assert client.post("/api/classify", content=content, headers=headers).status_code == 413


def test_pages_may_load_nothing_from_elsewhere(client):
    assert "default-src 'self'" in client.get("/docs").headers["content-security-policy"]
    assert client.get("/static/%2e%2e/app.py").status_code == 404
