"""A scripted model on loopback, in the streaming protocols of Anthropic, OpenAI and Google.

A script is a generator. It yields a tool's name and arguments, is sent the result as the client
passed it to the model, and returns the model's last words.
"""

import json
import uuid
from contextlib import contextmanager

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
    """A protocol adds `endpoint`, `last_result(request)`, `call(tool, arguments)` and `say(text)`."""

    tool_server = "tablacognita"

    def do_POST(self):
        if not self.route.endswith(self.endpoint):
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

    def refuse(self, failure=None):
        self.server.failures.append(failure or AssertionError(f"The client sent {self.requestline}"))
        self.reply({"error": {"message": "The script has failed."}}, status=400)

    do_GET = do_CONNECT = refuse


class AnthropicMessages(Model):
    endpoint = "/v1/messages"

    @property
    def prefix(self):
        return f"mcp__{self.tool_server}__"

    def answer(self, request):
        """Claude Code gives a tool's schema only once the model searches for it."""
        if not any(tool["name"].startswith(self.prefix) for tool in request["tools"]):
            assert not self.results(request), "ToolSearch found none of the tools"
            return self.use("ToolSearch", {"query": "+tablacognita", "max_results": 50})
        return super().answer(request)

    def results(self, request):
        contents = [message["content"] for message in request["messages"]]
        blocks = [block for content in contents if isinstance(content, list) for block in content]
        return [block["content"] for block in blocks if block["type"] == "tool_result"]

    def last_result(self, request):
        _search, *results = self.results(request)
        if results:
            return results[-1] if isinstance(results[-1], str) else results[-1][0]["text"]

    def call(self, tool, arguments):
        return self.use(self.prefix + tool, arguments)

    def use(self, name, arguments):
        block = {"type": "tool_use", "id": new_id("toolu"), "name": name, "input": {}}
        return self.message(
            block, {"type": "input_json_delta", "partial_json": json.dumps(arguments)}, "tool_use"
        )

    def say(self, text):
        return self.message({"type": "text", "text": ""}, {"type": "text_delta", "text": text}, "end_turn")

    def message(self, block, delta, stop_reason):
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": new_id("msg"), "role": "assistant", "model": json.loads(self.body)["model"]}
        return [
            {
                "type": "message_start",
                "message": message | {"type": "message", "content": [], "usage": usage},
            },
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage},
            {"type": "message_stop"},
        ]


class OpenAiResponses(Model):
    endpoint = "/responses"

    def last_result(self, request):
        outputs = [item["output"] for item in request["input"] if item["type"] == "custom_tool_call_output"]
        if outputs:
            return outputs[-1] if isinstance(outputs[-1], str) else outputs[-1][-1]["text"]

    def call(self, tool, arguments):
        """Codex's default model reaches MCP tools only from JavaScript that it writes."""
        name = f"mcp__{self.tool_server}__{tool}".replace("-", "_")
        return self.run(f"text((await tools.{name}({json.dumps(arguments)})).content[0].text)")

    def run(self, code):
        return self.response(
            {"type": "custom_tool_call", "call_id": new_id("call"), "name": "exec", "input": code}
        )

    def say(self, text):
        return self.response(
            {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
        )

    def response(self, item):
        return [
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": new_id("resp")}},
        ]


class GoogleGenerateContent(Model):
    endpoint = ":streamGenerateContent"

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
        return self.candidate({"functionCall": {"name": f"mcp_{self.tool_server}_{tool}", "args": arguments}})

    def say(self, text):
        return self.candidate({"text": text})

    def candidate(self, part):
        return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


def server_sent_event(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


def new_id(kind):
    return f"{kind}_{uuid.uuid4().hex}"
