"""A mock water-utility monitoring API whose data is a pure function of time."""

from sponda.demo.plant.server import Server

__all__ = ["Server"]
