"""Text is tokenised and embedded once, here, and all analyzers share the result."""

from monitor.language.embedding import Embedder, Vector
from monitor.language.text import Language, Text

__all__ = ["Embedder", "Language", "Text", "Vector"]
