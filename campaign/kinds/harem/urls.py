from django.urls import include, path

from campaign.kinds.harem import rerelem_views, tempo_views, views
from campaign.web.access import RUN

in_run = [
    path("", views.summary, name="harem_summary"),
    path("documents/", views.documents, name="harem_documents"),
    path("documents/<int:position>/", views.document, name="harem_document"),
    path("lists/<slug:name>/", views.entities, name="harem_entities"),
    path("lists/<slug:name>.csv", views.entities_csv, name="harem_entities_csv"),
]

of_relations = [
    path("", rerelem_views.summary, name="rerelem_summary"),
    path("documents/", rerelem_views.documents, name="rerelem_documents"),
    path("documents/<int:position>/", rerelem_views.document, name="rerelem_document"),
]
of_times = [
    path("", tempo_views.summary, name="tempo_summary"),
    path("documents/", tempo_views.documents, name="tempo_documents"),
    path("documents/<int:position>/", tempo_views.document, name="tempo_document"),
]

urlpatterns = [
    path(RUN + "entities/", include(in_run)),
    path(RUN + "relations/", include(of_relations)),
    path(RUN + "times/", include(of_times)),
]
