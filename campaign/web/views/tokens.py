from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from campaign.forms.accounts import TokenForm
from campaign.models import Token
from campaign.queries.lookups import user_of
from campaign.services.accounts import tokens
from campaign.web.pages import bind, refusals_on


@login_required
@never_cache
def listing(request: HttpRequest) -> HttpResponse:
    user, secret = user_of(request), ""
    form = bind(request, TokenForm, instance=Token(user=user))
    if form.is_valid():
        with refusals_on(form):
            # Do not redirect, because the secret would then have to be kept in the session or in a cookie.
            secret, form = tokens.issue(form.instance), TokenForm()
    context = {"form": form, "secret": secret, "tokens": Token.objects.filter(user=user)}
    return render(request, "people/tokens.html", context)


@login_required
@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    tokens.revoke(get_object_or_404(Token, user=user_of(request), pk=token_id))
    messages.success(request, _("The token no longer works."))
    return redirect("tokens")
