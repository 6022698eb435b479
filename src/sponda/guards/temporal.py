"""Dates come from the user's words, never from the model, and fit the tool's window."""

from datetime import datetime, timedelta

from sponda.guards.verdict import Ask, Context, Heal, Verdict
from sponda.period import Period
from sponda.tools.tool import Call, Tool

MOST_PIECES = 60  # how many windows a tool that opts in to splitting may be asked for


def temporal(call: Call, context: Context) -> Verdict:
    tool, voice = context.tool, context.voice
    if not tool.period:
        return None
    others = {name: value for name, value in call.arguments.items() if name not in tool.period}
    period, notices = context.period, []
    if context.unread:
        if not (period := tool.read_period(call.arguments, context.now)) or period.start >= period.end:
            return Ask(voice.say("ask_unread", text=context.unread))
        notices.append(voice.say("assumed", text=context.unread, period=voice.period(period)))
    if period is None:
        if set(tool.period) & set(tool.required):
            return Ask(voice.say("ask_period" if len(tool.period) == 2 or tool.takes_months() else "ask_day"))
        return (
            Heal(Call(call.name, others), "dropped dates that the user did not give")
            if others != call.arguments
            else None
        )
    period = tool.read_period(tool.write_period(period), context.now) or period
    if (longest := _longest(tool)) and period.end - period.start > longest:
        period = Period(period.end - longest, period.end)
        notices.append(voice.say("clamped", window=voice.span(longest)))
    healed = Call(call.name, others | tool.write_period(period))
    return Heal(healed, voice.period(period), " ".join(notices)) if healed != call or notices else None


def _longest(tool: Tool) -> timedelta | None:
    return tool.settings.window and tool.settings.window * (MOST_PIECES if tool.settings.split else 1)


def pieces(call: Call, tool: Tool, now: datetime) -> list[Call]:
    """The call, cut into windows where the tool opts in."""
    period, window = tool.read_period(call.arguments, now), tool.settings.window
    if not (tool.settings.split and period and window):
        return [call]
    starts = (period.start + index * window for index in range(max(1, -((period.start - period.end) // window))))
    return [
        Call(call.name, call.arguments | tool.write_period(Period(at, min(at + window, period.end)))) for at in starts
    ]
