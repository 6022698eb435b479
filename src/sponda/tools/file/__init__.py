"""Reading and editing a user's files of settings, with errors that name the place."""
