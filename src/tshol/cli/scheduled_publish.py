"""A crawl's publishes run in a child process, which gives its memory back when it ends."""

import pickle
import subprocess
import sys

from tshol.collection import Collection
from tshol.errors import TsholError
from tshol.settings import Settings


def publish_on_schedule(settings: Settings) -> None:
    """Does nothing while a rollback has paused publishing."""
    child = subprocess.run(
        [sys.executable, "-P", "-m", __name__], input=pickle.dumps(settings), capture_output=True
    )
    if child.returncode:
        said = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise TsholError(said or f"The publishing process ended with status {child.returncode}.")


if __name__ == "__main__":
    try:
        with Collection(pickle.load(sys.stdin.buffer)) as collection:
            collection.publish(scheduled=True)
    except TsholError as error:
        sys.exit(str(error))
