from ninja import Path, Router

from campaign.api.access import RUN, RunPath
from campaign.queries.runs.scores import analysed_view
from joute_topics import KIND
from joute_topics.site.queries import confusions

router = Router(tags=["Topics"])


@router.get(RUN + "/confusions", response=dict[str, int])
def get_confusions(request, path: Path[RunPath]):
    role, run = path.fetch_run(request)
    analysed_view(role, run, KIND, None)  # 404 while the run's errors are hidden
    return confusions(run)
