"""Runs atap_widgets for tests.bench.alignment, in a Python of its own: IN.jsonl OUT.npz KEY_TERMS."""

import json
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import spacy
from atap_widgets.conversation import ConceptSimilarityModel, Conversation, filter_tokens


def main(source: str, target: str, key_terms: str) -> None:
    rows = [json.loads(line) for line in Path(source).read_text().splitlines()]
    language = spacy.blank("en")
    language.add_pipe("sentencizer")
    began = time.process_time()
    conversation = Conversation(pd.DataFrame(rows), language_model=language)
    model = ConceptSimilarityModel(conversation, key_terms=int(key_terms))
    matrix = model.get_conversation_similarity().to_numpy(float)
    seconds = time.process_time() - began
    sentences = [[list(filter_tokens(sentence)) for sentence in document.sents] for document in model.corpus]
    np.savez(target, matrix=matrix, seconds=seconds, concepts=model.key_terms, sentences=json.dumps(sentences))


if __name__ == "__main__":
    main(*sys.argv[1:])
