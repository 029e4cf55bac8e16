import argparse
import sys

from campaign.cli.startup import UNUSABLE_DATABASE, add_data_dir_option, load_site, require_site


def main(argv: list[str]) -> int:
    description = "Exit with 0 if a worker or a sweeper of this machine reaches the database and Redis, else with 1."
    parser = argparse.ArgumentParser(prog="joute health", description=description)
    parser.add_argument("duty", choices=["worker", "sweeper"])
    add_data_dir_option(parser)
    arguments = parser.parse_args(argv)
    require_site(arguments.data_dir)
    load_site(arguments.data_dir)

    from django.db import Error

    from campaign.services.jobs.heartbeats import alive_on_this_machine

    try:
        alive = list(alive_on_this_machine(arguments.duty))
    except Error as error:
        sys.exit(f"joute: {UNUSABLE_DATABASE}\n{error}")
    if not alive:
        sys.exit(f"joute: No {arguments.duty} of this machine has given a sign of life lately.")
    if all(each.lacks_redis for each in alive):
        sys.exit(f"joute: The {arguments.duty} does not reach Redis.")
    print("ok")
    return 0
