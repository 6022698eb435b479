"""Inlining, coercion and validation of JSON Schema."""

from sponda.schema.coercion import coerce
from sponda.schema.inlining import inline
from sponda.schema.kinds import Json
from sponda.schema.validation import Problem, problems

__all__ = ["Json", "Problem", "coerce", "inline", "problems"]
