from typing import Self

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Path, Router

from campaign import models
from campaign.api.access import TEAM, TeamPath
from campaign.api.model_forms import edit, validated_form
from campaign.api.schemas import Input, Number, Output
from campaign.forms.teams import NewSystemForm, SystemForm, VersionForm
from campaign.permissions import may_change_team
from campaign.services import db
from campaign.services.campaigns import teams

router = Router(tags=["Systems"])

_SYSTEM = TEAM + "/systems/{int:system_id}"


class SystemPath(TeamPath):
    system_id: Number

    def fetch_system(self, request: HttpRequest) -> models.System:
        _role, team = self.fetch(request, may_change_team)
        return get_object_or_404(team.systems, pk=self.system_id)


class Version(Output):
    id: int
    label: str
    notes: str


class SystemSummary(Output):
    id: int
    name: str
    approach: str


class System(SystemSummary):
    versions: list[Version]
    """The oldest version comes first."""

    @classmethod
    def of(cls, system: models.System) -> Self:
        return cls.from_row(system, versions=list(system.versions.all()))


class NewSystem(Input):
    name: str
    approach: str = ""
    first_version: str = "1"


class SystemEdit(Input):
    name: str | None = None
    approach: str | None = None


class NewVersion(Input):
    label: str
    notes: str = ""


class VersionEdit(Input):
    label: str | None = None
    notes: str | None = None


@router.post(TEAM + "/systems", response={201: System})
def declare_system(request: HttpRequest, path: Path[TeamPath], body: NewSystem) -> System:
    _role, team = path.fetch(request, may_change_team)
    form = validated_form(NewSystemForm, models.System(team=team), body)
    teams.declare_system(form.instance, form.cleaned_data["first_version"])
    return System.of(form.instance)


@router.patch(_SYSTEM, response=System)
def edit_system(request: HttpRequest, path: Path[SystemPath], body: SystemEdit) -> System:
    system = path.fetch_system(request)
    edit(SystemForm, system, body)
    return System.of(system)


@router.delete(_SYSTEM, response={204: None})
def delete_system(request: HttpRequest, path: Path[SystemPath]) -> None:
    """Delete a system. This is possible only while it has no run and no published utterance."""
    teams.delete_system(path.fetch_system(request))


@router.post(_SYSTEM + "/versions", response={201: Version})
def add_version(request: HttpRequest, path: Path[SystemPath], body: NewVersion) -> models.SystemVersion:
    version = validated_form(VersionForm, models.SystemVersion(system=path.fetch_system(request)), body).instance
    db.save(version)
    return version


@router.patch(_SYSTEM + "/versions/{int:version_id}", response=Version)
def edit_version(
    request: HttpRequest, path: Path[SystemPath], version_id: Number, body: VersionEdit
) -> models.SystemVersion:
    version = get_object_or_404(path.fetch_system(request).versions, pk=version_id)
    edit(VersionForm, version, body)
    return version


@router.delete(_SYSTEM + "/versions/{int:version_id}", response={204: None})
def delete_version(request: HttpRequest, path: Path[SystemPath], version_id: Number) -> None:
    """Delete a version. This is possible only while it has no run and no result, and the system has another."""
    teams.delete_version(get_object_or_404(path.fetch_system(request).versions, pk=version_id))
