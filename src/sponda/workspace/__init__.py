"""The terminal agent's toolkit: the files of one folder, its shell, the web, images and recordings."""

from sponda.workspace.kit import Workspace

__all__ = ["Workspace"]
