"""Bytes to and from a robot: ports, requests, events, and finding robots."""
