"""Imports run one way, as docs/architecture.md says."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
LAYERS = [
    {"__main__", "__init__", "cli"},
    {"server", "doctor"},
    {"cluster"},
    {"rooms"},
    {"cohort"},
    {"report"},
    {"store"},
    {"analyzers"},
    {"influence"},
]
"""From the top down. All other modules are below these."""


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield path.relative_to(ROOT / folder), node.module
            elif isinstance(node, ast.Import):
                yield from ((path.relative_to(ROOT / folder), alias.name) for alias in node.names)


def depth(name):
    return next((number for number, layer in enumerate(LAYERS) if name in layer), len(LAYERS))


def test_no_layer_imports_one_above_it_or_a_plugin():
    upwards = [
        (str(path), module)
        for path, module in imports("monitor")
        if module.startswith("monitor_plugins")
        or (module.startswith("monitor.") and depth(module.split(".")[1]) < depth(Path(path.parts[0]).stem))
    ]
    assert upwards == []


def test_plugins_use_only_the_documented_modules():
    page = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
    listed = re.search(r"The public modules are `monitor` and its (.*?)\n\n", page, re.DOTALL)[1]
    public = {"monitor", "monitor.cli", *(f"monitor.{name}" for name in re.findall(r"`([\w.]+)`", listed))}
    used = {module for _, module in imports("plugins") if module.split(".")[0] == "monitor"}
    assert used - public == set()
