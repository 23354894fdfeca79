import sys
from pathlib import Path

from . import reference, typescript

OUTPUTS = {
    Path("editor/client/src/protocol/generated.ts"): typescript.render,
    Path("docs/tools.md"): reference.render,
}

for path, render in OUTPUTS.items():
    if "--check" not in sys.argv:
        path.write_text(render(), encoding="utf-8")
    elif path.read_text(encoding="utf-8") != render():
        sys.exit(f"{path} is stale: run `make generate`")
