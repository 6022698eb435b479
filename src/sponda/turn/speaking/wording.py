"""Having the model word a result."""

from functools import partial

from sponda.results import Digest
from sponda.results.content import listed
from sponda.turn.speaking.prompts import wording_request
from sponda.turn.speaking.speaker import Speaker
from sponda.turn.state import Turn


async def worded(turn: Turn, speaker: Speaker, digest: Digest, instructions: str, *, direct: bool) -> str:
    """The model words a text's answer, and figures if direct answers are off. The rest keep their template."""
    figures = not direct and digest.exact and (digest.facts or digest.rows) and not listed(digest)
    verbatim = digest.passage and (digest.passage.verbatim or not digest.passage.text.strip())
    if digest.tool.settings.writes or verbatim or not (figures or digest.artifact.shape == "text"):
        return ""
    turn.take("loop")
    return await speaker.write(partial(wording_request, digest, instructions))
