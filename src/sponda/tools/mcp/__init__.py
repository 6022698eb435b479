"""Tools from MCP servers, over stdio and streamable HTTP."""

from sponda.tools.mcp.servers import McpSource
from sponda.tools.mcp.tools import mcp_tools

__all__ = ["McpSource", "mcp_tools"]
