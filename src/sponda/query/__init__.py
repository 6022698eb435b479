"""Tables, and the typed query that runs on them. Nothing here knows a language or a model."""
