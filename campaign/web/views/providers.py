"""The pages for logging in through a provider. They answer 404 on a site that has none."""

from collections.abc import Callable
from functools import wraps
from urllib.parse import urlsplit

from allauth.decorators import rate_limit
from allauth.socialaccount import views as allauth_views
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from campaign.queries.lookups import require, user_of
from campaign.services.accounts import users
from campaign.web.pages import outcome_as_message


def _if_offered(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: str) -> HttpResponse:
        offered = settings.LOGIN_PROVIDERS
        require(arguments["provider_id"] in offered if arguments else bool(offered))
        return view(request, **arguments)

    return guarded


@_if_offered
@require_POST
@rate_limit(action="login")  # type: ignore[untyped-decorator]
def log_in(request: HttpRequest, provider_id: str) -> HttpResponse:
    from campaign.web import openid

    response = openid.start(request, provider_id)
    address = response["Location"]
    if not urlsplit(address).netloc:
        return response
    # Browsers apply the policy's form-action to the redirections that follow a form, and a provider may redirect
    # through any host. So the form ends on a page of ours, which then refreshes to the provider.
    context = {"address": address, "provider": settings.LOGIN_PROVIDERS[provider_id]["name"]}
    response = render(request, "socialaccount/redirect_to_provider.html", context)
    response["Refresh"] = f"0; url={address}"
    return response


@_if_offered
@never_cache
def callback(request: HttpRequest, provider_id: str) -> HttpResponse:
    from campaign.web import openid

    return openid.finish(request, provider_id)


@_if_offered
@rate_limit(action="signup")  # type: ignore[untyped-decorator]
def sign_up(request: HttpRequest) -> HttpResponse:
    response: HttpResponse = allauth_views.signup(request)
    return response


@_if_offered
@login_required
def links(request: HttpRequest) -> HttpResponse:
    linked = SocialAccount.objects.filter(user=request.user).values_list("provider", flat=True)
    return render(request, "socialaccount/links.html", {"linked": set(linked)})


@_if_offered
@login_required
@require_POST
def unlink(request: HttpRequest, provider_id: str) -> HttpResponse:
    label = settings.LOGIN_PROVIDERS[provider_id]["name"]
    with outcome_as_message(request, _("%(provider)s is unlinked.") % {"provider": label}):
        users.unlink(user_of(request), provider_id)
    return redirect("socialaccount_connections")
