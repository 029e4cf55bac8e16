from django.urls import include, path

from campaign.kinds.items import views
from campaign.web.access import RUN, TRACK

in_run = [
    *(
        path(f"{name}/", views.summary, {"kind_name": name}, name=f"{name}_summary")
        for name in ("labels", "sets", "numbers")
    ),
    path("items/", views.items, name="item_list"),
    path("items.csv", views.items, {"as_csv": True}, name="item_list_csv"),
]

urlpatterns = [
    path(RUN, include(in_run)),
    path(TRACK + "common-errors/", views.common_errors, name="common_errors"),
    path(TRACK + "common-errors.csv", views.common_errors, {"as_csv": True}, name="common_errors_csv"),
]
