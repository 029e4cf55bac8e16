from typing import Self

from django.http import HttpRequest
from ninja import Path, Router
from pydantic import Field

from campaign.api.schemas import Input, Line, Output
from campaign.challenge.api.access import ENTRY, EntryPath, actor_of
from campaign.challenge.api.changes import MAX_BATCH_SIZE, Seal
from campaign.challenge.forms.texts import LONGEST_PASSAGE
from campaign.challenge.permissions import is_designer, may_design, may_read_synthesis, may_see_dashboard
from campaign.challenge.queries.draft_hashes import hash_of_drafts
from campaign.challenge.services import synthesis
from campaign.models import Entry
from campaign.permissions import Role
from scoring.challenge.labels import label_key
from scoring.challenge.wording import LONGEST_LABEL

router = Router(tags=["Challenge: synthesis"])


class Section(Output):
    label: str
    """The class that the section is about. It is empty for the overall section."""
    text: str
    """The text is in Markdown."""


class Synthesis(Output):
    published: list[Section]
    draft: list[Section] | None
    """Only the system's designers get `draft` and `seal`, which is a hash of the draft."""
    seal: str | None

    @classmethod
    def of(cls, entry: Entry, role: Role) -> Self:
        sections = list(entry.sections.all())
        labelled = [(each.class_name if each.class_key else "", each) for each in sections]
        published = [Section(label=label, text=each.published) for label, each in labelled if each.published]
        if not is_designer(role, entry):
            return cls(published=published, draft=None, seal=None)
        draft = [Section(label=label, text=each.draft) for label, each in labelled if each.draft]
        return cls(published=published, draft=draft, seal=hash_of_drafts(sections))


class SectionEdit(Input):
    label: Line = Field(default="", max_length=LONGEST_LABEL)
    text: str = Field(max_length=LONGEST_PASSAGE)
    seen_text: str = ""
    """The draft that you are replacing."""


class SynthesisEdit(Input):
    sections: list[SectionEdit] = Field(max_length=MAX_BATCH_SIZE)


@router.get(ENTRY + "/synthesis", response=Synthesis)
def get_synthesis(request: HttpRequest, path: Path[EntryPath]) -> Synthesis:
    role, entry = path.fetch(request, may_read_synthesis, among=may_see_dashboard)
    return Synthesis.of(entry, role)


@router.patch(ENTRY + "/synthesis", response=Synthesis)
def write_synthesis(request: HttpRequest, path: Path[EntryPath], body: SynthesisEdit) -> Synthesis:
    """Save the drafts of the given sections. If a teammate has changed one meanwhile, none is saved."""
    role, entry = path.fetch(request, may_design)
    edits = [synthesis.Edit(label_key(each.label), each.label, each.seen_text, each.text) for each in body.sections]
    synthesis.write(entry, edits, actor_of(request))
    return Synthesis.of(entry, role)


@router.post(ENTRY + "/synthesis/publish", response=Synthesis)
def publish_synthesis(request: HttpRequest, path: Path[EntryPath], body: Seal) -> Synthesis:
    role, entry = path.fetch(request, may_design)
    synthesis.publish(entry, body.seal, actor_of(request))
    return Synthesis.of(entry, role)


@router.post(ENTRY + "/synthesis/withdraw", response=Synthesis)
def withdraw_synthesis(request: HttpRequest, path: Path[EntryPath]) -> Synthesis:
    """Turn the published synthesis back into a private draft."""
    role, entry = path.fetch(request, may_design)
    synthesis.unpublish(entry, actor_of(request))
    return Synthesis.of(entry, role)
