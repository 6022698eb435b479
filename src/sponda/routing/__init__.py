"""From a message to the tools that it wants, and to drafts of their calls."""
