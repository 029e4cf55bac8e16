"""The steps of a challenge and its analyses, in the API."""

from ninja import Router

from campaign.challenge.api import (
    analyses,
    desk,
    entries,
    initials,
    meanings,
    results,
    reviews,
    syntheses,
    test_sets,
    uploads,
)

router = Router()
for module in (entries, initials, meanings, desk, test_sets, reviews, results, uploads, syntheses, analyses):
    router.add_router("", module.router)
