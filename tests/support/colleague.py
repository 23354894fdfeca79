"""LibreOffice as a colleague, who opens a Word file, edits it and saves it.

The editing runs in the Python that has LibreOffice's `uno`, with this file as its script.
"""

import json
import subprocess
import sys
import time
import uuid
from pathlib import Path
from typing import Any

SYSTEM_PYTHON = "/usr/bin/python3"
START_SECONDS = 120


def edit_in_libreoffice(profile: Path, *jobs: dict[str, Any]) -> None:
    """A job has `source`, `target`, `author`, `tracked` and `edits`, which are calls of `Editor`."""
    pipe = f"pipe,name={uuid.uuid4().hex}"
    command = ["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless", f"--accept={pipe};urp;"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as office:
        try:
            script = [SYSTEM_PYTHON, "-I", __file__, pipe, json.dumps(jobs, default=str)]
            subprocess.run(script, check=True, timeout=300)
            office.wait(60)
        finally:
            office.terminate()


class Editor:
    def __init__(self, document: Any, author: str) -> None:
        self.document = document
        self.author = author

    def find(self, words: str) -> Any:
        search = self.document.createSearchDescriptor()
        search.SearchString, search.SearchCaseSensitive = words, True
        found = self.document.findFirst(search)
        assert found, f"{words!r} is not in the file"
        return found

    def replace(self, words: str, others: str) -> None:
        self.find(words).String = others

    def format(self, words: str, name: str, value: Any) -> None:
        self.find(words).setPropertyValue(name, value)

    def add_paragraph(self, after: str, words: str) -> None:
        found = self.find(after)
        cursor = found.Text.createTextCursorByRange(found.End)
        cursor.gotoEndOfParagraph(False)
        found.Text.insertControlCharacter(cursor, 0, False)
        found.Text.insertString(cursor, words, False)

    def insert(self, after: str, service: str, **settings: Any) -> Any:
        found, content = self.find(after), self.document.createInstance(f"com.sun.star.text.{service}")
        for name, value in settings.items():
            content.setPropertyValue(name, value)
        is_comment = "Annotation" in service
        found.Text.insertTextContent(found if is_comment else found.End, content, is_comment)
        return content

    def comment(self, words: str, text: str) -> None:
        self.insert(words, "textfield.Annotation", Author=self.author, Content=text)

    def add_footnote(self, after: str, words: str) -> None:
        self.insert(after, "Footnote").String = words

    def add_to_footnote(self, index: int, words: str) -> None:
        note = self.document.Footnotes.getByIndex(index)
        note.insertString(note.End, words, False)

    def add_picture(self, after: str, path: str) -> None:
        self.insert(after, "TextGraphicObject", AnchorType=1, GraphicURL=Path(path).as_uri())


def _work(pipe: str, jobs: list[dict[str, Any]]) -> None:
    uno: Any = __import__("uno")

    def settings(**values: Any) -> tuple[Any, ...]:
        kind = "com.sun.star.beans.PropertyValue"
        return tuple(uno.createUnoStruct(kind, Name=name, Value=value) for name, value in values.items())

    def service(context: Any, name: str) -> Any:
        return context.ServiceManager.createInstanceWithContext(f"com.sun.star.{name}", context)

    resolver = service(uno.getComponentContext(), "bridge.UnoUrlResolver")
    deadline = time.monotonic() + START_SECONDS
    while True:
        try:
            context = resolver.resolve(f"uno:{pipe};urp;StarOffice.ComponentContext")
            break
        except Exception:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.2)
    desktop = service(context, "frame.Desktop")
    try:
        user = service(context, "configuration.ConfigurationProvider").createInstanceWithArguments(
            "com.sun.star.configuration.ConfigurationUpdateAccess",
            settings(nodepath="/org.openoffice.UserProfile/Data"),
        )
        for job in jobs:
            user.givenname = job["author"]
            user.commitChanges()
            document = desktop.loadComponentFromURL(
                Path(job["source"]).as_uri(), "_blank", 0, settings(Hidden=True)
            )
            document.RecordChanges = job["tracked"]
            for action, *arguments in job["edits"]:
                getattr(Editor(document, job["author"]), action)(*arguments)
            document.storeAsURL(Path(job["target"]).as_uri(), settings(FilterName="MS Word 2007 XML"))
            document.close(True)
    finally:
        desktop.terminate()


if __name__ == "__main__":
    _work(sys.argv[1], json.loads(sys.argv[2]))
