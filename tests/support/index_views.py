"""A published generation, as the parts of the search see it."""

from tests.support.collections import build_collection
from tshol.index.factory import open_engine
from tshol.index.session import Session
from tshol.search.core.index_view import IndexView, PhraseCount
from tshol.settings import load_settings


def index_of(directory, texts):
    build_collection(directory, [{"text": text} for text in texts])
    return IndexView(open_engine(load_settings(directory)).reader())


def counter(index):
    return PhraseCount(index, Session(index.reader))
