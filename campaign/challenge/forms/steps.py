"""The forms for writing, reviewing and judging an utterance. Their templates lay the fields out by hand."""

from django import forms

from campaign.challenge.forms.fields import LineField, RowNumberField
from campaign.challenge.services.drafting import Draft
from campaign.models import DerivedUtterance
from campaign.models.results import VERDICTS
from campaign.models.utterances import REASONS
from scoring.challenge.items import Verdict
from scoring.challenge.labels import split_labels
from scoring.challenge.records import Decision, Judgement, Reason


class LineForm(forms.Form):
    utterance = RowNumberField(required=False)
    edits = RowNumberField(required=False)
    seen = RowNumberField(required=False)
    idempotency_key = forms.CharField(required=False, max_length=40)
    text = LineField()
    labels = LineField()
    reply = LineField()

    def draft(self) -> Draft:
        given = self.cleaned_data
        return Draft(given["text"], split_labels(given["labels"]), given["reply"])


class SeenForm(forms.Form):
    """A form whose `seen` is the id of the review or result that was current when the page was rendered, or 0."""

    seen = RowNumberField()


class CardForm(SeenForm):
    utterance = RowNumberField()
    revision = RowNumberField()


class DecisionForm(CardForm):
    decision = forms.ChoiceField(choices=[(word, word) for word in ("approve", "reject")])
    reason = forms.ChoiceField(choices=REASONS, required=False)
    comment = LineField()
    suggestion = LineField()

    def decision_on(self, utterance: DerivedUtterance) -> Decision:
        given = self.cleaned_data
        name, revision, seen = utterance.full_id, given["revision"], given["seen"]
        if given["decision"] == "approve":
            return Decision(name, revision, approves=True, seen_review=seen)
        reason = Reason(given["reason"]) if given["reason"] else None
        return Decision(name, revision, False, reason, given["comment"], given["suggestion"], seen_review=seen)


class VerdictForm(CardForm):
    verdict = forms.ChoiceField(choices=VERDICTS)
    note = LineField()

    def judgement_on(self, utterance: DerivedUtterance) -> Judgement:
        given = self.cleaned_data
        return Judgement(utterance.full_id, Verdict(given["verdict"]), given["note"], revision=given["revision"])
