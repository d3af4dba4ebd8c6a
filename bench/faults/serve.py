#!/usr/bin/env python3
"""Serves the workshop API on loopback until interrupted."""

import argparse
from contextlib import suppress

from garage.api import BASE_PATH, Api
from garage.faults import FAULTS
from garage.server import Server


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8790, help="0 picks a free one")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--fixed", action="store_true", help="remove every fault")
    choice.add_argument("--only", action="append", choices=FAULTS, metavar="FAULT",
                        help="plant just this fault; may be repeated")
    options = parser.parse_args()

    api = Api(frozenset(() if options.fixed else options.only or FAULTS))
    with Server(api.answer, options.port) as server, suppress(KeyboardInterrupt):
        print(f"http://{server.host}{BASE_PATH}", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()
