from django.urls import include, path

from campaign.kinds.harem import views
from campaign.web.access import RUN

in_run = [
    path("", views.summary, name="harem_summary"),
    path("documents/", views.documents, name="harem_documents"),
    path("documents/<int:position>/", views.document, name="harem_document"),
    path("lists/<slug:name>/", views.entities, name="harem_entities"),
    path("lists/<slug:name>.csv", views.entities_csv, name="harem_entities_csv"),
]

urlpatterns = [path(RUN + "entities/", include(in_run))]
