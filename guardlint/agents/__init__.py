"""Work inside a coding agent's own loop: its hooks, its instructions, and MCP."""
