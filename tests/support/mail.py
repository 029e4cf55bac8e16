"""Sending the outbox in a test, and a mail server of the tests' own."""

from contextlib import contextmanager
from datetime import timedelta
from email import message_from_bytes, policy
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Event, Thread

from django.utils import timezone

from campaign.services.notifications import digests, outbox


def send_all_mail(after=timedelta(days=1)):
    """With the notifications that would be ripe by then."""
    digests.gather(timezone.now() + after)
    while outbox.send_next():
        pass


class _Conversation(StreamRequestHandler):
    def handle(self):
        self.server.was_called.set()
        while not self.server.is_awake.wait(1):
            self.say("220-one moment")
        self.say("220 ready")
        for line in self.rfile:
            verb = line[:4].upper()
            if verb == b"DATA":
                self.say("354 go on")
                data = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.received.append(message_from_bytes(data, policy=policy.default))
            self.say({b"RCPT": self.server.answer_to_recipient, b"QUIT": "221 bye"}.get(verb, "250 fine"))

    def say(self, reply):
        self.wfile.write(f"{reply}\r\n".encode())


class MailServer(ThreadingTCPServer):
    """It hangs while `is_awake` is clear, with a word each second, so that only a shorter timeout ends the wait."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Conversation)
        self.port, self.received, self.answer_to_recipient = self.server_address[1], [], "250 fine"
        self.was_called, self.is_awake = Event(), Event()
        self.is_awake.set()

    def handle_error(self, request, client_address):
        """A sender that gave up waiting is no error."""


@contextmanager
def mail_server():
    with MailServer() as server:
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.is_awake.set()
            server.shutdown()
