"""The invented campaigns of `joute serve --demo`, built through the same services as any other."""

from django.db import transaction

from campaign.config import plugins
from campaign.models import Campaign, User
from campaign.services.accounts.users import create_trusted_account
from campaign.services.audit.authorship import on_behalf_of

PASSWORD = "joute-demo"
ACCOUNTS = {role: f"{role}@example.org" for role in ("administrator", "organiser", "participant", "newcomer")}


@transaction.atomic
def load() -> None:
    """Create the demo's missing accounts and campaigns, and keep what visitors have done."""
    people = {
        role: User.objects.filter(email=email).first()
        or create_trusted_account(email, f"Demo {role}", PASSWORD, is_administrator=role == "administrator")
        for role, email in ACCOUNTS.items()
    }
    for demo in plugins.modules("demo"):
        if not Campaign.objects.filter(slug=demo.SLUG).exists():
            with on_behalf_of(people["organiser"]):
                demo.load(people["organiser"], people["participant"])
