"""Documents that several tests write in."""

BOOK = "".join(f"## Part {n}\n\n{f'Sentence of part {n}. ' * 12}\n\n" for n in range(300))
