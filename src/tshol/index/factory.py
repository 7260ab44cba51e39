"""Choosing the engine that the settings ask for."""

from tshol.errors import TsholError
from tshol.index.engine import Engine
from tshol.settings import INDEX_FOLDER, Settings


def embedded_engine(settings: Settings) -> Engine:
    from tshol.index.embedded.engine import EmbeddedEngine

    return EmbeddedEngine(settings.directory / INDEX_FOLDER)


def open_engine(settings: Settings) -> Engine:
    """Touches neither the disk nor the network until it is used."""
    if not settings.opensearch.url:
        return embedded_engine(settings)
    try:
        from tshol.index.cluster.engine import ClusterEngine
    except ModuleNotFoundError as error:
        raise TsholError(
            f"OpenSearch needs the package {error.name}: install tshol with its opensearch extra, "
            "as in pip install '.[opensearch]'."
        ) from None
    return ClusterEngine(settings)
