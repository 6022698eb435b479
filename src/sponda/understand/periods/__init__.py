"""Finding periods in what a user typed.

`tokens` marks words with the roles of `lang/*/time.toml`, `chart` combines them by the rules in `grammar`, `phrases`
picks among the results, and `reading` puts those on the calendar.
"""

from sponda.understand.periods.reading import Mention, TimeReading, find_periods, read_time

__all__ = ["Mention", "TimeReading", "find_periods", "read_time"]
