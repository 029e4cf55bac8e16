#!/usr/bin/env python
import sys

from campaign.cli.manage import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
