from campaign.challenge.demo.spoken_queries import SLUG, load

__all__ = ["SLUG", "load"]
