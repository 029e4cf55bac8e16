"""The few moves that most views share."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any, TypeVar

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext

from campaign.models.files import StoredFile
from campaign.permissions import Role
from scoring.notes import UnusableInputError
from scoring.reports.tables import plain_line

Form = TypeVar("Form", bound=BaseForm)

_NOT_IN_FILE_NAMES = re.compile(r'^\.|[\\/:*?"<>|]')


def page(request: HttpRequest, role: Role, template: str, **context: Any) -> HttpResponse:
    return render(request, template, {"role": role, "campaign": role.campaign, **context})


def is_from_script(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def bind(request: HttpRequest, form_class: type[Form], **arguments: Any) -> Form:
    if "instance" in arguments:
        # A model form writes on its instance even when invalid, and the rest of the page shows the original.
        arguments["instance"] = copy(arguments["instance"])
    if request.method == "POST":
        return form_class(request.POST, request.FILES, **arguments)
    return form_class(**arguments)


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Show a service's refusal, or a file's problems, on the form that still holds what was typed."""
    try:
        yield
    except ValidationError as error:
        form.add_error(None, error)
    except UnusableInputError as error:
        form.problems = error.problems  # type: ignore[attr-defined]


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    except UnusableInputError as error:
        messages.error(request, " ".join(problem.message(gettext) for problem in error.problems))


@contextmanager
def outcome_as_message(request: HttpRequest, success: str) -> Iterator[None]:
    with refusal_as_message(request):
        yield
        messages.success(request, success)


def download(stored: StoredFile) -> FileResponse:
    """Always an attachment of no known type, so that an uploaded page cannot run on this site."""
    name, content_type = _file_name(stored.file_name), "application/octet-stream"
    return FileResponse(stored.open(), as_attachment=True, filename=name, content_type=content_type)


def made_download(content: bytes, name: str, content_type: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(as_attachment=True, filename=_file_name(name))}
    return HttpResponse(content, content_type=content_type, headers=headers)


def text_download(text: str, name: str, content_type: str) -> HttpResponse:
    return made_download(text.encode(), name, f"{content_type}; charset=utf-8")


def csv_download(text: str, name: str) -> HttpResponse:
    return text_download(f"\ufeff{text}", name, "text/csv")  # the mark tells spreadsheets that it is UTF-8


def json_download(data: object, name: str) -> HttpResponse:
    return text_download(json.dumps(data, ensure_ascii=False, indent=2) + "\n", name, "application/json")


def _file_name(name: str) -> str:
    """It leads to no other folder, and no unseen character disguises its extension."""
    return _NOT_IN_FILE_NAMES.sub("_", plain_line(name))
