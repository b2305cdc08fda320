"""Who moves whom in two-option decisions (Örnólfsson et al. 2026)."""

from monitor.influence.answers import Answer
from monitor.influence.report import influence_report
from monitor.influence.table import read_answers

__all__ = ["Answer", "influence_report", "read_answers"]
