"""`sponda serve`: OpenAI's chat protocol in front of the proxy, the assistant or the model."""
