"""What is in a config or source file, and where. Nothing here knows a request's words."""
