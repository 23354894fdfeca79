"""Every tool, event, error and frame, declared once. `generate` derives the client's types and docs."""
