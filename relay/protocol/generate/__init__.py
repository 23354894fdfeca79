"""Derives the client's types and the tool reference from the declarations."""
