"""From a question's text to spans: the cues, numbers, periods, names and stored values that it may hold."""
