"""The channel layer, limits and logs."""
