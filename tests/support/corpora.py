"""A published generation, as the parts of the search see it."""

from tests.support.collections import build_collection
from tshol.index.engines import open_engine
from tshol.search.corpus import Corpus
from tshol.settings import load_settings


def corpus_of(directory, texts):
    build_collection(directory, [{"text": text} for text in texts])
    return Corpus(open_engine(load_settings(directory)).reader())
