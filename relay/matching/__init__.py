"""Loose quotes and near names. Pure functions."""
