"""Projects: a file with its settings and a log of edits, which outlast the tab and the server.

`edits` are what `store` keeps, and `state` replays them. `project` records them, and has a `worker`
process run an `exploration`, which fits the state's model (`fitting`) and applies it (`result`).
"""
