from django.urls import path

from campaign.web.terms import agreement, calculator, errors, side_by_side

_RUN = "teams/<int:team_id>/runs/<int:number>/terms/"
_SIDE_BY_SIDE = "teams/<int:team_id>/side-by-side/<slug:track_slug>"

urlpatterns = [
    path("calculator/", calculator.in_campaign, name="campaign_calculator"),
    path(_RUN, errors.summary, name="terms_summary"),
    path(f"{_RUN}<slug:name>/", errors.listing, name="terms_list"),
    path(f"{_RUN}<slug:name>.csv", errors.download, name="terms_csv"),
    path(f"{_SIDE_BY_SIDE}/", side_by_side.overview, name="side_by_side"),
    path(f"{_SIDE_BY_SIDE}.csv", side_by_side.download, name="side_by_side_csv"),
    path("tracks/<slug:track_slug>/agreement/", agreement.overview, name="agreement"),
    path("tracks/<slug:track_slug>/agreement/<slug:name>.csv", agreement.download, name="agreement_csv"),
]
