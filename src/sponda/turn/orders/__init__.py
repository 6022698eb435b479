"""An order, planned by code: its tool, its records and its writes."""
