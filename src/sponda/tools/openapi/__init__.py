"""Tools from an OpenAPI 3.0, OpenAPI 3.1 or Swagger 2.0 document."""

from sponda.tools.openapi.document import load_document
from sponda.tools.openapi.operation import Operation, operations
from sponda.tools.openapi.settings import OpenApiSource
from sponda.tools.openapi.tools import openapi_tools
from sponda.tools.paging.settings import Paging

__all__ = ["OpenApiSource", "Operation", "Paging", "load_document", "openapi_tools", "operations"]
