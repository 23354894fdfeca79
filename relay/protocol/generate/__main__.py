from pathlib import Path

from . import reference, typescript, write_or_check

write_or_check(Path("editor/client/src/protocol/generated.ts"), typescript.render())
write_or_check(Path("docs/tools.md"), reference.render())
