"""From a question's spans to a query: by code, or else by the model, and checked either way."""
