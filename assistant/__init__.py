"""Answers the writer's requests, with a model or with an agent on their computer."""
