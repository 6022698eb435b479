"""An answer's read-back as parts that can be removed or changed, and the questions that ask for the result."""

from collections.abc import Sequence

from sponda.answers.parts.of_call import call_parts
from sponda.answers.parts.of_query import QueryParts
from sponda.answers.parts.part import Part, together
from sponda.results.artifact import Digest


def parts_of(digests: Sequence[Digest]) -> list[Part]:
    """None unless the parts say all that was asked, and it was answered exactly."""
    if not digests or any(
        each.passage or each.tool.settings.writes or each.toolkit.groups or not each.exact for each in digests
    ):
        return []
    return together([[*call_parts(each), *QueryParts.of(each)] for each in digests])
