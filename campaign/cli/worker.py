import argparse
import os
import sys

from django.conf import settings

from campaign.cli.startup import add_data_dir_option, load_site


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="joute worker", description="Score uploads as a Celery worker.")
    add_data_dir_option(parser)
    arguments = parser.parse_args(argv)
    if not os.environ.get("REDIS_URL"):
        parser.error("REDIS_URL is not set. Without it, `joute serve` scores uploads itself and needs no worker.")
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # they would load every page of the site, and a worker serves none
    load_site(arguments.data_dir)
    if not (settings.S3_URL or settings.MEDIA_ROOT.is_dir()):
        print(f"joute: {settings.DATA_DIR} holds no site yet. Is it the --data-dir of `joute serve`?", file=sys.stderr)

    from campaign.cli.background import working
    from campaign.config.celery import app

    print(f"Scoring the uploads in {settings.S3_URL or settings.MEDIA_ROOT}", flush=True)
    no_cluster_flags = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    name = f"--hostname=joute-{os.getpid()}@%h"
    with working():
        app.worker_main(["--quiet", "worker", name, *no_cluster_flags])
    return 0
