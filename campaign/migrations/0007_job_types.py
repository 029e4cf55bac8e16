"""Give each job its type and its campaign, and drop the tables of request counts and of rechecks."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models

# For each type of job: the model that points to such jobs, and the path from there to the campaign.
_OWNERS = {
    "score": ("Evaluation", "board__track__campaign"),
    "count-items": ("ItemCounts", "evaluation__board__track__campaign"),
    "compare-ranking": ("RankingComparison", "board__track__campaign"),
    "compare-pair": ("PairComparison", "first__board__track__campaign"),
    "challenge-upload": ("Import", "challenge__campaign"),
}


def classify_jobs(apps: Any, schema_editor: Any) -> None:
    jobs = apps.get_model("campaign", "Job").objects
    for job_type, (model, path) in _OWNERS.items():
        owners = apps.get_model("campaign", model).objects
        campaign = models.Subquery(owners.filter(job=models.OuterRef("pk")).values(path))
        jobs.filter(pk__in=owners.values("job")).update(type=job_type, campaign=campaign)
    jobs.filter(campaign=None).delete()  # what they were to compute has been deleted
    if schema_editor.connection.vendor == "postgresql":  # it alters no table whose deferred checks are pending
        schema_editor.connection.check_constraints()


def _campaign_field(*, null: bool) -> "models.ForeignKey[Any, Any]":
    return models.ForeignKey(
        null=null, on_delete=django.db.models.deletion.CASCADE, related_name="jobs", to="campaign.campaign"
    )


class Migration(migrations.Migration):
    dependencies = [("campaign", "0006_heartbeats_and_deleted_accounts")]

    operations = [
        migrations.DeleteModel("Recheck"),
        migrations.DeleteModel("RequestCount"),
        migrations.AddField("track", "kind_summary", models.JSONField(blank=True, default=dict)),
        migrations.RemoveIndex("job", "job_next_in_line"),
        migrations.RenameField("job", "gives_way", "is_low_priority"),
        migrations.AddField("job", "type", models.CharField(default="", max_length=40), preserve_default=False),
        migrations.AddField("job", "campaign", _campaign_field(null=True)),
        migrations.RunPython(classify_jobs),
        migrations.AlterField("job", "campaign", _campaign_field(null=False)),
        migrations.AddIndex(
            "job",
            models.Index(fields=["state", "is_low_priority", "is_background", "turn", "id"], name="job_next_in_line"),
        ),
    ]
