"""Loading catalogues, and keeping them fresh."""
