import re
from http.client import HTTPConnection
from threading import BoundedSemaphore
from urllib.parse import urlsplit

import pytest
from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.core.exceptions import ImproperlyConfigured

from campaign.config.providers import login_providers
from campaign.models import User
from campaign.services.accounts import users
from tests.campaign.web.test_accounts import NEW_PASSWORD, is_logged_in, link_in
from tests.support import make
from tests.support.mail import send_all_mail
from tests.support.provider import BASIC, CLIENT_ID, POST, SECRET, running_provider

pytestmark = pytest.mark.django_db
SIGN_UP = "/accounts/providers/signup/"
NEWCOMER = {"name": "Newcomer", "email": "new@example.org"}
FAILURE = "Logging in through Campus did not work"


def offer(settings, provider):
    """As the institution's provider, and in ORCID's place too."""
    offered = login_providers(provider.variables | {"JOUTE_ORCID_CLIENT_ID": CLIENT_ID, "JOUTE_ORCID_SECRET": SECRET})
    offered["orcid"]["settings"]["server_url"] = provider.url
    settings.LOGIN_PROVIDERS = offered
    settings.SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": list(offered.values())}}


@pytest.fixture
def provider(settings):
    with running_provider() as started:
        offer(settings, started)
        yield started


def callback_for(client, provider_id="oidc", **fields):
    """Where the provider sends the visitor back."""
    address = client.post(f"/accounts/providers/{provider_id}/login/", fields)["Refresh"].removeprefix("0; url=")
    while (parts := urlsplit(address)).hostname != "testserver":
        connection = HTTPConnection(parts.netloc)
        connection.request("GET", f"{parts.path}?{parts.query}")
        address = connection.getresponse().headers["Location"]
        connection.close()
    return address


def go_through(client, provider_id="oidc", **fields):
    return client.get(callback_for(client, provider_id, **fields), follow=True)


def sign_up(client, **fields):
    go_through(client, **fields)
    return client.post(SIGN_UP, NEWCOMER)


def test_site_without_a_provider_shows_nothing_of_them(client_of):
    pages = [client_of(None).get(f"/accounts/{name}/") for name in ("login", "signup")]
    pages.append(client_of(make.user("owner")).get("/accounts/profile/"))
    assert [page.status_code for page in pages if "/providers/" not in page.text] == [200] * 3


def test_newcomer_confirms_what_the_provider_suggests_then_logs_in_with_it(client_of, provider):
    first, second = client_of(None), client_of(None)
    assert "Continue with Campus" in first.get("/accounts/login/").text
    assert go_through(first, next="/calculator/").context["form"].initial == NEWCOMER
    assert first.post(SIGN_UP, {"name": "Chosen", "email": "chosen@example.org"}).url == "/calculator/"
    go_through(second)
    assert (is_logged_in(first), is_logged_in(second)) == (True, True)
    assert "code_challenge" in provider.asked
    assert User.objects.values_list("name", "email").get() == ("Chosen", "chosen@example.org")
    assert (EmailAddress.objects.get().email, SocialAccount.objects.get().extra_data) == ("chosen@example.org", {})


@pytest.mark.parametrize(
    ("offered", "demanded", "requests"),
    [
        ([], BASIC, 1),
        ([BASIC], BASIC, 1),
        ([POST, BASIC], BASIC, 1),
        ([POST], POST, 1),
        ([POST, BASIC], POST, 2),
        ([], POST, 2),
    ],
)
def test_secret_is_presented_as_the_provider_demands(client, provider, offered, demanded, requests):
    provider.offered_methods, provider.demanded_method = offered, demanded
    sign_up(client)
    assert (is_logged_in(client), len(provider.presented)) == (True, requests)


def test_provider_that_does_not_decode_the_secret_is_served_too(client, provider):
    provider.decode = str
    sign_up(client)
    assert is_logged_in(client)


@pytest.mark.parametrize(("offered", "logged"), [([], f"{BASIC}: .*{POST}: "), (["private_key_jwt"], "offers neither")])
def test_log_says_how_the_secret_was_refused(client, provider, caplog, offered, logged):
    provider.offered_methods, provider.demanded_method = offered, "private_key_jwt"
    assert FAILURE in go_through(client).text
    assert re.search(logged, caplog.text)
    assert SECRET not in caplog.text


def test_orcid_gives_no_address_so_the_form_asks(client, provider):
    provider.person = {"sub": "0000-0000-0000-0001", "name": None, "given_name": "New", "family_name": "Comer"}
    assert go_through(client, "orcid").context["form"].initial == {"name": "New Comer", "email": ""}
    assert provider.asked["scope"] == "openid"
    assert list(client.post(SIGN_UP, {"name": "New Comer"}).context["form"].errors) == ["email"]
    client.post(SIGN_UP, NEWCOMER)
    assert is_logged_in(client)


def test_with_mail_the_site_confirms_the_address_itself(client, provider, with_mail, mailoutbox):
    sign_up(client)
    assert not is_logged_in(client)
    send_all_mail()
    client.post(link_in(mailoutbox[0].body))
    assert is_logged_in(client)


