"""The [opensearch] section."""

import os
from dataclasses import dataclass

from tshol.settings.record import setting

_VARIABLES = {
    "url": "TSHOL_OPENSEARCH",
    "prefix": "TSHOL_OPENSEARCH_PREFIX",
    "username": "TSHOL_OPENSEARCH_USERNAME",
    "password": "TSHOL_OPENSEARCH_PASSWORD",
}


@dataclass(frozen=True)
class OpenSearchSettings:
    url: str = setting(
        "",
        "The cluster's address, or several nodes' with commas between. "
        "Empty means the embedded index.",
        secret=True,
    )
    prefix: str = setting(
        "", "Starts the name of every index. Empty means the data directory's own."
    )
    username: str = setting("", "The account on the cluster.", secret=True)
    password: str = setting("", "That account's password.", secret=True)
    ca_file: str = setting(
        "", "A PEM file of the authority that signed the nodes' certificates. Else the system's."
    )
    shards: int = setting(1, "Shards of a generation, from the next rebuild on.", minimum=1)
    replicas: int = setting(1, "Spare copies of each shard, as far as there are nodes for them.")
    bulk_requests: int = setting(2, "Bulk requests in flight while publishing.", minimum=1)


def from_environment() -> dict[str, str]:
    """The values that environment variables set. They override tshol.toml."""
    return {name: value for name, key in _VARIABLES.items() if (value := os.environ.get(key))}
