from django.urls import path

from campaign.kinds.terms.views import agreement, calculator, errors, side_by_side
from campaign.web.access import CAMPAIGN, RUN, TEAM, TRACK

_RUN = RUN + "terms/"
_SIDE_BY_SIDE = TEAM + "side-by-side/<slug:track_slug>"

urlpatterns = [
    path("calculator/", calculator.calculator, name="calculator"),
    path(CAMPAIGN + "calculator/", calculator.in_campaign, name="campaign_calculator"),
    path(_RUN, errors.summary, name="terms_summary"),
    path(f"{_RUN}<slug:name>/", errors.listing, name="terms_list"),
    path(f"{_RUN}<slug:name>.csv", errors.download, name="terms_csv"),
    path(f"{_SIDE_BY_SIDE}/", side_by_side.overview, name="side_by_side"),
    path(f"{_SIDE_BY_SIDE}.csv", side_by_side.download, name="side_by_side_csv"),
    path(TRACK + "agreement/", agreement.overview, name="agreement"),
    path(TRACK + "agreement/<slug:name>.csv", agreement.download, name="agreement_csv"),
]
