"""The one exception that front ends show as a plain line."""


class SpondaError(Exception):
    """A failure whose message names the cause and, where there is one, the fix."""
