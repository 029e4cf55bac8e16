"""Sending the outbox in a test, and a mail server of the tests' own."""

from base64 import b64decode
from contextlib import contextmanager
from datetime import timedelta
from email import message_from_bytes, policy
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Event, Thread
from time import sleep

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
        if self.server.starts_with_tls:
            self.start_tls()
        while not self.server.is_awake.wait(1):
            self.say("220-one moment")
        self.say("220 ready")
        while line := self.rfile.readline():
            verb = line[:4].upper()
            if verb == b"STAR":
                self.say("220 go on")
                self.start_tls()
                continue
            if verb == b"EHLO":
                self.say("250-hello\r\n250-STARTTLS\r\n250-AUTH PLAIN")
            elif verb == b"AUTH":
                self.server.logins.append(b64decode(line.split()[2]).decode().split("\0")[1:])
            elif verb == b"DATA":
                self.say("354 go on")
                data = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.received.append(message_from_bytes(data, policy=policy.default))
                sleep(self.server.seconds_after_data)
            answers = {b"AUTH": "235 welcome", b"RCPT": self.server.answer_to_recipient, b"QUIT": "221 bye"}
            self.say(answers.get(verb, "250 fine"))

    def start_tls(self):
        self.request = self.server.tls.wrap_socket(self.request, server_side=True)
        self.setup()

    def say(self, reply):
        self.wfile.write(f"{reply}\r\n".encode())


class MailServer(ThreadingTCPServer):
    """It hangs while `is_awake` is clear, with a word each second, so that only a shorter timeout ends the wait."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Conversation)
        self.port, self.received, self.answer_to_recipient = self.server_address[1], [], "250 fine"
        self.logins, self.seconds_after_data, self.tls, self.starts_with_tls = [], 0, None, False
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
