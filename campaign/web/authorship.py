from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

from campaign.services.audit.authorship import on_behalf_of

Handler = Callable[[HttpRequest], HttpResponseBase]


def middleware(get_response: Handler) -> Handler:
    def respond(request: HttpRequest) -> HttpResponseBase:
        # Asked late, since a view may learn who it is from a token.
        with on_behalf_of(lambda: request.user):
            return get_response(request)

    return respond
