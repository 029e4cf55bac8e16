import pytest

from tests.support import make, servers
from tests.support.processes import wait_until
from tests.support.site import Visitor, celery_worker, serving

pytestmark = [pytest.mark.journey, pytest.mark.slow]


def test_worker_with_its_own_data_directory_scores_through_a_bucket_and_outlasts_it(minio, tmp_path):
    (gold := tmp_path / "gold.txt").write_text(make.GOLD)
    log = tmp_path / "worker.log"
    with (
        servers.both() as mode,
        serving(tmp_path, with_worker=False, JOUTE_LEASE_SECONDS=8, **mode, **minio.variables("journey")) as site,
    ):
        Visitor(site).sign_up("organiser").organise("bees", "terms", reference_gold=gold)
        owner = Visitor(site).sign_up("owner").enter("bees", "OWN")
        owner.upload("bees", text="ruche")
        run = owner.url

        minio.stop()
        with celery_worker(tmp_path / "elsewhere", log, site.environment):
            try:
                owner.upload("bees", text="couvain")
                assert "could not store the file" in owner.page.get_text()
                assert owner.open(f"{run}file/").status_code == 503
                wait_until(lambda: "must wait" in log.read_text(), "the worker to try")
            finally:
                minio.start()
            owner.open(run)
            owner.wait_for_score()
            assert owner.session.get(f"{run}file/").text == "ruche"
            owner.upload("bees", text="couvain")
            owner.wait_for_score()
            assert owner.url.endswith("/runs/2/")
    assert "Traceback" not in log.read_text()
    assert len(minio.names("journey")) == 3
    assert [path for path in tmp_path.glob("*/uploads/**/*") if path.is_file()] == []
