"""pandoc and LibreOffice, as independent judges of Word files."""

import subprocess
import zipfile
from pathlib import Path


def pandoc(file: Path, *options: str, to: str = "gfm") -> str:
    """The file as pandoc reads it. An option such as `--track-changes=reject` says how."""
    command = ["pandoc", str(file), f"--to={to}", "--wrap=none", *options]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def soffice_command(folder: Path, *arguments: str) -> list[str]:
    """With a profile in `folder`, since a second run with the same profile hands its work to the first."""
    return ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless", *arguments]


def saved_by_libreoffice(file: Path, folder: Path, ending: str = "docx") -> Path:
    """Opens the file, and saves it in `folder` in the format that `ending` names."""
    command = soffice_command(folder, "--convert-to", ending, "--outdir", str(folder), str(file))
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    return folder / f"{file.stem}.{ending}"


def parts_of(file: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
