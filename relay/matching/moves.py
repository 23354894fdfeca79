"""Recognising, in new text, phrases that were taken from elsewhere in the quote."""

from typing import NamedTuple

from .atoms import atoms_of, spelled


class Phrase(NamedTuple):
    quoted: str
    written: str
    atoms: range
    """What leaves the text if the phrase moves"""


def with_phrases(inserts: list[str], phrases: list[Phrase]) -> tuple[list[str], list[Phrase]]:
    """The inserts with each phrase, at most once, as the text writes it; and the phrases that were used."""
    waiting = {phrase.quoted: phrase for phrase in sorted(phrases, key=lambda phrase: len(phrase.written))}
    sizes: dict[str, set[int]] = {}
    for quoted in waiting:
        atoms = atoms_of(quoted)
        sizes.setdefault(atoms[0].raw, set()).add(len(atoms))
    used: list[Phrase] = []

    def rewritten(insert: str) -> str:
        atoms, parts, index = atoms_of(insert), [], 0
        while index < len(atoms):
            part, end = atoms[index].raw, index + 1
            for size in sorted(sizes.get(part, ()), reverse=True):
                if phrase := waiting.pop(spelled(atoms[index : index + size]), None):
                    used.append(phrase)
                    part, end = phrase.written, index + size
                    break
            parts.append(part)
            index = end
        return "".join(parts)

    return [rewritten(insert) if waiting else insert for insert in inserts], used
