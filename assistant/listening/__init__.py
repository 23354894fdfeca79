"""`tablacognita listen`: an agent or a model on the writer's computer answers for a server elsewhere.

tab ── /ws/assistant ── remote.py ── channel layer ── consumer.py ── /ws/listen ── client.py ── agent or model

Tool calls come back the same way, so it is the server that holds a run to its tab, its name and its end.
An agent's questions never go to the server: terminal.py asks them.
"""
