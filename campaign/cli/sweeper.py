import argparse
import signal
import sys
from contextlib import suppress
from threading import Event

from campaign.cli.startup import add_data_dir_option, load_site


def main(argv: list[str]) -> int:
    description = "Take jobs back from lost workers, and wake the others, even while `joute serve` is down."
    parser = argparse.ArgumentParser(prog="joute sweeper", description=description)
    add_data_dir_option(parser)
    load_site(parser.parse_args(argv).data_dir)

    from campaign.cli.background import sweeper_threads

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    print("Sweeping the queue (Ctrl-C stops it)", flush=True)
    with suppress(KeyboardInterrupt), sweeper_threads():
        Event().wait()
    return 0
