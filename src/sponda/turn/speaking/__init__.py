"""What the model is asked for in a turn, other than a query: calls, arguments, wording and what an image shows."""
