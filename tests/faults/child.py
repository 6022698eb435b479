"""The `sponda` program under limits. The first argument is a JSON object of them; the rest are the program's own.

`disk`: no file may grow past this many bytes. `dies`: reaching that size brings SIGKILL, in the middle of the write.
`dies_renaming`: SIGKILL comes just before a rename onto a path that holds this text.
"""

import json
import os
import resource
import signal
import sys

from sponda.cli import main

MOST_MEMORY = 1_500_000_000

faults = json.loads(sys.argv[1])


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def watch(event, details):
    if event == "os.rename" and faults["dies_renaming"] in str(details[1]):
        die()


if faults.get("capped"):
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
if "disk" in faults:
    # Bytecode that is cut short at the limit would break later runs.
    sys.dont_write_bytecode = True
    resource.setrlimit(resource.RLIMIT_FSIZE, (faults["disk"], faults["disk"]))
if faults.get("dies"):
    signal.signal(signal.SIGXFSZ, die)
if "dies_renaming" in faults:
    sys.addaudithook(watch)
main(sys.argv[2:])
