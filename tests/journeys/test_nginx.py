"""The manual's example for nginx, before a real site."""

import re
from contextlib import contextmanager
from http.client import HTTPSConnection
from types import SimpleNamespace

import pytest

from campaign.cli.submit import main
from tests.journeys.test_submit import token_of
from tests.support import tls
from tests.support.needs import ROOT, program
from tests.support.processes import Service, free_port
from tests.support.site import Visitor, serving

pytestmark = [pytest.mark.journey, pytest.mark.slow]


@contextmanager
def nginx(folder, servers):
    temporary = "".join(f"{name}_temp_path {name};" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main_context = "daemon off; master_process off; pid pid; error_log stderr notice; events {}"
    (folder / "nginx.conf").write_text(f"{main_context} http {{ access_log off; {temporary} {servers} }}")
    command = [program("nginx"), "-e", "stderr", "-p", folder, "-c", "nginx.conf"]
    with Service(command, folder / "nginx.log", "nginx/"):
        yield


def test_example_passes_on_large_uploads_and_each_visitors_address_and_scheme(tmp_path, monkeypatch, capsys):
    [example] = re.findall(r"(?s)```nginx\n(.*?)```", (ROOT / "docs/operators.md").read_text())
    certificate, plain_port, tls_port = tls.certificate(tmp_path), free_port(), free_port()
    url, gold, run = f"https://127.0.0.1:{tls_port}", tmp_path / "gold.txt", tmp_path / "run.txt"
    gold.write_text("hive\nwax\n")
    run.write_text("".join(f"candidate term number {number}\n" for number in range(50_000)))
    assert run.stat().st_size > 2**20
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate.file))

    def api_status(source, **headers):
        connection = HTTPSConnection("127.0.0.1", tls_port, source_address=(source, 0))
        connection.request("GET", "/api/v1/campaigns", headers=headers)
        return connection.getresponse().status

    with serving(tmp_path, JOUTE_URL=url, JOUTE_PROXY_COUNT=1, JOUTE_ADDRESS_RATE=20) as site:
        for general, local in {
            r"listen \[::\].*": "",
            "listen 80": f"listen 127.0.0.1:{plain_port}",
            "listen 443": f"listen 127.0.0.1:{tls_port}",
            r"/\S+fullchain.pem": str(certificate.file),
            r"/\S+privkey.pem": str(certificate.key),
            "http://127.0.0.1:8000": site.url,
        }.items():
            example = re.sub(general, local, example)

        with nginx(tmp_path, example):
            person = Visitor(SimpleNamespace(url=url))
            person.session.verify = str(certificate.file)
            person.open(f"http://127.0.0.1:{plain_port}/calculator/")
            assert person.url == f"{url}/calculator/"
            person.sign_up("ana").organise("bees", "terms", reference_gold=gold)
            person.enter("bees", "OWN")
            words = ["--url", url, "--token", token_of(person), "bees", "main", str(run)]
            assert main(words) == 0
            assert [api_status("127.0.0.2") for _ in range(21)] == [200] * 20 + [429]
            assert api_status("127.0.0.2", **{"X-Forwarded-For": "192.0.2.1"}) == 429
            assert api_status("127.0.0.3") == 200

        with nginx(tmp_path, re.sub("client_max_body_size.*", "", example)):
            assert main(words) == 1
            assert "too large" in capsys.readouterr().err
