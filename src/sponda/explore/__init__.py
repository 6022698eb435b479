"""Learning an API by calling it, and writing what was learnt as a toolkit file."""
