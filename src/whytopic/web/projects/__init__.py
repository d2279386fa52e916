"""Projects: a file with its settings and a log of edits, which outlast the tab and the server.

The `editor` checks `edits` and adds them to the `log`, which the `store` keeps. `state` replays
them, and `history` says which are in force. A `project` runs the jobs that they call for: a
`worker` process has an `exploration`, which fits the state's model (`fitting`) and applies it
(`result`).
"""
