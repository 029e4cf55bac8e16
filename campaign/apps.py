from django.apps import AppConfig


class CampaignConfig(AppConfig):
    name = "campaign"

    def ready(self) -> None:
        from campaign.services.audit import signals
        from campaign.services.runs import rechecks

        signals.start()
        rechecks.start()
