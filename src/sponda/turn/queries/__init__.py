"""A question put to tables: fetching them, deciding on one query, and running it."""
