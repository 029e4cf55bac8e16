from django.apps import AppConfig


class CampaignConfig(AppConfig):
    name = "campaign"

    def ready(self) -> None:
        from campaign.services import rechecks
        from campaign.services.audit import watching

        watching.start()
        rechecks.start()
