"""`tshol password`."""

import sys
from typing import Annotated

import typer

from tshol.cli.options import Data, settings_from
from tshol.cli.output import note


def password(
    off: Annotated[bool, typer.Option("--off", help="Turn the console off instead.")] = False,
    data: Data = None,
) -> None:
    """Set the console's password, which turns it on. Asks for it, or reads a line from a pipe."""
    from tshol.web.console.auth import Auth

    auth = Auth(settings_from(data).directory)
    if off:
        auth.disable()
        note("The console is off.")
        return
    if sys.stdin.isatty():
        chosen = typer.prompt("New password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        from tshol.files.spreadsheets import decode_saved

        text = decode_saved(sys.stdin.buffer.read(1 << 16), "The password")
        chosen = next(iter(text.splitlines()), "")
    auth.set_password(chosen)
    note("The password is set. The console is at /console on the search site.")
