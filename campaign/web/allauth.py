from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from allauth.core.exceptions import ImmediateHttpResponse
from django.contrib import messages
from django.contrib.sites.shortcuts import get_current_site
from django.db import IntegrityError
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from campaign.models import User
from campaign.services.accounts import users
from campaign.services.notifications import outbox

_SUPPRESSED_MESSAGES = {"account/messages/logged_in.txt", "account/messages/logged_out.txt"}


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def save_user(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().save_user(request, *args, **kwargs)
        except IntegrityError as error:  # the form was sent twice, and the first made the account
            messages.info(request, _("This account exists now. Log in to use it."))
            raise ImmediateHttpResponse(redirect("account_login")) from error

    def login(self, request: HttpRequest, user: User) -> None:
        super().login(request, user)
        users.remember_language(user, get_language() or "")

    def confirm_email(self, request: HttpRequest, email_address: EmailAddress) -> bool:
        if User.objects.filter(email=email_address.email).exclude(pk=email_address.user_id).exists():
            messages.error(request, _("Another account has this address. Log in with it, or reset its password."))
            return False
        return bool(super().confirm_email(request, email_address))

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        usual = {"request": self.request, "email": email, "current_site": get_current_site(self.request)}
        message = self.render_mail(template_prefix, email, usual | context)
        outbox.post(email, message.subject, message.body)

    def add_message(
        self, request: HttpRequest, level: int, message_template: str | None = None, *args: Any, **kwargs: Any
    ) -> None:
        if message_template not in _SUPPRESSED_MESSAGES:
            super().add_message(request, level, message_template, *args, **kwargs)
