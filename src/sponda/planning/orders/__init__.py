"""From an order to its action: which tool, which values, and which records."""
