"""Answers from templates, and the checks on those that a model words."""
