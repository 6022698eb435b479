"""The shell group: one approved command, run in the workspace."""

from collections.abc import Sequence

from sponda import Call, Passage, ToolError, Toolkit
from sponda.workspace.folder import Folder
from sponda.workspace.messages import say
from sponda.workspace.shell.looking import only_looks
from sponda.workspace.shell.process import run
from sponda.workspace.shell.project import commands, project_command
from sponda.workspace.shell.spelling import data, spelt_commands

SECONDS = 120


def add(kit: Toolkit, folder: Folder) -> None:
    async def run_command(command: str) -> Passage:
        """Run a shell command in the workspace."""
        _check(command)
        try:
            outcome = await run(command, folder.root, SECONDS)
        except OSError as error:
            raise ToolError(say("shell_cannot_start", reason=error.strerror, folder=folder.root)) from None
        if outcome.status is None:
            heading = say("shell_timed_out", command=command, seconds=SECONDS)
        elif outcome.status < 0:
            heading = say("shell_signalled", command=command, signal=-outcome.status)
        else:
            heading = say("shell_ran" if outcome.text else "shell_ran_quietly", command=command, status=outcome.status)
        return Passage(heading, outcome.text, note=say("shell_cut", count=outcome.skipped) if outcome.skipped else "")

    kit.add(
        run_command,
        writes=True,
        repeatable=True,
        editable="command",
        drafts=("command",),
        guide=data()["guide"],
        shots=[(request, {"command": command}) for request, command in data()["shots"]],
        # Later than the command's own time-out, which still has output to show.
        timeout=SECONDS + 10,
    )
    kit.group("shell", [run_command])

    @kit.filler(run_command)
    def fill(request: str, earlier: Sequence[Call]) -> list[Call]:
        own = project_command(folder, request)
        found = [own] if own else spelt_commands(folder, request, earlier)
        return [Call("run_command", {"command": command}) for command in found] or [Call("run_command")]

    def looks(call: Call) -> bool:
        command = str(call.arguments.get("command", ""))
        checks = (each for task in ("test", "lint") for each in commands(folder, task))
        return call.name == "run_command" and (only_looks(command) or command in checks)

    kit.routing.looks = looks

    @kit.preview(run_command)
    def preview(command: str) -> dict[str, str]:
        _check(command)
        return say("shell_preview", command=command, folder=folder.root)


def _check(command: str) -> None:
    if not command.strip() or "\0" in command:
        raise ToolError(say("shell_no_command"))
