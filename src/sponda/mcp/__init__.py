"""A toolkit's assistant, offered to an MCP client. Needs the `mcp` extra."""
