"""From a toolkit file, or the sources that the command line names, to a toolkit's declarations."""
