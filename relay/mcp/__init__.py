"""The MCP endpoint: the official SDK's server, behind a transport that holds no session."""
