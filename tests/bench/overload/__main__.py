"""The overload figures. All the parts take about half an hour, much of it in the literal networkx reading."""

from tests.bench.common import arguments
from tests.bench.overload import agreement, alerts, formats, live, ratings, speed

PARTS = {module.__name__.rpartition(".")[2]: module for module in (speed, agreement, live, formats, alerts, ratings)}

parser = arguments(__doc__)
parser.add_argument("--only", choices=PARTS, action="append", help="run this part alone")
chosen = parser.parse_args()
for name in chosen.only or PARTS:
    PARTS[name].main(chosen.data)
