"""The toolkit file, and the tool sources that it shares with the command line. `loading` is the way in."""
