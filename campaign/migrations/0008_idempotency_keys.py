"""Let the writing desk recognise a new line that is saved twice."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0007_job_types"),
    ]

    operations = [
        migrations.AddField(
            model_name="derivedutterance",
            name="idempotency_key",
            field=models.CharField(blank=True, max_length=40),
        ),
    ]