@pytest.mark.parametrize("has_mail", [False, True])
def test_providers_word_on_an_address_opens_no_account(client, provider, request, has_mail):
    if has_mail:
        request.getfixturevalue("with_mail")
    users.create_trusted_account("new@example.org", "Owner", make.PASSWORD)
    response = sign_up(client)
    assert has_mail or "An account already exists" in response.text
    assert (is_logged_in(client), SocialAccount.objects.count(), User.objects.get().name) == (False, 0, "Owner")


def test_whoever_signed_up_under_anothers_address_is_out_once_its_owner_resets_the_password(client_of, provider):
    squatter, owner = client_of(None), client_of(None)
    sign_up(squatter)
    owner.post(owner.get(users.reset_path(User.objects.get())).url, NEW_PASSWORD)
    go_through(squatter)
    assert (is_logged_in(owner), is_logged_in(squatter)) == (True, False)


def test_another_providers_user_of_the_same_number_is_a_stranger(client_of, provider, settings):
    sign_up(client_of(None))
    with running_provider() as successor:
        offer(settings, successor)
        assert go_through(client_of(None)).request["PATH_INFO"] == SIGN_UP


def test_account_is_linked_and_unlinked_but_never_to_two(client_of, provider):
    owner, visitor = make.user("owner"), client_of(None)
    assert "Unlink" in go_through(client_of(owner), process="connect").text
    assert "different account" in go_through(client_of(make.user("rival")), process="connect").text
    assert go_through(visitor).context["user"] == owner
    visitor.post("/accounts/providers/oidc/unlink/")
    assert not SocialAccount.objects.exists()


def test_only_way_in_is_kept_until_there_is_a_password(client, provider):
    sign_up(client)
    assert "only way to log in" in client.post("/accounts/providers/oidc/unlink/", follow=True).text
    client.post(client.get("/accounts/password/change/").url, NEW_PASSWORD)
    assert "Campus is unlinked" in client.post("/accounts/providers/oidc/unlink/", follow=True).text


def test_account_without_a_password_is_deleted_only_soon_after_a_log_in(client_of, provider):
    sign_up(client_of(None))
    stale, fresh = client_of(User.objects.get()), client_of(None)
    assert "Log in again" in stale.post("/accounts/delete/").text
    back = stale.post("/accounts/logout/", {"next": "/accounts/delete/"}, follow=True)
    assert back.context["redirect_field_value"] == "/accounts/delete/"
    go_through(fresh)
    assert "Your account is deleted" in fresh.post("/accounts/delete/", follow=True).text
    assert go_through(fresh).request["PATH_INFO"] == SIGN_UP


def test_cancelling_leads_back_to_the_log_in_page_and_keeps_the_destination(client, provider):
    provider.person = None
    page = go_through(client, next="/calculator/")
    assert ("was cancelled" in page.text, page.context["redirect_field_value"]) == (True, "/calculator/")


@pytest.mark.parametrize("claims", [{"aud": "another site"}, {"iss": "another provider"}, {"exp": 1}])
def test_token_that_is_not_for_this_site_now_is_refused(client, provider, claims):
    provider.forged_claims = claims
    assert FAILURE in go_through(client).text


def test_answer_to_another_visitors_attempt_is_refused(client_of, provider):
    assert FAILURE in client_of(None).get(callback_for(client_of(None)), follow=True).text


@pytest.mark.parametrize("fault", ["down", "hanging", "crowded", b"<html>", b"[]", b"{}"])
def test_failing_provider_is_named_at_either_step(client, provider, settings, monkeypatch, caplog, fault):
    callback = callback_for(client)
    if fault == "down":
        provider.shutdown()
        provider.server_close()
    elif fault == "hanging":
        settings.SOCIALACCOUNT_REQUESTS_TIMEOUT = 0.05
        provider.is_awake.clear()
    elif fault == "crowded":
        monkeypatch.setattr("campaign.web.openid._TURNS", BoundedSemaphore(0))
        monkeypatch.setattr("campaign.web.openid._SECONDS_FOR_A_TURN", 0)
    else:
        provider.nonsense = fault
    assert FAILURE in client.get(callback, follow=True).text
    assert FAILURE in client.post("/accounts/providers/oidc/login/", follow=True).text
    assert len(re.findall("Logging in through Campus failed", caplog.text)) == 2


def test_provider_leads_to_no_other_site(client_of, provider):
    assert sign_up(client_of(None), next="https://elsewhere.example/").url == "/"


@pytest.mark.parametrize(
    ("variables", "complaint"),
    [
        ({"JOUTE_ORCID_SECRET": "s"}, "JOUTE_ORCID_SECRET needs JOUTE_ORCID_CLIENT_ID"),
        ({"JOUTE_OIDC_URL": "https://login.example.org"}, "needs JOUTE_OIDC_CLIENT_ID and JOUTE_OIDC_SECRET"),
        ({"JOUTE_OIDC_URL": "http://example.org", "JOUTE_OIDC_CLIENT_ID": "i", "JOUTE_OIDC_SECRET": "s"}, "https"),
    ],
)
def test_half_set_or_unsafe_provider_is_refused(variables, complaint):
    with pytest.raises(ImproperlyConfigured, match=complaint):
        login_providers(variables)
