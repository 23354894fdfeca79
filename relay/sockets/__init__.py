"""The WebSocket of a tab or of the companion extension."""
