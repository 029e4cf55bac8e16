"""The OpenID Connect client. It loads an HTTP library, so it is imported only when someone uses a provider."""

import hashlib
import logging
from threading import BoundedSemaphore
from typing import Any
from urllib.parse import quote, urlencode

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp, SocialLogin
from allauth.socialaccount.providers import registry
from allauth.socialaccount.providers.base import AuthError
from allauth.socialaccount.providers.oauth2.client import OAuth2Client, OAuth2Error
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.openid_connect import views
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from campaign.models import User

# A provider that hangs may hold at most half of the server's threads. Other requests wait only briefly for a slot.
_TURNS = BoundedSemaphore(4)
_SECONDS_FOR_A_TURN = 0.25
# These mean that there is no connection, or that the answer breaks the protocol.
_PROVIDER_FAULTS = (OSError, AttributeError, KeyError, TypeError, ValueError)
_BASIC, _POST = "client_secret_basic", "client_secret_post"

logger = logging.getLogger(__name__)


class Provider(OpenIDConnectProvider):  # type: ignore[misc]
    def extract_uid(self, data: dict[str, Any]) -> str:
        """Include the issuer in the id, or a new provider's user 42 would get the account of the old provider's."""
        token = data["id_token"]
        return hashlib.sha256(f"{token['iss']} {token['sub']}".encode()).hexdigest()

    def extract_extra_data(self, data: dict[str, Any]) -> dict[str, Any]:
        return {}

    def serialize(self) -> dict[str, str]:
        """Store the provider's id, because allauth tells providers apart by their client ids, which may be the same."""
        return {"id": self.sub_id}


registry.register(Provider)


class _CodeExchange(views.OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    def get_access_token_data(self, request: HttpRequest, app: SocialApp, client: OAuth2Client, **options: Any) -> Any:
        """Present the secret in each way that the provider offers. It does not say which one it demands of the site."""
        refusals = []
        for method, client_id, secret in self._client_credentials(app):
            client.basic_auth, client.consumer_key, client.consumer_secret = method == _BASIC, client_id, secret
            try:
                return super().get_access_token_data(request, app, client, **options)
            except OAuth2Error as error:
                refusals.append(f"{method}: {error}")
        raise OAuth2Error(*refusals or [f"the provider offers neither {_BASIC} nor {_POST}"])

    def _client_credentials(self, app: SocialApp) -> list[tuple[str, str, str]]:
        offered = self.openid_config.get("token_endpoint_auth_methods_supported") or [_BASIC, _POST]
        ways = [
            (_BASIC, quote(app.client_id, safe=""), quote(app.secret, safe="")),  # RFC 6749, section 2.3.1
            (_POST, app.client_id, app.secret),
            (_BASIC, app.client_id, app.secret),  # some providers do not decode them
        ]
        return [way for way in dict.fromkeys(ways) if way[0] in offered]


class ProviderAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def populate_user(self, request: HttpRequest, sociallogin: SocialLogin, data: dict[str, Any]) -> User:
        user: User = super().populate_user(request, sociallogin, data)
        user.name = data.get("name") or " ".join(filter(None, (data.get("first_name"), data.get("last_name"))))
        return user

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        # An address from a provider only prefills the form. The site confirms it like any other.
        sociallogin.email_addresses = []

    def get_signup_form_initial_data(self, sociallogin: SocialLogin) -> dict[str, str]:
        return {"name": sociallogin.user.name, "email": sociallogin.user.email}

    def on_authentication_error(
        self, request: HttpRequest, provider: Provider, error: str, exception: Exception | None, extra_context: Any
    ) -> None:
        destination = extra_context.get("state", {}).get("next")
        if error == AuthError.CANCELLED:
            messages.info(request, _("Logging in through %(provider)s was cancelled.") % {"provider": provider.name})
            raise ImmediateHttpResponse(_back(request, destination))
        cause = exception or request.GET.get("error") or "the attempt is unknown or has expired"
        raise ImmediateHttpResponse(_failure(request, provider.sub_id, cause, destination))


def start(request: HttpRequest, provider_id: str) -> HttpResponse:
    return _exchange(views.login, request, provider_id)


def finish(request: HttpRequest, provider_id: str) -> HttpResponse:
    return _exchange(_callback, request, provider_id)


def _callback(request: HttpRequest, provider_id: str) -> Any:
    return OAuth2CallbackView.adapter_view(_CodeExchange(request, provider_id))(request)


def _exchange(view: Any, request: HttpRequest, provider_id: str) -> HttpResponse:
    destination = request.POST.get("next")
    if not _TURNS.acquire(timeout=_SECONDS_FOR_A_TURN):
        return _failure(request, provider_id, "earlier requests still wait for a provider", destination)
    try:
        response: HttpResponse = view(request, provider_id)
    except _PROVIDER_FAULTS as error:
        return _failure(request, provider_id, error, destination)
    finally:
        _TURNS.release()
    return response


def _failure(request: HttpRequest, provider_id: str, cause: object, destination: str | None) -> HttpResponse:
    label = settings.LOGIN_PROVIDERS[provider_id]["name"]
    logger.warning("Logging in through %s failed: %r", label, cause)
    text = _("Logging in through %(provider)s did not work. Try again in a moment, or tell this site’s administrator.")
    messages.error(request, text % {"provider": label})
    return _back(request, destination)


def _back(request: HttpRequest, destination: str | None) -> HttpResponse:
    if request.user.is_authenticated:
        return redirect("socialaccount_connections")
    return redirect(reverse("account_login") + (f"?{urlencode({'next': destination})}" if destination else ""))
