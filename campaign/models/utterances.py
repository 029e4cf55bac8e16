from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from campaign.models.authored import Authored
from campaign.models.challenges import Entry
from campaign.models.initials import InitialUtterance
from campaign.models.teams import Team
from scoring.challenge.items import UtteranceId
from scoring.challenge.meanings import Meaning
from scoring.challenge.records import Reason

REASONS = {
    Reason.DOMAIN.value: _("Out of domain"),
    Reason.UNNATURAL.value: _("Not something a person would say"),
    Reason.ENCODING.value: _("Encoding"),
    Reason.DUPLICATE.value: _("Duplicate"),
    Reason.OTHER.value: _("Other"),
}


class State(models.TextChoices):
    DRAFT = "draft", _("Draft")
    PENDING = "pending", _("Pending")
    APPROVED = "approved", _("Approved")
    REJECTED = "rejected", pgettext_lazy("a state", "Rejected")
    WITHDRAWN = "withdrawn", _("Withdrawn")


IN_PLAY = (State.PENDING, State.APPROVED, State.REJECTED)


class TestSetQuerySet(models.QuerySet["TestSet"]):
    def turned_away(self) -> "TestSetQuerySet":
        return self.exclude(team__status=Team.Status.ADMITTED)


class TestSet(models.Model):
    """A test set holds the utterances that one team writes for one system."""

    entry = models.ForeignKey(Entry, models.PROTECT, related_name="test_sets")
    team = models.ForeignKey(Team, models.PROTECT, related_name="test_sets")
    # This is the number of its latest version, or 0 before the first is sent.
    version = models.PositiveIntegerField(default=0)

    objects = TestSetQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entry", "team"], name="test_set_unique")]

    def __str__(self) -> str:
        return f"{self.entry.code}_{self.team.code}"


class TestSetVersion(Authored):
    test_set = models.ForeignKey(TestSet, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    # This is the DATE field of its file, which may be missing in a past campaign.
    dated = models.DateField(null=True, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["test_set", "number"], name="test_set_version_unique")]

    def __str__(self) -> str:
        return f"{self.test_set} {self.number}"


class DerivedUtteranceQuerySet(models.QuerySet["DerivedUtterance"]):
    def counted(self) -> "DerivedUtteranceQuerySet":
        """Leave out what a turned-away team wrote. It is kept, and counts again if the team is admitted."""
        return self.exclude(test_set__in=TestSet.objects.turned_away())


class DerivedUtterance(models.Model):
    """The current state of a derived utterance. Its history is in its revisions, and in their reviews and results."""

    test_set = models.ForeignKey(TestSet, models.PROTECT, related_name="utterances")
    initial = models.ForeignKey(InitialUtterance, models.PROTECT, related_name="derived")
    number = models.PositiveIntegerField()
    state = models.CharField(max_length=12, choices=State, default=State.DRAFT)
    current = models.OneToOneField("Revision", models.PROTECT, null=True, blank=True, related_name="+")
    review = models.OneToOneField("Review", models.PROTECT, null=True, blank=True, related_name="stands_for")
    # This is the revision of the initial utterance that the author last saw.
    initial_revision = models.PositiveIntegerField(default=0)

    # This is the challenger's claim, until the designers settle it. If true, it inherits no meaning.
    meaning_changes = models.BooleanField(default=False)
    # These meanings are acceptable for this utterance alone.
    meanings = models.JSONField(default=list, blank=True)
    # A rule suggested this text. The utterance counts as suggested for as long as nobody edits it.
    suggested_text = models.TextField(blank=True)

    # The draft is unsent, and private to the team. `edits` is a counter that detects two members writing at once.
    draft_text = models.TextField(blank=True)
    draft_labels = models.JSONField(default=list, blank=True)
    draft_reply = models.TextField(blank=True)
    draft_meaning_changes = models.BooleanField(default=False)
    edits = models.PositiveIntegerField(default=0)
    # The page gives each new line a random key, so that a save that is sent twice adds one utterance.
    idempotency_key = models.CharField(max_length=40, blank=True)

    # These are copied from other rows, so that the review queue is read from one index and can be searched.
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="utterances", db_index=False)
    initial_number = models.PositiveIntegerField()
    folded_text = models.TextField(blank=True)
    label_keys = models.TextField(blank=True)

    objects = DerivedUtteranceQuerySet.as_manager()

    ORDER = ("initial_number", "test_set_id", "number")

    class Meta:
        indexes = [models.Index(fields=["entry", "state", "initial_number", "test_set", "number"], name="review_queue")]
        constraints = [
            models.UniqueConstraint(fields=["test_set", "initial_number", "number"], name="derived_number_unique"),
            models.CheckConstraint(
                condition=Q(state="draft", current=None) | (~Q(state="draft") & Q(current__isnull=False)),
                name="sent_utterance_has_a_revision",
            ),
            models.CheckConstraint(
                condition=~Q(state__in=["approved", "rejected"]) | Q(review__isnull=False),
                name="decided_utterance_has_a_review",
            ),
        ]

    def __str__(self) -> str:
        return str(self.full_id)

    @property
    def full_id(self) -> UtteranceId:
        return UtteranceId(self.test_set.team.code, self.initial_number, self.number)

    @property
    def tag(self) -> str:
        return f"{self.initial_number}.{self.number}"

    @property
    def sent(self) -> "Revision":
        """Return the current revision. The caller must know that the utterance is not a draft."""
        assert self.current is not None
        return self.current

    @property
    def own_text(self) -> str:
        """Return the text that its authors see: their unsent draft, if there is one."""
        return self.draft_text or self.sent.text

    @property
    def own_labels(self) -> list[str]:
        return list(self.draft_labels if self.draft_text else self.sent.labels)

    @property
    def own_meaning_changes(self) -> bool:
        return self.draft_meaning_changes if self.draft_text else self.sent.meaning_changes

    @property
    def is_suggested(self) -> bool:
        return self.suggested_text == (self.current.text if self.current else self.draft_text)

    @property
    def acceptable_meanings(self) -> list[Meaning]:
        return [*(() if self.meaning_changes else self.initial.meanings), *self.meanings]


class Revision(Authored):
    utterance = models.ForeignKey(DerivedUtterance, models.PROTECT, related_name="revisions")
    version = models.ForeignKey(TestSetVersion, models.PROTECT, related_name="revisions")
    number = models.PositiveIntegerField()
    text = models.TextField()
    labels = models.JSONField(default=list, blank=True)
    reply = models.TextField(blank=True)
    meaning_changes = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["utterance", "number"], name="revision_number_unique")]

    def __str__(self) -> str:
        return self.text


class Withdrawal(Authored):
    revision = models.OneToOneField(Revision, models.PROTECT, related_name="withdrawal")
    # This is the last version of the test set that still holds the utterance.
    after_version = models.PositiveIntegerField()

    def __str__(self) -> str:
        return str(self.revision)


class Review(Authored):
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="reviews")
    # The decision is "pending" if this review undoes a first decision.
    decision = models.CharField(max_length=12, choices=State)
    reason = models.CharField(max_length=12, choices=REASONS, blank=True)
    comment = models.TextField(blank=True)
    suggestion = models.TextField(blank=True)
    meaning_changes = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["created_at"], name="reviews_of_one_click")]
        constraints = [
            models.CheckConstraint(condition=~Q(decision="rejected", reason=""), name="rejection_has_a_reason")
        ]

    def __str__(self) -> str:
        return f"{self.revision}: {self.decision}"

    @property
    def details(self) -> tuple[str, str, str]:
        return self.reason, self.comment, self.suggestion
