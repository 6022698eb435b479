"""Tools, and the toolkit that says what is known about them."""
