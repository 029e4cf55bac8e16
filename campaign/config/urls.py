from django.urls import include, path

urlpatterns = [
    path("", include("campaign.web.urls")),
    path("accounts/", include("allauth.account.urls")),
]
