from django.contrib.auth.password_validation import MinimumLengthValidator
from django.utils.translation import gettext as _


class LengthValidator(MinimumLengthValidator):
    def get_error_message(self) -> str:
        """Django's own has no Portuguese."""
        return _("Choose a password of at least %(count)d characters.") % {"count": self.min_length}
