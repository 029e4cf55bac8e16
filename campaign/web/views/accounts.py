import time

from allauth.account import views as allauth_views
from allauth.account.authentication import get_authentication_records
from django.conf import settings
from django.contrib.auth import login, logout
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django.views.i18n import set_language

from campaign.forms.accounts import AdministratorForm, DeletionForm, ProfileForm, SearchForm
from campaign.models import User
from campaign.queries.account_deletion import deletion_effects
from campaign.queries.lookups import require, user_of
from campaign.services.accounts import deletion, users
from campaign.web.pages import bind, outcome_on_form

_PEOPLE_PER_PAGE = 50
_RECENT_SECONDS = 10 * 60


def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not users.is_setup_token(token):
        return render(request, "people/setup_used.html", status=404)
    form = bind(request, AdministratorForm)
    if form.is_valid():
        with outcome_on_form(request, form, _("You are this site’s administrator.")):
            login(request, users.create_trusted_account(**form.cleaned_data, is_administrator=True))
            return redirect("home")
    return render(request, "people/setup.html", {"form": form})


@login_required
def profile(request: HttpRequest) -> HttpResponse:
    form = bind(request, ProfileForm, instance=User.objects.get(pk=user_of(request).pk))
    if form.is_valid():
        with outcome_on_form(request, form, _("Your account is saved.")):
            users.save_profile(form.instance)
            return redirect("profile")
    return render(request, "people/profile.html", {"form": form})


@login_required
def change_email(request: HttpRequest) -> HttpResponse:
    """Without mail no address can be confirmed, so redirect to the profile page, which changes it directly."""
    response: HttpResponse = allauth_views.email(request) if settings.HAS_MAIL else redirect("profile")
    return response


@login_required
def delete(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    is_recent = any(time.time() - each["at"] < _RECENT_SECONDS for each in get_authentication_records(request, user))
    may_confirm = user.has_usable_password() or is_recent
    form = bind(request, DeletionForm, user=user)
    if may_confirm and form.is_valid():
        with outcome_on_form(request, form, _("Your account is deleted.")):
            deletion.delete_account(user)
            logout(request)
            return redirect("home")
    context = {"form": form, "deletion": deletion_effects(user), "may_confirm": may_confirm}
    return render(request, "people/delete.html", context)


@login_required
def people(request: HttpRequest) -> HttpResponse:
    require(user_of(request).is_administrator)
    search = SearchForm(request.GET)
    words = search.cleaned_data["q"] if search.is_valid() else ""
    found = User.objects.filter(Q(name__icontains=words) | Q(email__icontains=words), is_active=True)
    shown = Paginator(found, _PEOPLE_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "people/list.html", {"page": shown, "words": words})


@login_required
@require_POST
@never_cache
def reset_link(request: HttpRequest, user_id: int) -> HttpResponse:
    # Organisers may not do this: anyone can become one, and this link opens the account in every campaign.
    require(user_of(request).is_administrator)
    person = get_object_or_404(User, pk=user_id, is_active=True)
    return render(request, "people/reset_link.html", {"person": person, "path": users.reset_path(person)})


@require_POST
def choose_language(request: HttpRequest) -> HttpResponse:
    if isinstance(request.user, User) and request.POST.get("language") in dict(settings.LANGUAGES):
        users.remember_language(request.user, request.POST["language"])
    return set_language(request)
