from django.urls import include, path

from campaign.api.root import api
from campaign.config import plugins

urlpatterns = [
    path("", include("campaign.web.urls")),
    *(path("", include(module)) for module in plugins.modules("urls")),
    path("api/v1/", api.urls),
    path("accounts/", include("allauth.account.urls")),
]
handler500 = "campaign.web.outages.server_error_page"
