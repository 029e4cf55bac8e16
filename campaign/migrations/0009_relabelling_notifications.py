"""Add the notification that judged utterances were relabelled."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0008_idempotency_keys"),
    ]

    operations = [
        migrations.AlterField(
            model_name="notification",
            name="kind",
            field=models.CharField(
                choices=[
                    ("to_review", "To Review"),
                    ("to_revise", "To Revise"),
                    ("relabelled", "Relabelled"),
                    ("reference_released", "Reference Released"),
                    ("results_released", "Results Released"),
                    ("phase_deadline", "Phase Deadline"),
                    ("run_failed", "Run Failed"),
                    ("initials_due", "Initials Due"),
                    ("writing_deadline", "Writing Deadline"),
                    ("validation_deadline", "Validation Deadline"),
                    ("results_due", "Results Due"),
                ],
                max_length=30,
            ),
        ),
    ]
