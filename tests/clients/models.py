"""A scripted model for real agent programs, which knows how each of them names and wraps MCP tools.

A script is a generator. It yields a tool's name and arguments, is sent the result as the client
passed it to the model, and returns the model's last words.
"""

import json
from contextlib import contextmanager

from tests.servers import model_protocols
from tests.servers.model_protocols import new_id, server_sent_event
from tests.servers.scripted_model import NAME, Reply
from tests.support.loopback import Handler, serving


@contextmanager
def scripted_model(protocol, script):
    """Gives the model's address. Fails on leaving if the script did, or if anything else was asked for."""
    with serving(protocol, script=script, failures=[]) as server:
        try:
            yield server.url
        finally:
            if server.failures:
                raise server.failures[0]


class Model(Handler):
    """A subclass adds `protocol` and `call(tool, arguments)`."""

    tool_server = "tablacognita"

    def do_POST(self):
        if not self.route.endswith(self.protocol.route):
            return self.refuse()
        try:
            events = self.answer(json.loads(self.body))
        except Exception as failure:
            return self.refuse(failure)
        stream = "".join(map(server_sent_event, events))
        self.reply(stream.encode(), headers={"Content-Type": "text/event-stream"})

    def answer(self, request):
        try:
            return self.call(*self.server.script.send(self.last_result(request)))
        except StopIteration as end:
            return self.say(end.value)

    def last_result(self, request):
        results = self.protocol.results(request)
        return results[-1] if results else None

    def say(self, text):
        return self.events(Reply(text))

    def use(self, name, arguments):
        return self.events(Reply(calls=[(name, arguments)]))

    def events(self, reply):
        content, ending = self.protocol.events(reply, json.loads(self.body).get("model", NAME))
        return content + ending

    def refuse(self, failure=None):
        self.server.failures.append(failure or AssertionError(f"The client sent {self.requestline}"))
        self.reply({"error": {"message": "The script has failed."}}, status=400)

    do_GET = do_CONNECT = refuse


class AnthropicMessages(Model):
    protocol = model_protocols.AnthropicMessages()

    @property
    def prefix(self):
        return f"mcp__{self.tool_server}__"

    def answer(self, request):
        """Claude Code gives a tool's schema only once the model searches for it."""
        if not any(name.startswith(self.prefix) for name in self.protocol.tools(request)):
            assert not self.protocol.results(request), "ToolSearch found none of the tools"
            return self.use("ToolSearch", {"query": "+tablacognita", "max_results": 50})
        return super().answer(request)

    def last_result(self, request):
        _search, *results = self.protocol.results(request)
        return results[-1] if results else None

    def call(self, tool, arguments):
        return self.use(self.prefix + tool, arguments)


class OpenAiResponses(Model):
    protocol = model_protocols.OpenAiResponses()

    def call(self, tool, arguments):
        """Codex's default model reaches MCP tools only from JavaScript that it writes."""
        name = f"mcp__{self.tool_server}__{tool}".replace("-", "_")
        return self.run(f"text((await tools.{name}({json.dumps(arguments)})).content[0].text)")

    def run(self, code):
        item = {"type": "custom_tool_call", "call_id": new_id("call"), "name": "exec", "input": code}
        return [
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": new_id("resp")}},
        ]


class GoogleGenerateContent(Model):
    protocol = model_protocols.GoogleGenerateContent()

    def last_result(self, request):
        parts = [part for content in request["contents"] for part in content["parts"]]
        responses = [part["functionResponse"]["response"] for part in parts if "functionResponse" in part]
        if responses:
            return responses[-1].get("output") or self.refusal(responses[-1]["error"])

    def refusal(self, message):
        """Gemini CLI puts a tool's refusal into a sentence, after a copy of the call."""
        assert " with response: " in message, message
        [part] = json.loads(message.partition(" with response: ")[2])
        return part["functionResponse"]["response"]["content"][0]["text"]

    def call(self, tool, arguments):
        # Gemini CLI adds this argument to every tool's schema, and passes it on to the server.
        arguments |= {"wait_for_previous": True}
        return self.use(f"mcp_{self.tool_server}_{tool}", arguments)
