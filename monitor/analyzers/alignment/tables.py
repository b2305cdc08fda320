"""A reading as flat tables."""

from collections.abc import Iterator
from typing import Literal

from monitor.analyzer import Json

Table = Literal["metrics", "concepts", "rivals", "uptake"]
METRICS = ("TS", "REC", "OS", "MS", "PREC")


def table_rows(reading: Json, table: Table) -> list[Json]:
    if table == "metrics":
        return list(_metrics(reading))
    if table == "rivals":
        return [{name: each[name] for name in ("name", "mentions", "attention")} for each in reading["rivals"]]
    return list(reading[table] or ())


def _metrics(reading: Json) -> Iterator[Json]:
    named = [("none", reading)]
    named += [(_filter_name(each), each) for each in reading["filters"]]
    named += [(f"only {each['name']}", each["exclusive"]) for each in reading["rivals"]]
    for name, metrics in named:
        for pairs, values in (("all", metrics), ("self", metrics["self"]), ("shared", metrics["shared"])):
            if values:
                about = {"filter": name, "pairs": pairs, "utterances": metrics["utterances"]}
                yield about | {key: values.get(key) for key in (*METRICS, "TS_share", "REC_share")}


def _filter_name(kept: Json) -> str:
    unwanted = f"not {' or '.join(kept['exclude'])}" if kept["exclude"] else ""
    return ", ".join(filter(None, [" or ".join(kept["include"]), unwanted]))
