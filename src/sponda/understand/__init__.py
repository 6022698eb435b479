"""From a message to a plan: periods, entities, the kind of answer, and the tools."""
