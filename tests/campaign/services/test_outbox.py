from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models.functions import Now

from campaign.cli.background import working
from campaign.config.service_urls import mail_settings
from campaign.models import Campaign, Invitation, Mail, Score
from campaign.services.campaigns import invitations
from campaign.services.notifications import outbox
from tests.support import make, tls
from tests.support.mail import mail_server, send_all_mail
from tests.support.processes import free_port, wait_until
from tests.support.site import celery_worker
from tests.support.workers import worker_environment

pytestmark = pytest.mark.django_db


@pytest.fixture
def server(settings, with_mail):
    with mail_server() as started:
        set_email_url(settings, f"smtp://127.0.0.1:{started.port}")
        yield started


def set_email_url(settings, url):
    for name, value in mail_settings(url).items():
        setattr(settings, name, value)


def try_again():
    Mail.objects.update(not_before=Now())
    return outbox.send_next()


def test_request_only_queues_and_the_link_is_not_kept_once_sent(client, server):
    client.post("/accounts/signup/", {"name": "New", "email": "new@example.org", "password1": make.PASSWORD})
    assert not server.was_called.is_set()
    assert outbox.send_next()
    assert "/accounts/confirm-email/" in server.received[0].get_content()
    assert not Mail.objects.exists()


@pytest.mark.parametrize(
    "fault",
    [
        "down",
        "hanging",
        "451 later",
        "554 5.7.1 Relay access denied",
        "530 5.7.0 Authentication required",
        "550 relay not permitted",
        "553 5.1.8 Sender's domain not found",
    ],
)
def test_mail_outlasts_a_fault_of_the_server_or_the_operator_and_waits_between_attempts(server, settings, fault):
    if fault == "down":
        settings.EMAIL_PORT = free_port()
    elif fault == "hanging":
        settings.EMAIL_TIMEOUT = 0.05
        server.is_awake.clear()
    else:
        server.answer_to_recipient = fault
    outbox.post("a@example.org", "Hello", "Text")
    assert [outbox.send_next(), outbox.send_next(), server.received] == [True, False, []]

    identity = str(Mail.objects.get().message_id)
    settings.EMAIL_PORT, settings.EMAIL_TIMEOUT, server.answer_to_recipient = server.port, 10, "250 fine"
    server.is_awake.set()
    assert [try_again(), try_again()] == [True, False]
    assert [identity in message["Message-ID"] for message in server.received] == [True]


@pytest.mark.parametrize(("answer", "attempts"), [("451 later", outbox.MOST_ATTEMPTS), ("550 5.1.1 nobody here", 1)])
def test_refused_mail_is_given_up(server, caplog, answer, attempts):
    server.answer_to_recipient = answer
    outbox.post("a@example.org", "Hello", "a secret link")
    assert sum(try_again() for _ in range(outbox.MOST_ATTEMPTS + 2)) == attempts
    assert "given up" in caplog.text
    assert "secret" not in caplog.text


def test_server_that_is_slow_to_confirm_a_message_gets_one_copy(server, settings):
    settings.EMAIL_TIMEOUT, server.seconds_after_data = 0.5, 0.7
    outbox.post("a@example.org", "Hello", "Text")
    assert [try_again(), try_again(), len(server.received)] == [True, False, 1]


def test_server_that_never_confirms_a_message_gets_three_copies(server, settings):
    settings.EMAIL_DATA_TIMEOUT, server.seconds_after_data = 0.02, 60
    outbox.post("a@example.org", "Hello", "Text")
    assert sum(try_again() for _ in range(outbox.MOST_ATTEMPTS)) == 3
    wait_until(lambda: len(server.received) == 3, "the copies")


def test_no_other_worker_takes_a_mail_during_the_long_wait(server, settings):
    settings.EMAIL_DATA_TIMEOUT = 7200
    outbox.post("a@example.org", "Hello", "Text")
    outbox._claim()
    assert Mail.objects.filter(not_before__gt=Now() + timedelta(hours=2)).exists()


@pytest.mark.parametrize("scheme", ["smtps", "smtp+ssl", "smtp+tls"])
def test_password_goes_only_to_a_server_whose_certificate_is_trusted(server, settings, scheme, tmp_path, monkeypatch):
    certificate = tls.certificate(tmp_path)
    server.tls, server.starts_with_tls = certificate.server_context, scheme != "smtp+tls"
    set_email_url(settings, f"{scheme}://joute@example.org:$a/b%23@127.0.0.1:{server.port}")
    outbox.post("a@example.org", "Hello", "Text")
    assert [try_again(), server.logins] == [True, []]
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate.file))
    assert [try_again(), server.logins, len(server.received)] == [True, [["joute@example.org", "$a/b#"]], 1]


def test_workers_that_race_send_each_mail_once(transactional_db, server):
    def work(_):
        while outbox.send_next():
            pass
        connection.close()

    for number in range(20):
        outbox.post("a@example.org", str(number), "Text")
    with ThreadPoolExecutor(4) as workers:
        list(workers.map(work, range(4)))
    assert sorted(int(message["Subject"]) for message in server.received) == list(range(20))


def test_workers_score_while_the_mail_server_hangs_and_then_send(transactional_db, cast, server, settings, tmp_path):
    settings.MAIL_PAUSE_MINUTES, workers = 0, working()
    if settings.REDIS_URL:
        mail = {"EMAIL_URL": f"smtp://127.0.0.1:{server.port}", "JOUTE_URL": "http://testserver"}
        environment = worker_environment(JOUTE_MAIL_PAUSE_MINUTES=0, **mail)
        workers = celery_worker(settings.DATA_DIR, tmp_path / "worker.log", environment)
    cast.track.audience = "participants"
    make.correct(cast.track, {})
    server.is_awake.clear()
    with workers:
        wait_until(server.was_called.is_set, "a worker to call the mail server")
        make.run(cast.team, "ruche")
        wait_until(Score.objects.exists, "the score")
        assert server.received == []
        server.is_awake.set()
        wait_until(lambda: len(server.received) == 3 and not Mail.objects.exists(), "the mail")
    assert {message["To"] for message in server.received} == {cast.owner.email, cast.teammate.email, cast.rival.email}


def test_link_goes_before_earlier_notifications(with_mail, mailoutbox):
    Mail.objects.create(reader=make.user("reader"))
    outbox.post("a@example.org", "Confirm", "Text")
    outbox.send_next()
    assert [message.subject for message in mailoutbox] == ["Confirm"]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Bees\r\nBcc: other@example.org", "Bees Bcc: other@example.org"),
        ("=?utf-8?q?Wasps?=", "= ?utf-8?q?Wasps?="),
        ("Énoncés\x1b\u2028& <co>", "Énoncés & <co>"),
    ],
)
def test_peoples_text_stays_text_in_the_subject(server, name, shown):
    make.draft(make.user("organiser"))
    Campaign.objects.update(name=name)
    invitations.mail(make.invitation(Campaign.objects.get(), "organise", email="a@example.org"))
    send_all_mail()
    [message] = server.received
    assert (message["Subject"].strip(), message["Bcc"]) == (f"Organiser invites you to organise {shown}", None)


def test_withdrawn_invitation_is_not_mailed(with_mail, mailoutbox):
    assert invitations.mail(make.invitation(make.draft(make.user("organiser")), "organise", email="a@example.org"))
    invitations.revoke(Invitation.objects.get())
    send_all_mail()
    assert mailoutbox == []
