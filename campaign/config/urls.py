from django.urls import include, path

from campaign.api.root import api

urlpatterns = [
    path("", include("campaign.web.urls")),
    path("api/v1/", api.urls),
    path("accounts/", include("allauth.account.urls")),
]
handler500 = "campaign.web.outages.unavailable_or_broken"
