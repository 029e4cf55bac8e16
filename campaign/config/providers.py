"""The allauth settings of the login providers, both of which use OpenID Connect."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured


def login_providers(variables: Mapping[str, str]) -> dict[str, dict[str, Any]]:
    """Return the providers by id. The ids are stored with linked accounts, and appear in the callback URLs."""
    providers = []
    if values := _all_or_none(variables, "JOUTE_OIDC_URL", "JOUTE_OIDC_CLIENT_ID", "JOUTE_OIDC_SECRET"):
        url, client_id, secret = values
        host = _checked_host(url)
        label = variables.get("JOUTE_OIDC_LABEL") or host
        providers.append(_provider("oidc", label, client_id, secret, url.rstrip("/"), oauth_pkce_enabled=True))
    if values := _all_or_none(variables, "JOUTE_ORCID_CLIENT_ID", "JOUTE_ORCID_SECRET"):
        client_id, secret = values
        providers.append(_provider("orcid", "ORCID", client_id, secret, "https://orcid.org", scope=["openid"]))
    return {provider["provider_id"]: provider for provider in providers}


def _provider(provider_id: str, label: str, client_id: str, secret: str, url: str, **options: Any) -> dict[str, Any]:
    settings = {"server_url": url, **options}
    return {"provider_id": provider_id, "name": label, "client_id": client_id, "secret": secret, "settings": settings}


def _all_or_none(variables: Mapping[str, str], *names: str) -> list[str]:
    given = {name: value for name in names if (value := variables.get(name, "").strip())}
    if given and len(given) < len(names):
        missing = " and ".join(name for name in names if name not in given)
        raise ImproperlyConfigured(f"{next(iter(given))} needs {missing}")
    return list(given.values())


def _checked_host(url: str) -> str:
    """Return the provider's host. Its answers are trusted because of TLS, so only a local one may use plain HTTP."""
    parts = urlsplit(url)
    is_local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
    if not parts.hostname or not (parts.scheme == "https" or is_local):
        raise ImproperlyConfigured("JOUTE_OIDC_URL must be an https address, such as https://login.example.org")
    return parts.hostname
