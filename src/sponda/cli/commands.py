"""The commands and their flags. Each imports what it runs, so that `--help` loads no library."""

import re
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import typer

from sponda.cli.offering import mcp
from sponda.cli.options import (
    AgentFlags,
    AsJson,
    ModelSpec,
    Now,
    Offline,
    TalkFlags,
    ToolkitFlags,
    VisionSpec,
    http_address,
    with_flags,
)
from sponda.cli.serving import serve

app = typer.Typer(rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]})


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
@with_flags
def ask(
    flags: TalkFlags,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The question.")],
    stdin: Annotated[
        bool | None, typer.Option(help="Wait for piped input however slow it is, or leave it unread.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Answer one question, about piped input if there is any."""
    from sponda.cli.piped import read_piped
    from sponda.cli.session import open_session

    with open_session(flags, as_json=as_json) as session:
        attached = read_piped(wanted=stdin) if session.toolkit.groups or stdin else ""
        failed = session.answer(text, attached=attached).failed
    raise typer.Exit(1 if failed else 0)


@app.command()
@with_flags
def chat(flags: TalkFlags, as_json: AsJson = False) -> None:
    """Hold a conversation, a message a line."""
    from sponda.cli.chatting import chat_with_person, chat_with_program
    from sponda.cli.session import open_session

    with open_session(flags, as_json=as_json) as session:
        (chat_with_program if as_json else chat_with_person)(session)


app.command()(with_flags(serve))
app.command()(with_flags(mcp))


@app.command()
@with_flags
def route(
    flags: AgentFlags,
    text: Annotated[
        str | None, typer.Argument(metavar="[TEXT]", help="The request. Without it, each line of stdin.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show which tools a request opens, without running them."""
    from sponda.cli.routes import show_routes

    show_routes(flags, text, as_json=as_json)


@app.command()
@with_flags
def tools(flags: ToolkitFlags, as_json: AsJson = False) -> None:
    """List a toolkit's tools."""
    from sponda.cli.listing import show_tools

    show_tools(flags, as_json=as_json)


@app.command()
@with_flags
def train(flags: AgentFlags) -> None:
    """Retrain the router ahead of use, if its examples have changed."""
    from sponda.cli.routes import train_router

    train_router(flags)


@app.command()
@with_flags
def doctor(flags: AgentFlags, as_json: AsJson = False) -> None:
    """Check the installation and the model, and say how to fix each problem."""
    from sponda.cli.doctor import examine

    raise typer.Exit(0 if examine(flags, as_json=as_json) else 1)


@app.command()
def explore(
    out: Annotated[Path, typer.Option(metavar="FILE.toml", help="The toolkit to write, or to update.")],
    openapi: Annotated[str | None, typer.Option(metavar="DOC", help="The API's OpenAPI file or URL.")] = None,
    base_url: Annotated[str | None, typer.Option(parser=http_address, metavar="URL", help="Where the API is.")] = None,
    include: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only these operations. Takes *. Can be repeated.")
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Not these operations. Takes *. Can be repeated.")
    ] = None,
    budget: Annotated[int, typer.Option(min=1, metavar="N", help="The most requests to make.")] = 700,
    rate: Annotated[float, typer.Option(min=0.01, metavar="N", help="The most requests in a second.")] = 5,
    now: Now = None,
) -> None:
    """Learn an API by calling its reading operations, and write a toolkit for it."""
    from sponda.cli.exploring import explore

    source = {"openapi": openapi, "base_url": base_url, "include": include, "exclude": exclude}
    raise typer.Exit(0 if explore(out, source, budget=budget, rate=rate, now=now) else 1)


def _share(text: str) -> Fraction:
    """80%, 80 and 0.8 are the same."""
    if re.fullmatch(r"\d{0,3}[.,]?\d{1,9} ?%?", text):
        number = Fraction(text.rstrip(" %").replace(",", "."))
        if number <= 100:
            return number / 100 if text.endswith("%") or number > 1 else number
    raise typer.BadParameter(f"{text!r} is not a share of the cases, such as 80% or 0.8.")


@app.command("eval")
@with_flags
def evaluate(
    flags: AgentFlags,
    cases: Annotated[Path, typer.Argument(metavar="CASES", help="Cases as JSON Lines or CSV, or a saved run.")],
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the run here.")] = None,
    compare: Annotated[Path | None, typer.Option(metavar="FILE", help="Compare with this saved run.")] = None,
    threshold: Annotated[
        Fraction | None, typer.Option(parser=_share, metavar="SHARE", help="Exit with 1 if fewer are right, as in 80%.")
    ] = None,
    no_direct: Annotated[bool, typer.Option("--no-direct", help="Have the model write every call and answer.")] = False,
    as_json: AsJson = False,
) -> None:
    """Score the tools and the model on cases. No write is approved."""
    from sponda.cli.evaluating import evaluate

    met = evaluate(flags, cases, out=out, earlier=compare, threshold=threshold, direct=not no_direct, as_json=as_json)
    raise typer.Exit(0 if met else 1)


@app.command()
def pull(model: ModelSpec = None, vision_model: VisionSpec = None, offline: Offline = None) -> None:
    """Download and convert the models ahead of use."""
    from sponda import models
    from sponda.cli.config import load_config
    from sponda.cli.printable import one_line

    config = load_config().under(AgentFlags(model=model, vision_model=vision_model, offline=offline))
    specs = [config.model, *filter(None, [config.vision_model])]
    for path in dict.fromkeys(path for spec in specs for path in models.pull(spec, offline=config.offline)):
        print(one_line(str(path)))
