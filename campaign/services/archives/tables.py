"""The format: each file of records, its model and its fields. A table comes after those that it points to.

Every later release must import what this one writes. When a model's field is renamed, its name here stays.
"""

from django.db.models import Q

from campaign import models
from campaign.models import Campaign
from campaign.services.archives import derived_fields
from campaign.services.archives.columns import JOB_STATE, KEY, KIND, UTTERANCE, ZONE
from campaign.services.archives.json_columns import CHANGES, DIFFERENCES, LABELS, NOTES, OPTIONS, VIEWS
from campaign.services.archives.table import Table, fields

FORMAT = "joute-campaign"
VERSION = 1

LEFT_OUT = {
    models.Invitation: "Whoever holds a link can use it.",
    **dict.fromkeys([models.Token, models.Notification, models.Mail], "It belongs to an account of one site."),
    models.RequestCount: "It belongs to one site's rate limits.",
    models.Heartbeat: "It belongs to one site's queue.",
    **dict.fromkeys([models.ItemCounts, models.RankingComparison, models.PairComparison], "Workers compute it again."),
    models.Recheck: "It belongs to one site's sweeper.",
}

_ACT = fields("author", "basis", at="created_at")
_READING = fields(reading=("stored_facts", NOTES), warnings=("stored_warnings", NOTES))
_FILE = fields("file", "file_name")
_MEASURED = {"size": "It is measured on the file."}


def _is_named(campaign: Campaign) -> Q:
    """Everyone to whom a record points."""
    links = [(table, column) for table in TABLES for column in table.columns if column.target is models.User]
    named = [Q(pk__in=table.rows_of(campaign).values(column.field.name)) for table, column in links]
    return Q(*named, _connector=Q.OR)


def _is_archived_job(campaign: Campaign) -> Q:
    evaluations = models.Evaluation.objects.filter(board__track__campaign=campaign)
    uploads = models.Import.objects.filter(_is_applied_upload(campaign))
    return Q(pk__in=evaluations.values("job")) | Q(pk__in=uploads.values("job"))


def _is_applied_upload(campaign: Campaign) -> Q:
    """A preview holds only on the site that made it."""
    return Q(challenge=campaign.pk, is_applied=True)


CAMPAIGN = Table(
    "campaign",
    Campaign,
    "pk",
    fields(
        *("name", "method", "summary", "description", "contact", "registration", "status", "created_at"),
        short_name="slug",
        public="is_public",
    ),
)

COMMON = [
    CAMPAIGN,
    Table(
        "people",
        models.User,
        _is_named,
        fields("name", address="former_email"),
        left_out=dict.fromkeys(
            [
                "email",
                "password",
                "last_login",
                "joined_at",
                "is_administrator",
                "is_active",
                "is_stand_in",
                "is_deleted",
                "language",
                "wants_mail",
            ],
            "An account belongs to its site, and an import makes a stand-in.",
        ),
        complete=derived_fields.make_stand_ins,
        order=["-is_stand_in", "pk"],  # so that people keep their ids from one archive to the next
    ),
    Table("organisers", Campaign.organisers.through, "campaign", fields(person="user")),
    Table("former-organisers", Campaign.former_organisers.through, "campaign", fields(person="user")),
    Table(
        "teams",
        models.Team,
        "campaign",
        fields("name", "code", "laboratory", "status", baseline="is_baseline", registered_at="created_at"),
    ),
    Table("members", models.Membership, "campaign", fields("team", person="user")),
    Table("systems", models.System, "team__campaign", fields("team", "name", "approach")),
    Table(
        "system-versions",
        models.SystemVersion,
        "system__team__campaign",
        fields("system", "label", "notes", "created_at"),
    ),
    Table(
        "jobs",
        models.Job,
        _is_archived_job,
        fields(
            *("team", "queued_at"),
            state=("state", JOB_STATE),
            background="is_background",
            failure=("stored_failure", NOTES),
        ),
        left_out=dict.fromkeys(
            ["turn", "not_before", "attempts", "lease", "lease_ends_at", "worker", "gives_way"],
            "It belongs to one site's queue.",
        ),
        complete=derived_fields.take_turns,
    ),
    Table(
        "log",
        models.AuditEntry,
        "campaign",
        fields(
            "author",
            "author_name",
            "subject",
            "name",
            "action",
            at="created_at",
            differences=("stored_differences", DIFFERENCES),
        ),
        left_out={"person": "It serves to delete an account, which belongs to its site."},
    ),
]

