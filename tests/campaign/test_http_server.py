from datetime import datetime
from http.client import HTTPConnection
from threading import Event, Thread

from django.utils import timezone

from campaign.config import http_server
from tests.support.processes import free_port, wait_until


def test_request_is_stamped_when_it_arrives_not_when_a_thread_is_free(monkeypatch):
    monkeypatch.setattr(http_server, "_THREADS", 1)
    release, port = Event(), free_port()

    def application(environment, start_response):
        release.wait(30)
        start_response("200 OK", [])
        return [environment[http_server.RECEIVED_AT].isoformat().encode()]

    server = http_server.http_server(application, "127.0.0.1", port)
    serving = Thread(target=server.run, daemon=True)
    serving.start()
    first, second = HTTPConnection("127.0.0.1", port), HTTPConnection("127.0.0.1", port)
    for connection in (first, second):
        connection.request("POST", "/", b"a run")
    wait_until(lambda: sum(bool(channel.requests) for channel in list(server.active_channels.values())) == 2, "both")
    released_at = timezone.now()
    release.set()
    stamps = [datetime.fromisoformat(each.getresponse().read().decode()) for each in (first, second)]
    first.close()
    second.close()
    server.trigger.pull_trigger(server.close)
    serving.join(30)
    assert max(stamps) < released_at
