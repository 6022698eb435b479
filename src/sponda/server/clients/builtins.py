"""The tools that a chat client sends to every model, without its user having chosen them."""

from sponda.server.parsing import tool_name
from sponda.server.protocol import ChatRequest

# Open WebUI's. Names that a program might well give to its own tools, such as `search_notes`, are left out.
_NAMES = {
    "calculate_timestamp",
    "get_current_timestamp",
    "grep_knowledge_files",
    "list_knowledge_bases",
    "query_knowledge_bases",
    "query_knowledge_files",
    "replace_memory_content",
    "replace_note_content",
    "search_chats",
    "search_knowledge_bases",
    "search_knowledge_files",
    "view_chat",
    "view_knowledge_file",
}


def has_builtins(request: ChatRequest) -> bool:
    """One name may be a coincidence, and a client that insists on a call has chosen its tools."""
    names = set(map(tool_name, request.tools))
    return len(names & _NAMES) > 1 and not request.terms.insists
