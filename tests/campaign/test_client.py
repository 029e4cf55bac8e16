"""What `joute submit` does when a site, or the proxy before it, misbehaves."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from campaign.cli.client import Client, RefusalError, SiteError
from campaign.cli.submit import main
from scoring.sources import Source


@pytest.fixture
def stub(monkeypatch):
    """It gives its `answers` in turn. For None, it hangs up."""
    stub = SimpleNamespace(answers=[], requests=[], pauses=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            stub.requests.append((self.path, self.rfile.read(int(self.headers.get("Content-Length", 0)))))
            if answer := stub.answers.pop(0):
                status, headers, body = answer
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(body)

        def do_POST(self):
            self.do_GET()

    monkeypatch.setattr("urllib3.util.retry.time", SimpleNamespace(sleep=stub.pauses.append))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        stub.address = f"127.0.0.1:{server.server_port}"
        stub.client = Client(f"http://{stub.address}", "secret")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield stub
        server.shutdown()


def test_lost_answer_and_busy_site_are_retried_with_the_same_request(stub):
    stub.answers = [None, (502, {}, b"Bad gateway"), (429, {"Retry-After": "37"}, b""), (200, {}, b'{"number": 1}')]
    assert stub.client.upload("/runs", Source("run.txt", b"ruche"), {}) == (200, {"number": 1})
    assert (stub.pauses, len(set(stub.requests))) == ([2, 37], 1)


def test_proxy_of_the_environment_is_used(stub, monkeypatch):
    monkeypatch.setenv("http_proxy", stub.address)
    monkeypatch.setenv("no_proxy", "")
    stub.answers = [(200, {}, b"{}")]
    assert Client("http://joute.test", "secret").get("/me") == {}
    assert stub.requests == [("http://joute.test/api/v1/me", b"")]


def test_site_on_this_machine_is_reached_without_the_proxy(stub, monkeypatch):
    monkeypatch.setenv("http_proxy", stub.address)
    monkeypatch.setenv("no_proxy", "")
    stub.answers = [(200, {}, b"{}")]
    Client(f"http://{stub.address}", "secret").get("/me")
    assert stub.requests == [("/api/v1/me", b"")]  # a proxy is given the whole address


@pytest.mark.parametrize(
    ("status", "cause"),
    [(413, "too large"), (403, "turned the request away"), (407, "turned"), (502, "down or busy"), (522, "down")],
)
@pytest.mark.parametrize("body", [b"<html>", b'{"message": "No"}'])
def test_proxys_refusal_is_explained_and_not_blamed_on_the_address(stub, status, cause, body):
    stub.answers = [(status, {}, body)] * 6
    with pytest.raises(SiteError, match=f"answered {status}.*{cause}") as refusal:
        stub.client.upload("/runs", Source("run.txt", b"ruche"), {})
    assert "--url" not in str(refusal.value)


def test_site_that_stays_unavailable_says_why(stub):
    stub.answers = [(503, {}, b'{"code": "unavailable", "message": "The disk is full.", "problems": []}')] * 6
    with pytest.raises(RefusalError, match="The disk is full"):
        stub.client.get("/me")


def test_site_that_stays_down_is_given_up(stub):
    stub.answers = [None] * 6
    with pytest.raises(SiteError, match="did not answer"):
        stub.client.get("/me")
    assert stub.answers == []


@pytest.mark.parametrize(
    ("answer", "message"),
    [((302, {"Location": "/elsewhere"}, b""), "redirects to /elsewhere"), ((200, {}, b"<html>"), "Check --url")],
)
def test_redirection_is_not_followed_and_another_site_is_recognised(stub, answer, message):
    stub.answers = [answer, (200, {}, b"{}")]
    with pytest.raises(SiteError, match=message):
        stub.client.get("/me")
    assert stub.requests == [("/api/v1/me", b"")]


@pytest.mark.parametrize(
    ("flags", "named"),
    [("--token a", "--url"), ("--url http://localhost", "--token"), ("--token a --url localhost", "--url")],
)
def test_wrong_call_names_the_flag(flags, named, capsys, monkeypatch):
    monkeypatch.delenv("JOUTE_TOKEN", raising=False)
    with pytest.raises(SystemExit, match="2"):
        main(["bees", "french", "absent.txt", *flags.split()])
    assert named in capsys.readouterr().err.splitlines()[-1]
