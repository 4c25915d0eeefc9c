"""The language server.

The server's process only speaks the protocol (`server`, `documents`, `present`, `actions`). Each
project is opened in processes of its own (`pool`, `worker`), which answer its questions (`diagnosis`,
`remedies`, `drafts`). So nothing in a project can end the server or keep it waiting.
"""
