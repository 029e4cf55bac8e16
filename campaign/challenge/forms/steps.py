"""The forms for writing, reviewing and judging an utterance. Their templates lay the fields out by hand."""

from django import forms

from campaign.challenge.forms.fields import LineField, RowNumberField
from campaign.challenge.services.drafting import Draft
from campaign.models import DerivedUtterance
from campaign.models.results import VERDICTS
from campaign.models.utterances import REASONS
from scoring.challenge.derivations import LANGUAGES, PHENOMENA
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
    meaning_changes = forms.BooleanField(required=False)
    suggested = LineField()

    def draft(self) -> Draft:
        given = self.cleaned_data
        return Draft(
            given["text"], split_labels(given["labels"]), given["reply"], given["meaning_changes"], given["suggested"]
        )


class SuggestionForm(forms.Form):
    phenomenon = forms.ChoiceField(choices=list(PHENOMENA.items()), required=False)
    language = forms.ChoiceField(choices=list(LANGUAGES.items()))
    seed = forms.IntegerField(min_value=0, max_value=10**6, required=False)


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
    meaning_changes = forms.NullBooleanField(required=False, widget=forms.HiddenInput)

    def decision_on(self, utterance: DerivedUtterance) -> Decision:
        given = self.cleaned_data
        name, revision, seen = utterance.full_id, given["revision"], given["seen"]
        if given["decision"] == "approve":
            return Decision(name, revision, approves=True, seen_review=seen, meaning_changes=given["meaning_changes"])
        reason = Reason(given["reason"]) if given["reason"] else None
        return Decision(name, revision, False, reason, given["comment"], given["suggestion"], seen_review=seen)


class VerdictForm(CardForm):
    verdict = forms.ChoiceField(choices=VERDICTS)
    note = LineField()
    as_meaning = forms.BooleanField(required=False)

    def judgement_on(self, utterance: DerivedUtterance) -> Judgement:
        given = self.cleaned_data
        return Judgement(utterance.full_id, Verdict(given["verdict"]), given["note"], revision=given["revision"])
