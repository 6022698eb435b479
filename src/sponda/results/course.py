"""How a result's figures run over time: states that hold, levels sampled unevenly, and counters that only rise."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import time, timedelta
from functools import cached_property
from itertools import pairwise

from sponda.lang.lexicon import listed, words_of
from sponda.lang.words import word_class
from sponda.period import Period, instant
from sponda.query.query import Field, Not, Query, Test, parts
from sponda.results.artifact import Digest, Fact, Row
from sponda.results.rows import known, number_fields, text_fields, time_field
from sponda.results.tables import is_identifier
from sponda.results.timeline import Timeline

_CORRECTION = 0.99  # a counter that keeps this share of its value was corrected, and not reset
_TELLING = 4  # values that only rise are worth a remark from so many on


def rises(values: Sequence[float]) -> list[float]:
    """What a counter gains from each reading to the next. After a reset it has gained all that it shows."""
    return [after - before if after >= _CORRECTION * before else after for before, after in pairwise(values)]


def _only_rises(values: Sequence[float], *, named: bool) -> bool:
    """But for a few resets. Unless its own name says that it counts, each must lose most of the value."""
    falls = [(before, after) for before, after in pairwise(values) if after < _CORRECTION * before]
    steep = named or all(after < before / 2 for before, after in falls)
    return len(values) > 1 and min(values) >= 0 and len(falls) <= len(values) // 3 and steep


@dataclass(frozen=True)
class Course:
    """Figures for each row are keyed by its `id`, so that they hold for any selection of the artifact's rows."""

    digest: Digest

    @cached_property
    def when(self) -> str:
        return time_field(self.digest.artifact.rows) or ""

    @cached_property
    def numbers(self) -> list[str]:
        return number_fields(self.digest.artifact.rows)

    @cached_property
    def _period(self) -> Period | None:
        """What the call, the question and its query all cover."""
        digest, question = self.digest, self.digest.question
        periods = [digest.tool.read_period(digest.artifact.call.arguments, question.now), question.period]
        query = question.planned.query if question.planned else Query(digest.tool.name)
        during = {
            each
            for each in parts(query, Test)
            if each.operator == "during"
            and isinstance(each.operand, Field)
            and replace(each.operand, path=()) == Field(digest.tool.name, self.when)
        }
        # Of a linked listing, the period stands within a measure or at the end of a link.
        linked = query.table != digest.tool.name and len(during) == 1 and not any(parts(query, Not))
        periods += [Period(*each.value) for each in during if linked or each in query.where]
        if not (found := list(filter(None, periods))):
            return None
        return Period(max((each.start for each in found), key=instant), min((each.end for each in found), key=instant))

    def _timeline(self, rows: Sequence[Row]) -> Timeline:
        line, now = Timeline.of(rows, self.when, self._period), instant(self.digest.question.now)
        if not line.times or line.times[0] >= line.end:
            return replace(line, start=-math.inf, end=math.inf)
        if self.digest.artifact.partial:
            return replace(line, end=min(line.end, line.times[-1]))
        # Nothing is known to hold beyond the present, unless the rows are themselves of the future.
        return replace(line, end=min(line.end, now)) if self._period and line.times[-1] <= now else line

    @cached_property
    def line(self) -> Timeline:
        return self._timeline(self.digest.artifact.rows)

    @cached_property
    def _tracks(self) -> list[Timeline]:
        """A series for each thing that the rows are about. There is none if one has two rows for a moment."""
        rows = self.digest.artifact.rows
        if not self.when or (self.digest.artifact.shape == "records" and not self._says(word_class("readings"))):
            return []
        names = text_fields(rows) if self.digest.artifact.shape == "records" else []
        names += filter(is_identifier, self.numbers)
        keys = [name for name in names if 1 < len(set(known(rows, name))) < len(rows)]
        if not keys:
            return [self.line] if all(self.line.gaps) else []
        things = defaultdict(list)
        for row in rows:
            things[tuple(map(row.get, keys))].append(row)
        tracks = list(map(self._timeline, things.values()))
        return tracks if all(all(each.gaps) for each in tracks) else []

    def _says(self, words: frozenset[str], name: str = "") -> bool:
        """Whether a field's name has one of the words, or with no field, the tool's name or summary."""
        return not words.isdisjoint(words_of(name or f"{self.digest.tool.name} {self.digest.tool.summary}"))

    def _is_log(self, name: str) -> bool:
        """Whether each row is a change of state."""
        return bool(self.line.rows) and all(one != other for one, other in pairwise(known(self.line.rows, name)))

    def switching(self, name: str, rows: Sequence[Row]) -> Iterator[Fact]:
        """A start is a 0 followed by a 1 among the known samples, or a 1 with which a log of changes opens."""
        line, chosen, logged = self.line, set(map(id, rows)), self._is_log(name)
        timed = list(zip(line.rows, line.times, strict=True))
        if all(id(row) in chosen for row, at in timed if line.start <= at < line.end):
            # The state in which the period began is in a row before it.
            chosen.update(map(id, line.rows))
        states = [(row, at) for row, at in timed if row.get(name) is not None]
        changes = [(row, at) for (before, _), (row, at) in pairwise(states) if row[name] != before[name]]
        changes += states[:1] if self.opens_late(name) and len(states) > 1 else []
        met = [row[name] for row, at in changes if id(row) in chosen and line.start <= at <= line.end]
        yield Fact("starts", met.count(1), name)
        yield Fact("stops", met.count(0), name)
        if any(holds := line.holds(logged=logged)):
            held = [(row.get(name), length) for row, length in zip(line.rows, holds, strict=True) if id(row) in chosen]
            for label, state in (("time_on", 1), ("time_off", 0)):
                yield Fact(label, timedelta(seconds=sum(length for each, length in held if each == state)), name)

    def opens_late(self, name: str) -> bool:
        """Whether a log of changes says nothing of the state in which the period began."""
        return self._is_log(name) and -math.inf < self.line.start < self.line.times[0]

    def is_counter(self, name: str) -> bool:
        about = self.digest.toolkit.about(name)
        if about.cumulative is not None or not self._tracks:
            return bool(about.cumulative and self._tracks)
        named, gauges = self._says(word_class("counters"), name), word_class("gauges")
        implied = self._says(word_class("counters")) or (self._says(word_class("readings")) and not self._says(gauges))
        if not (named or (implied and not self._says(gauges, name))) or (about.additive and not named):
            return False
        series = [values for each in self._tracks if len(values := known(each.rows, name)) > 1]
        # A value that never moves may as well be the same amount for each hour.
        said = named or (self._says(word_class("counters")) and self._says(word_class("readings")))
        moves = any(len(set(values)) > (0 if said else 1) for values in series)
        return moves and all(_only_rises(values, named=named) for values in series)

    def might_be_counter(self, name: str) -> bool:
        """Whether the values never fall, though nothing says that they count."""
        about, values = self.digest.toolkit.about(name), known(self.line.rows, name)
        open_question = about.cumulative is None and self.digest.artifact.shape == "measurements"
        return open_question and len(set(values)) >= _TELLING and values == sorted(values)

    def increases(self, name: str) -> dict[int, float]:
        """What a counter gains after each row, where that reading and the next are within the period."""
        found: dict[int, float] = {}
        for line in self._tracks:
            timed = zip(line.rows, line.times, strict=True)
            read = [row for row, at in timed if row.get(name) is not None and line.start <= at <= line.end]
            found |= dict(zip(map(id, read), rises(known(read, name)), strict=False))
        return found

    def is_uneven(self, name: str) -> bool:
        """Whether a mean that counts each row once may mislead. That of amounts, or of whole days, does not."""
        amounts = listed("amounts", "api_words") | listed("prices", "api_words")
        if (
            self.digest.artifact.shape == "records"
            or len(self._tracks) != 1
            or self.digest.toolkit.about(name).additive
        ):
            return False
        if self._says(amounts, name) and not self._says(word_class("gauges"), name):
            return False
        timed = any(row[self.when].time() != time() for row in self.line.rows)
        return timed and (not self.line.is_even or self.line.is_mostly_holes)

    def weights(self, name: str) -> dict[int, float]:
        """The seconds for which each row holds, if they differ and the field is a level, such as a temperature."""
        levels = word_class("gauges") | word_class("readings")
        is_level = self._says(levels, name) or self._says(levels) or self.digest.toolkit.about(name).additive is False
        if not (is_level and self.is_uneven(name)) or self.line.is_even:
            return {}
        return dict(zip(map(id, self.line.rows), self.line.holds(), strict=True))

    def corrected(self, fact: Fact, rows: Sequence[Row]) -> Fact | None:
        """A counter's total is its increase, and the mean of uneven samples is weighted by time."""
        name = fact.field
        if fact.name == "total" and self.is_counter(name):
            gains = self.increases(name)
            found = [gains[id(row)] for row in rows if id(row) in gains]
            return replace(fact, value=round(sum(found), 9)) if found else None
        if fact.name == "total" and self.digest.toolkit.about(name).additive is False:
            return None
        if fact.name == "mean" and (weights := self.weights(name)):
            line, chosen = self.line, set(map(id, rows))
            if all(
                id(row) in chosen for row, at in zip(line.rows, line.times, strict=True) if line.start <= at < line.end
            ):
                rows = line.rows
            held = [(row[name], weights.get(id(row), 0)) for row in rows if row.get(name) is not None]
            if whole := math.fsum(length for _, length in held):
                return replace(fact, value=math.fsum(value * length for value, length in held) / whole)
        return fact
