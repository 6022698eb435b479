"""From a request's words to typed changes, by linking them to what is really in the files."""
