"""A hundred kills under load. It stops at the first lost or doubled event, or changed alert."""

from tempfile import TemporaryDirectory

from tests.bench.common import arguments, report
from tests.kills import survive_kills
from tests.support import DEMO, Server, read_events

parser = arguments(__doc__)
parser.add_argument("--kills", type=int, default=100)
kills = parser.parse_args().kills
with TemporaryDirectory() as folder, Server(folder) as server:
    events, alerts = survive_kills(server, read_events(DEMO / "launch-planning.jsonl")[:-1], kills)
report(f"events acknowledged through {kills} kills, none lost or doubled", events)
report("alerts seen, none changed or gone", alerts)
