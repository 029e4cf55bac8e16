from django.contrib.auth.password_validation import MinimumLengthValidator
from django.utils.translation import gettext as _


class LengthValidator(MinimumLengthValidator):
    def get_error_message(self) -> str:
        """Replace Django's message, which has no Portuguese translation."""
        return _("Choose a password of at least %(count)d characters.") % {"count": self.min_length}
