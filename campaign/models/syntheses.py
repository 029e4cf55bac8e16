from django.db import models

from campaign.models.challenges import Challenge, Entry

OVERALL = ""


class LabelClass(models.Model):
    """This assigns one of the teams' labels to a shared class. The label itself stays as it was written."""

    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="label_classes")
    label_key = models.TextField()
    name = models.CharField(max_length=100)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["challenge", "label_key"], name="one_class_per_label")]

    def __str__(self) -> str:
        return self.name


class SynthesisSection(models.Model):
    """The designers' comments on one class, or overall. The class's name is copied, so that they outlive the class."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="sections")
    class_key = models.TextField(blank=True)
    class_name = models.CharField(max_length=100, blank=True)
    draft = models.TextField(blank=True)
    published = models.TextField(blank=True)
    # The utterances that it cites are shown with the verdicts that they had then.
    published_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["class_key"]
        constraints = [models.UniqueConstraint(fields=["entry", "class_key"], name="one_section_per_class")]

    def __str__(self) -> str:
        return f"{self.entry}: {self.class_name}"
