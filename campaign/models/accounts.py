from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

# This replaces a deleted account's name. It is stored in English, and translated when it is shown.
DELETED = gettext_noop("Deleted account")


def translated_name(name: str) -> str:
    return str(_(DELETED)) if name == DELETED else name


class UserManager(BaseUserManager["User"]):
    def create_user(self, email: str, name: str, password: str | None, is_administrator: bool = False) -> "User":
        user = self.model(email=email.lower(), name=name, is_administrator=is_administrator)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, email: str, name: str, password: str) -> "User":
        return self.create_user(email, name, password, is_administrator=True)


class User(AbstractBaseUser):
    email = models.EmailField(_("email address"), unique=True)
    name = models.CharField(_("name"), max_length=150)
    is_administrator = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    # An empty value means the site's default language.
    language = models.CharField(max_length=8, blank=True)
    wants_mail = models.BooleanField(_("Send me notifications by mail"), default=True)
    joined_at = models.DateTimeField(auto_now_add=True)
    # A stand-in is an inactive account that only holds a name in an imported campaign. Its address is fake.
    is_stand_in = models.BooleanField(default=False)
    # This address came from the archive. It helps to invite the person back, but is not verified.
    former_email = models.EmailField(blank=True)
    # A deleted account keeps its row, inactive and without personal data, so that foreign keys stay valid.
    is_deleted = models.BooleanField(default=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"
    REQUIRED_FIELDS = ["name"]

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        name = translated_name(self.name)
        return _("%(name)s (imported)") % {"name": name} if self.is_stand_in else name

    @property
    def shown_email(self) -> str:
        return self.former_email if self.is_stand_in or self.is_deleted else self.email
