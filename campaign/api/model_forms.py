"""Helpers that validate a request's body with the same model forms as the pages."""

from typing import Any, TypeVar

from django.db.models import Model
from django.forms import ModelForm

from campaign.api.errors import invalid, require_valid
from campaign.api.schemas import Input
from campaign.forms.one_line import refuse_line_breaks
from campaign.services import db

Row = TypeVar("Row", bound=Model)


def validated_form(form_class: type[ModelForm[Row]], row: Row, body: Input) -> ModelForm[Row]:
    """Return a valid form, or raise a 422 error. A field that the body leaves out keeps the row's value."""
    blank, given = form_class(instance=row), body.model_dump(exclude_none=True)
    for name, field in blank.fields.items():
        if field.disabled and given.get(name, blank.initial[name]) != blank.initial[name]:
            raise invalid(name, str(field.help_text))
    data: dict[str, Any] = {**blank.initial, **given}
    form = form_class(data, instance=row)
    refuse_line_breaks(form)
    require_valid(form)
    return form


def edit(form_class: type[ModelForm[Row]], row: Row, body: Input) -> None:
    db.save(row, validated_form(form_class, row, body).fields)
