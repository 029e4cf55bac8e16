"""An SMTP client that waits long for the answer to a whole message, as RFC 5321 asks in section 4.5.3.2.6.

A server may scan a message before it answers. A client that hangs up meanwhile sends it again, and both copies arrive.
"""

import smtplib

from django.conf import settings
from django.core.mail.backends.smtp import EmailBackend

_START_MAIL_INPUT = 354


class UnconfirmedDeliveryError(smtplib.SMTPException):
    """The server never answered the message itself, so it may have delivered it."""


class _PatientSMTP(smtplib.SMTP):
    _last_code = 0

    def getreply(self) -> tuple[int, bytes]:
        follows_message, self._last_code = self._last_code == _START_MAIL_INPUT, 0
        if self.sock:
            self.sock.settimeout(settings.EMAIL_DATA_TIMEOUT if follows_message else self.timeout)
        try:
            self._last_code, text = super().getreply()
        except smtplib.SMTPServerDisconnected as error:
            if follows_message:
                raise UnconfirmedDeliveryError(str(error)) from error
            raise
        return self._last_code, text


class _PatientSMTPOverTLS(_PatientSMTP, smtplib.SMTP_SSL):
    pass


class PatientBackend(EmailBackend):
    @property
    def connection_class(self) -> type[smtplib.SMTP]:
        return _PatientSMTPOverTLS if self.use_ssl else _PatientSMTP
