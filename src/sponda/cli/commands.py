"""The commands and their flags. Each imports what it runs, so that `--help` loads no library."""

from typing import Annotated

import typer

from sponda.cli.options import AsJson, BaseUrl, Explain, ModelSpec, NoDirect, Now, Offline, ToolkitName, Yes

app = typer.Typer(add_completion=False, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]})


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"sponda {version('sponda')}")
        raise typer.Exit


@app.callback()
def sponda(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Answer questions with tools, on a small local model."""


@app.command()
def ask(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The question.")],
    toolkit: ToolkitName = None,
    base_url: BaseUrl = None,
    model: ModelSpec = None,
    now: Now = None,
    no_direct: NoDirect = False,
    explain: Explain = False,
    yes: Yes = False,
    as_json: AsJson = False,
    offline: Offline = False,
) -> None:
    """Answer one question."""
    from sponda.cli.session import open_session
    from sponda.cli.setup import Setup

    setup = Setup(toolkit, base_url, now, model, offline, direct=not no_direct)
    with open_session(setup, yes=yes, explain=explain, as_json=as_json) as session:
        failed = session.answer(text).failed
    raise typer.Exit(1 if failed else 0)


@app.command()
def chat(
    toolkit: ToolkitName = None,
    base_url: BaseUrl = None,
    model: ModelSpec = None,
    now: Now = None,
    no_direct: NoDirect = False,
    explain: Explain = False,
    yes: Yes = False,
    as_json: AsJson = False,
    offline: Offline = False,
) -> None:
    """Hold a conversation, a message a line."""
    from sponda.cli.chatting import chat_with_person, chat_with_program
    from sponda.cli.session import open_session
    from sponda.cli.setup import Setup

    setup = Setup(toolkit, base_url, now, model, offline, direct=not no_direct)
    with open_session(setup, yes=yes, explain=explain, as_json=as_json) as session:
        (chat_with_program if as_json else chat_with_person)(session)


@app.command()
def route(
    text: Annotated[
        str | None, typer.Argument(metavar="[TEXT]", help="The request. Without it, each line of stdin.")
    ] = None,
    toolkit: ToolkitName = None,
    base_url: BaseUrl = None,
    model: ModelSpec = None,
    now: Now = None,
    as_json: AsJson = False,
    offline: Offline = False,
) -> None:
    """Show which tools a request opens, without running them."""
    from sponda.cli.routes import show_routes
    from sponda.cli.setup import Setup

    show_routes(Setup(toolkit, base_url, now, model, offline), text, as_json=as_json)


@app.command()
def tools(toolkit: ToolkitName = None, base_url: BaseUrl = None, now: Now = None, as_json: AsJson = False) -> None:
    """List a toolkit's tools."""
    from sponda.cli.listing import show_tools
    from sponda.cli.setup import Setup

    show_tools(Setup(toolkit, base_url, now), as_json=as_json)


@app.command()
def pull(model: ModelSpec = None, offline: Offline = False) -> None:
    """Download and convert the models ahead of use."""
    from sponda import models
    from sponda.cli.printable import one_line

    for path in models.pull(model, offline=offline):
        print(one_line(str(path)))