SHARED_TASK = [
    Table("annotators", models.Annotator, "campaign", fields("initials", person="user")),
    Table(
        "phases",
        models.Phase,
        "campaign",
        fields(
            *("name", "opens_at", "deadline", "quota", "daily_quota", "official_runs", "released_at", "alias_key"),
            *("scores_shown", "errors_shown", "ranking_shown", "names_shown"),
            time_zone=("time_zone", ZONE),
            ranking_private="is_ranking_private",
        ),
    ),
    Table("extensions", models.Extension, "phase__campaign", fields("phase", "team", "deadline")),
    Table(
        "tracks",
        models.Track,
        "campaign",
        fields(
            *("name", "description", "only_phase", "live_board"),
            short_name="slug",
            kind=("kind_name", KIND),
            options=("options", OPTIONS),
            reference_audience="audience",
            annotation_open="is_annotation_open",
        ),
        late=["live_board"],
    ),
    Table("track-files", models.TrackFile, "track__campaign", fields("track", "description") | _FILE, _MEASURED),
    Table("references", models.ReferenceFile, "track__campaign", fields("track", "role") | _FILE, _MEASURED),
    Table(
        "boards",
        models.Board,
        "track__campaign",
        fields(
            *("track", "number", "scorer_version", "signature", "created_at", "live_since"),
            options=("options", OPTIONS),
            views=("stored_views", VIEWS),
        )
        | _READING,
    ),
    Table(
        "board-references",
        models.Board.files.through,
        "board__track__campaign",
        fields("board", reference="referencefile"),
    ),
    Table(
        "runs",
        models.Submission,
        "track__campaign",
        fields(
            *("track", "phase", "team", "number", "uploaded_by", "received_at", "comment", "prompt", "exclusion"),
            system_version="version",
            chosen="is_chosen",
            options=("options", OPTIONS),
        )
        | _FILE
        | _READING,
        _MEASURED | {"digest": "It is the file's checksum."},
    ),
    Table("evaluations", models.Evaluation, "board__track__campaign", fields("board", "job", run="submission")),
    Table(
        "scores", models.Score, "evaluation__board__track__campaign", fields("evaluation", "view", "metric", "value")
    ),
]

CHALLENGE = [
    Table(
        "challenge",
        models.Challenge,
        "campaign",
        fields(
            *("initial_target", "derived_target", "within_laboratories", "conclusions"),
            *("initials_due", "writing_deadline", "validation_deadline", "results_due"),
            *("teams_see_results_at", "public_sees_results_at"),
            time_zone=("time_zone", ZONE),
        ),
    ),
    Table("entries", models.Entry, "challenge", fields("system", "code", "domain", "encoding", "constraints")),
    Table("exemptions", models.Entry.spared_by.through, "entry__challenge", fields("entry", "team")),
    Table(
        "initials",
        models.InitialUtterance,
        "entry__challenge",
        fields("entry", "number", "text", published="is_published", latest_revision="revision"),
    ),
    Table(
        "initial-revisions",
        models.InitialRevision,
        "initial__entry__challenge",
        fields("initial", "number", "text") | _ACT,
    ),
    Table("test-sets", models.TestSet, "entry__challenge", fields("entry", "team", latest_version="version")),
    Table(
        "test-set-versions",
        models.TestSetVersion,
        "test_set__entry__challenge",
        fields("test_set", "number", "dated") | _ACT,
    ),
    Table(
        "utterances",
        models.DerivedUtterance,
        "entry__challenge",
        fields(
            *("entry", "test_set", "initial", "initial_number", "number", "state", "draft_text", "draft_reply"),
            draft_labels=("draft_labels", LABELS),
            current_revision="current",
            standing_review="review",
            initial_revision_seen="initial_revision",
        ),
        left_out={
            **dict.fromkeys(["folded_text", "label_keys"], "It follows from the current revision."),
            "edits": "It only tells open pages that they are out of date.",
        },
        late=["state", "current", "review"],
        complete=derived_fields.index_utterances,
    ),
    Table(
        "revisions",
        models.Revision,
        "utterance__entry__challenge",
        fields(
            *("utterance", "number", "reply"),
            test_set_version="version",
            text=("text", UTTERANCE),
            labels=("labels", LABELS),
        )
        | _ACT,
    ),
    Table(
        "withdrawals",
        models.Withdrawal,
        "revision__utterance__entry__challenge",
        fields("revision", "after_version") | _ACT,
    ),
    Table(
        "reviews",
        models.Review,
        "revision__utterance__entry__challenge",
        fields("revision", "decision", "reason", "comment", "suggestion") | _ACT,
    ),
    Table(
        "results",
        models.Result,
        "utterance__entry__challenge",
        fields(
            *("utterance", "revision", "verdict", "note", "output", "carried_from"),
            system_version="version",
            standing="is_standing",
        )
        | _ACT,
    ),
    Table("classes", models.LabelClass, "challenge", fields("name", label_key=("label_key", KEY))),
    Table(
        "syntheses",
        models.SynthesisSection,
        "entry__challenge",
        fields("entry", "class_name", "draft", "published", "published_at", class_key=("class_key", KEY)),
    ),
    Table(
        "uploads",
        models.Import,
        _is_applied_upload,
        fields(
            *("purpose", "entry", "team", "new_version", "encoding", "author", "confirmed_at", "job", "has_effect"),
            system_version="version",
            at="created_at",
            changes=("stored_changes", CHANGES),
        )
        | _READING,
        left_out=dict.fromkeys(["is_applied", "digest", "was_overtaken"], "Only applied uploads are archived."),
        complete=derived_fields.mark_applied,
    ),
    Table(
        "upload-files",
        models.ImportFile,
        lambda campaign: Q(upload__in=models.Import.objects.filter(_is_applied_upload(campaign))),
        fields("upload") | _FILE,
        _MEASURED,
    ),
]

TABLES = [*COMMON, *SHARED_TASK, *CHALLENGE]
TABLE_OF = {table.model: table for table in TABLES}


def tables_for(campaign: Campaign) -> list[Table]:
    return [*COMMON, *(CHALLENGE if campaign.is_challenge else SHARED_TASK)]
