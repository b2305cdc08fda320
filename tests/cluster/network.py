"""Ray picks the host's address and can probe cloud metadata, so clusters run only where loopback is all there is."""

import os
import sys
from pathlib import Path


def in_own_network(*arguments):
    """The command that runs Python in a new network namespace. Its processes all end with it."""
    unshare = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    # The shell stays as the namespace's first process, and reaps the orphans of killed nodes.
    return [
        *unshare,
        *as_root,
        "sh",
        "-c",
        'ip link set lo up && "$@"; exit $?',
        "sh",
        sys.executable,
        *map(str, arguments),
    ]


def check_own_network():
    routes = Path("/proc/net/route").read_text().splitlines()[1:]
    assert not routes, "start this through in_own_network"
