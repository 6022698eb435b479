"""The folder as a table: a request becomes a typed selection of files, with every word explained."""
