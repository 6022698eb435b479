"""Scoring a toolkit and a model on cases. Only `sponda eval` and its file formats are public."""
