from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

from campaign.services.audit.authorship import on_behalf_of

Handler = Callable[[HttpRequest], HttpResponseBase]


def middleware(get_response: Handler) -> Handler:
    def respond(request: HttpRequest) -> HttpResponseBase:
        # The user is looked up lazily, since an API view sets it from a token.
        with on_behalf_of(lambda: request.user):
            return get_response(request)

    return respond
