"""The list of commands. Each is imported only when it runs, so that `search` starts quickly."""

from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup, TyperOption

from tshol import __version__
from tshol.cli.options import Data, OpenSearch, given_before_command

# Each names a module of `commands`, and in it a function or a Typer with subcommands.
COMMANDS = {
    "demo": "demo:demo",
    "start": "serve:start",
    "crawl": "crawl:crawl",
    "fetch": "crawl:fetch",
    "import": "import_export:import_files",
    "export": "import_export:export",
    "search": "search:search",
    "parallels": "parallels:parallels",
    "serve": "serve:serve",
    "status": "status:status",
    "explain": "status:explain",
    "versions": "versions:versions",
    "revert": "versions:revert",
    "remove": "remove:remove",
    "sites": "sites:sites",
    "ranges": "ranges:ranges",
    "vocab": "vocab:vocab",
    "index": "index:index",
    "generations": "index:generations",
    "reextract": "crawl:reextract",
    "check": "check:check",
    "backup": "backup:backup",
    "restore": "backup:restore",
    "password": "serve:password",
}


def _configure_log(verbose: bool) -> None:
    from tshol import log

    log.configure(verbose=verbose)


def _on_verbose(context: Any, option: Any, given: bool) -> None:
    if given:
        _configure_log(True)


def _with_verbose(command: Any) -> Any:
    """Give a command, and each of its subcommands, the --verbose option."""
    for each in (command, *getattr(command, "commands", {}).values()):
        each.params.append(
            TyperOption(
                param_decls=["--verbose"],
                is_flag=True,
                expose_value=False,
                callback=_on_verbose,
                help="Log each step to stderr.",
            )
        )
    return command


class LazyCommands(TyperGroup):
    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        _with_verbose(self)

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        if cmd_name != "search":  # It logs nothing, and `logging` would slow its start.
            _configure_log(False)
        module, _, name = COMMANDS[cmd_name].partition(":")
        target = getattr(import_module(f"tshol.cli.commands.{module}"), name)
        if isinstance(target, typer.Typer):
            group = typer.main.get_group(target)
            group.name = cmd_name
            return _with_verbose(group)
        single = typer.Typer(add_completion=False)
        # A query's terms may start with a minus sign.
        lenient = {"ignore_unknown_options": cmd_name == "search"}
        single.command(cmd_name, context_settings=lenient)(target)
        return _with_verbose(typer.main.get_command(single))


app = typer.Typer(
    cls=LazyCommands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"tshol {__version__}")
        raise typer.Exit


@app.callback()
def tshol(
    data: Data = None,
    opensearch: OpenSearch = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """A self-hosted search engine for the Tibetan-language web."""
    given_before_command.update(data=data, opensearch=opensearch)
