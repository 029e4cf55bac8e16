import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import campaign.models.files


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0002_cache_table"),
    ]

    operations = [
        migrations.CreateModel(
            name="Challenge",
            fields=[
                (
                    "campaign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="challenge",
                        serialize=False,
                        to="campaign.campaign",
                    ),
                ),
                (
                    "initial_target",
                    models.PositiveSmallIntegerField(
                        default=20,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="initial utterances per system",
                    ),
                ),
                (
                    "derived_target",
                    models.PositiveSmallIntegerField(
                        default=15,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="derived utterances per initial one and challenger",
                    ),
                ),
                (
                    "within_laboratories",
                    models.BooleanField(default=True, verbose_name="teams of one laboratory challenge each other"),
                ),
                ("time_zone", models.CharField(default="Etc/GMT+12", max_length=64)),
                ("initials_due", models.DateTimeField(blank=True, null=True, verbose_name="initial utterances")),
                ("writing_deadline", models.DateTimeField(blank=True, null=True, verbose_name="writing")),
                ("validation_deadline", models.DateTimeField(blank=True, null=True, verbose_name="validation")),
                ("results_due", models.DateTimeField(blank=True, null=True, verbose_name="results")),
                ("teams_see_results_at", models.DateTimeField(blank=True, null=True)),
                ("public_sees_results_at", models.DateTimeField(blank=True, null=True)),
                ("conclusions", models.TextField(blank=True, max_length=100000, verbose_name="conclusions")),
            ],
        ),
        migrations.AddField(
            model_name="campaign",
            name="method",
            field=models.CharField(
                choices=[
                    ("shared-task", "Shared task: teams upload runs, which are scored and ranked"),
                    ("challenge", "Challenge evaluation: teams write utterances to break each other’s systems"),
                ],
                default="shared-task",
                max_length=20,
                verbose_name="method",
            ),
        ),
        migrations.AlterField(
            model_name="job",
            name="team",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="jobs",
                to="campaign.team",
            ),
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "system",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="entry",
                        serialize=False,
                        to="campaign.system",
                    ),
                ),
                (
                    "code",
                    models.CharField(
                        max_length=40,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[A-Z0-9]+([-_][A-Z0-9]+)*\\Z", "Use unaccented letters, digits and hyphens only."
                            )
                        ],
                        verbose_name="short code",
                    ),
                ),
                ("domain", models.TextField(blank=True, max_length=10000, verbose_name="domain")),
                (
                    "encoding",
                    models.CharField(
                        choices=[
                            ("utf-8", "Any character (UTF-8)"),
                            ("windows-1252", "Windows-1252"),
                            ("iso-8859-1", "Latin-1"),
                            ("iso-8859-15", "Latin-9"),
                            ("ascii", "No accents (ASCII)"),
                        ],
                        default="utf-8",
                        max_length=20,
                        verbose_name="characters that it takes",
                    ),
                ),
                ("constraints", models.TextField(blank=True, max_length=2000, verbose_name="other constraints")),
                (
                    "challenge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="entries", to="campaign.challenge"
                    ),
                ),
                ("spared_by", models.ManyToManyField(blank=True, related_name="spared_entries", to="campaign.team")),
            ],
            options={
                "ordering": ["code"],
            },
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("stored_facts", models.JSONField(blank=True, default=list)),
                ("stored_warnings", models.JSONField(blank=True, default=list)),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("initials", "Initial utterances"),
                            ("derived", "Derived utterances"),
                            ("reviews", "Review sheet"),
                            ("results", "Results"),
                            ("past", "Past campaign"),
                        ],
                        max_length=12,
                    ),
                ),
                ("new_version", models.CharField(blank=True, max_length=40)),
                ("encoding", models.CharField(max_length=20)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("stored_changes", models.JSONField(blank=True, default=list)),
                ("digest", models.CharField(blank=True, max_length=64)),
                ("has_effect", models.BooleanField(default=False)),
                ("confirmed_at", models.DateTimeField(blank=True, null=True)),
                ("was_overtaken", models.BooleanField(default=False)),
                ("is_applied", models.BooleanField(default=False)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "challenge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="imports", to="campaign.challenge"
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imports",
                        to="campaign.entry",
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="imported", to="campaign.job"
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imports",
                        to="campaign.team",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.systemversion",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="ImportFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.FileField(upload_to=campaign.models.files.random_path, verbose_name="file")),
                ("file_name", models.CharField(max_length=255)),
                ("size", models.PositiveBigIntegerField()),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="files", to="campaign.import"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="InitialUtterance",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("text", models.TextField(blank=True)),
                ("is_published", models.BooleanField(default=False)),
                ("revision", models.PositiveIntegerField(default=0)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="initials", to="campaign.entry"
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="InitialRevision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField()),
                (
                    "basis",
                    models.CharField(
                        choices=[
                            ("page", "in the page"),
                            ("file", "from a file"),
                            ("import", "by import"),
                            ("settled", "settled by an organiser"),
                            ("suggestion", "the suggested wording was adopted"),
                            ("labels", "only the labels changed"),
                            ("carried", "carried over"),
                            ("undo", "by undoing"),
                        ],
                        max_length=12,
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("text", models.TextField()),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "initial",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="revisions",
                        to="campaign.initialutterance",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="LabelClass",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("label_key", models.TextField()),
                ("name", models.CharField(max_length=100)),
                (
                    "challenge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="label_classes",
                        to="campaign.challenge",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField()),
                (
                    "basis",
                    models.CharField(
                        choices=[
                            ("page", "in the page"),
                            ("file", "from a file"),
                            ("import", "by import"),
                            ("settled", "settled by an organiser"),
                            ("suggestion", "the suggested wording was adopted"),
                            ("labels", "only the labels changed"),
                            ("carried", "carried over"),
                            ("undo", "by undoing"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "decision",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("pending", "Pending"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("domain", "Out of domain"),
                            ("unnatural", "Not something a person would say"),
                            ("encoding", "Encoding"),
                            ("duplicate", "Duplicate"),
                            ("other", "Other"),
                        ],
                        max_length=12,
                    ),
                ),
                ("comment", models.TextField(blank=True)),
                ("suggestion", models.TextField(blank=True)),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DerivedUtterance",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("pending", "Pending"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="draft",
                        max_length=12,
                    ),
                ),
                ("initial_revision", models.PositiveIntegerField(default=0)),
                ("draft_text", models.TextField(blank=True)),
                ("draft_labels", models.JSONField(blank=True, default=list)),
                ("draft_reply", models.TextField(blank=True)),
                ("edits", models.PositiveIntegerField(default=0)),
                ("initial_number", models.PositiveIntegerField()),
                ("folded_text", models.TextField(blank=True)),
                ("label_keys", models.TextField(blank=True)),
                (
                    "entry",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="utterances",
                        to="campaign.entry",
                    ),
                ),
                (
                    "initial",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="derived",
                        to="campaign.initialutterance",
                    ),
                ),
                (
                    "review",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="stands_for",
                        to="campaign.review",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField()),
                (
                    "basis",
                    models.CharField(
                        choices=[
                            ("page", "in the page"),
                            ("file", "from a file"),
                            ("import", "by import"),
                            ("settled", "settled by an organiser"),
                            ("suggestion", "the suggested wording was adopted"),
                            ("labels", "only the labels changed"),
                            ("carried", "carried over"),
                            ("undo", "by undoing"),
                        ],
                        max_length=12,
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("labels", models.JSONField(blank=True, default=list)),
                ("reply", models.TextField(blank=True)),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "utterance",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="revisions",
                        to="campaign.derivedutterance",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="review",
            name="revision",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="reviews", to="campaign.revision"
            ),
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField()),
                (
                    "basis",
                    models.CharField(
                        choices=[
                            ("page", "in the page"),
                            ("file", "from a file"),
                            ("import", "by import"),
                            ("settled", "settled by an organiser"),
                            ("suggestion", "the suggested wording was adopted"),
                            ("labels", "only the labels changed"),
                            ("carried", "carried over"),
                            ("undo", "by undoing"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        blank=True,
                        choices=[("correct", "Correct"), ("incomplete", "Incomplete"), ("wrong", "Wrong")],
                        max_length=12,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("output", models.TextField(blank=True)),
                ("is_standing", models.BooleanField(default=True)),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "carried_from",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="campaign.systemversion",
                    ),
                ),
                (
                    "utterance",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="results",
                        to="campaign.derivedutterance",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="results", to="campaign.systemversion"
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="results", to="campaign.revision"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="derivedutterance",
            name="current",
            field=models.OneToOneField(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="campaign.revision",
            ),
        ),
        migrations.CreateModel(
            name="SynthesisSection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("class_key", models.TextField(blank=True)),
                ("class_name", models.CharField(blank=True, max_length=100)),
                ("draft", models.TextField(blank=True)),
                ("published", models.TextField(blank=True)),
                ("published_at", models.DateTimeField(blank=True, null=True)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sections", to="campaign.entry"
                    ),
                ),
            ],
            options={
                "ordering": ["class_key"],
            },
        ),
        migrations.CreateModel(
            name="TestSet",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=0)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="test_sets", to="campaign.entry"
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="test_sets", to="campaign.team"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="derivedutterance",
            name="test_set",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="utterances", to="campaign.testset"
            ),
        ),
        migrations.CreateModel(
            name="TestSetVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField()),
                (
                    "basis",
                    models.CharField(
                        choices=[
                            ("page", "in the page"),
                            ("file", "from a file"),
                            ("import", "by import"),
                            ("settled", "settled by an organiser"),
                            ("suggestion", "the suggested wording was adopted"),
                            ("labels", "only the labels changed"),
                            ("carried", "carried over"),
                            ("undo", "by undoing"),
                        ],
                        max_length=12,
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("dated", models.DateField(blank=True, null=True)),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "test_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="versions", to="campaign.testset"
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.AddField(
            model_name="revision",
            name="version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="revisions", to="campaign.testsetversion"
            ),
        ),
        migrations.CreateModel(
            name="Withdrawal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField()),
                (
                    "basis",
                    models.CharField(
                        choices=[
                            ("page", "in the page"),
                            ("file", "from a file"),
                            ("import", "by import"),
                            ("settled", "settled by an organiser"),
                            ("suggestion", "the suggested wording was adopted"),
                            ("labels", "only the labels changed"),
                            ("carried", "carried over"),
                            ("undo", "by undoing"),
                        ],
                        max_length=12,
                    ),
                ),
                ("after_version", models.PositiveIntegerField()),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "revision",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="withdrawal", to="campaign.revision"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(
                fields=("challenge", "code"),
                name="entry_code_unique",
                violation_error_message="Another system in this campaign has this short code.",
            ),
        ),
        migrations.AddConstraint(
            model_name="initialutterance",
            constraint=models.UniqueConstraint(fields=("entry", "number"), name="initial_number_unique"),
        ),
        migrations.AddConstraint(
            model_name="initialrevision",
            constraint=models.UniqueConstraint(fields=("initial", "number"), name="initial_revision_unique"),
        ),
        migrations.AddConstraint(
            model_name="labelclass",
            constraint=models.UniqueConstraint(fields=("challenge", "label_key"), name="one_class_per_label"),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(fields=["created_at"], name="reviews_of_one_click"),
        ),
        migrations.AddConstraint(
            model_name="review",
            constraint=models.CheckConstraint(
                condition=models.Q(("decision", "rejected"), ("reason", ""), _negated=True),
                name="rejection_has_a_reason",
            ),
        ),
        migrations.AddConstraint(
            model_name="result",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_standing", True)), fields=("utterance", "version"), name="one_standing_result"
            ),
        ),
        migrations.AddConstraint(
            model_name="synthesissection",
            constraint=models.UniqueConstraint(fields=("entry", "class_key"), name="one_section_per_class"),
        ),
        migrations.AddConstraint(
            model_name="testset",
            constraint=models.UniqueConstraint(fields=("entry", "team"), name="test_set_unique"),
        ),
        migrations.AddIndex(
            model_name="derivedutterance",
            index=models.Index(fields=["entry", "state", "initial_number", "test_set", "number"], name="review_queue"),
        ),
        migrations.AddConstraint(
            model_name="derivedutterance",
            constraint=models.UniqueConstraint(
                fields=("test_set", "initial_number", "number"), name="derived_number_unique"
            ),
        ),
        migrations.AddConstraint(
            model_name="derivedutterance",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("current", None), ("state", "draft")),
                    models.Q(models.Q(("state", "draft"), _negated=True), ("current__isnull", False)),
                    _connector="OR",
                ),
                name="sent_utterance_has_a_revision",
            ),
        ),
        migrations.AddConstraint(
            model_name="derivedutterance",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("state__in", ["approved", "rejected"]), _negated=True),
                    ("review__isnull", False),
                    _connector="OR",
                ),
                name="decided_utterance_has_a_review",
            ),
        ),
        migrations.AddConstraint(
            model_name="testsetversion",
            constraint=models.UniqueConstraint(fields=("test_set", "number"), name="test_set_version_unique"),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(fields=("utterance", "number"), name="revision_number_unique"),
        ),
    ]
