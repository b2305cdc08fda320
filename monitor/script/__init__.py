"""A script as users write it: in Markdown, Word, YAML or JSON."""

from monitor.script.files import read_script
from monitor.script.model import Avoid, Script, Step

__all__ = ["Avoid", "Script", "Step", "read_script"]
