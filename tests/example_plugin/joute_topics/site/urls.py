from django.shortcuts import render
from django.urls import path

from campaign.permissions import may_see_team
from campaign.web.access import RUN, for_team
from campaign.web.analyses import analysis_context
from joute_topics import KIND
from joute_topics.site.queries import confusions


@for_team(may_see_team)
def summary(request, role, team, number):
    context = analysis_context(request, role, team, number, KIND)  # 404 while the run's errors are hidden
    return render(request, "topics/summary.html", {**context, "confusions": confusions(context["run"])})


urlpatterns = [path(RUN + "confusions/", summary, name="topics_summary")]
