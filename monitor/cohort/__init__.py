"""Reports over many calls: who keeps to the script, and how alike their deliveries are."""

from monitor.cohort.calls import Call, Cohort
from monitor.cohort.document import report_html
from monitor.cohort.report import cohort_report
from monitor.cohort.roster import read_roster
from monitor.cohort.sources import read_calls, stored_calls

__all__ = ["Call", "Cohort", "cohort_report", "read_calls", "read_roster", "report_html", "stored_calls"]
