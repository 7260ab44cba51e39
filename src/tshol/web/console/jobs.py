"""Publishing from the console runs in a process of its own, so that readers never wait on it."""

import multiprocessing
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import TypeVar

from tshol.collection import Collection
from tshol.errors import TsholError
from tshol.settings import Settings

WAIT_SECONDS = 20

Argument = TypeVar("Argument")


def publish(collection: Collection, scheduled: bool) -> str:
    generation = collection.publish(scheduled=scheduled)
    return (
        f"Published generation {generation.number}."
        if generation
        else "Readers see everything in the store."
    )


def roll_back(collection: Collection, number: int) -> str:
    return f"Generation {collection.rollback(number).number} is live."


def run(settings: Settings, job: Callable[[Collection, Argument], str], argument: Argument) -> str:
    """The job's notice, or a notice that it is still running. Its TsholError is raised here."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    with receiver:
        with sender:
            process = context.Process(target=_work, args=(settings, job, argument, sender))
            process.start()
        if not receiver.poll(WAIT_SECONDS):
            return "The work goes on in the background; Generations shows when it is done."
        try:
            outcome: str | TsholError = receiver.recv()
        except EOFError:
            outcome = TsholError("Publishing failed. The server's error output has the cause.")
    process.join()
    if isinstance(outcome, TsholError):
        raise outcome
    return outcome


def _work(
    settings: Settings,
    job: Callable[[Collection, Argument], str],
    argument: Argument,
    sender: Connection,
) -> None:
    outcome: str | TsholError
    try:
        with Collection(settings) as collection:
            outcome = job(collection, argument)
    except (TsholError, OSError) as error:
        outcome = TsholError(str(error))
    with suppress(BrokenPipeError):
        sender.send(outcome)
