"""`leash.py OWNER COMMAND...` runs a server, and ends it and its children when the process OWNER is gone.

The SDK starts a server in a session of its own, which would outlive an owner that is killed or loses its terminal.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress

POLL_SECONDS, GRACE_SECONDS = 0.2, 2


def main(owner: int, command: list[str]) -> None:
    try:
        server = subprocess.Popen(command)
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error.strerror}")
    # The pipes must close when the server ends.
    os.close(0)
    os.close(1)
    while server.returncode is None and os.getppid() == owner:
        with suppress(subprocess.TimeoutExpired):
            server.wait(POLL_SECONDS)
    with suppress(subprocess.TimeoutExpired):
        server.wait(GRACE_SECONDS)
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
