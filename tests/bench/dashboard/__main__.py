"""The dashboard in Chromium, against a real server on the same machine."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.bench.common import arguments
from tests.bench.dashboard import board, long_page
from tests.chromium import chromium
from tests.support import Server

PARTS = {"replay": long_page.measure_replay, "opening": long_page.measure_opening, "board": board.measure}

parser = arguments(__doc__)
parser.add_argument("--only", choices=PARTS)
options = parser.parse_args()
for name, measure in PARTS.items():
    if options.only in (None, name):
        with TemporaryDirectory() as folder, Server(Path(folder)) as server, chromium() as browser:
            measure(server, browser, options.data)
