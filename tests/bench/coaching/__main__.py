"""Step coverage, the score, alerts and speed of the adherence analyzer, and the speed of cohort reports."""

from tests.bench.coaching import accuracy, speed
from tests.bench.common import arguments

data = arguments(__doc__).parse_args().data
accuracy.main(data)
speed.main(data)
