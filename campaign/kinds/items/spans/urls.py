from django.urls import path

from campaign.kinds.items.spans import views
from campaign.web.access import RUN, TRACK

urlpatterns = [
    path(RUN + "spans/", views.summary, name="spans_summary"),
    path(RUN + "spans/errors/", views.listed_errors, name="span_errors"),
    path(RUN + "spans/errors.csv", views.listed_errors, {"as_csv": True}, name="span_errors_csv"),
    path(TRACK + "common-span-errors/", views.common_errors, name="common_span_errors"),
    path(TRACK + "common-span-errors.csv", views.common_errors, {"as_csv": True}, name="common_span_errors_csv"),
]
