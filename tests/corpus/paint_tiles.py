#!/usr/bin/python3
"""paint_tiles.py SCENE FOLDER: writes base, ours, theirs and wanted.unity. Each side erases cells of the largest tilemap,
repaints others, adds one with a sprite of its own, and numbers the sprite table its own way.
paint_tiles.py SCENE: prints each cell of that tilemap with its sprite, and fails if a slot is miscounted."""
import re
import sys
from collections import Counter
from pathlib import Path

CELL = re.compile(r"  - first: (\{.*\})\n((?:    .*\n)+)")
SLOT = re.compile(r"  - m_RefCount: (\d+)\n    m_Data: (\{[^}]*\})\n")
INDEX = re.compile(r"(?<=m_TileSpriteIndex: )\d+")


def split(text):
    """The text before the cells, the cells, what lies between, the sprite table, and the rest."""
    found = re.finditer(r"  m_Tiles:\n((?:  - first.*\n(?:    .*\n)+)+)((?s:.*?)  m_TileSpriteArray:\n)((?:  - m_Ref.*\n(?:    .*\n)+)+)", text)
    match = max(found, key=lambda m: len(m[1]), default=None)
    if not match:
        sys.exit(1)
    return text[: match.start(1)], match[1], match[2], match[3], text[match.end() :]


def read_cells(parts):
    slots = SLOT.findall(parts[3])
    cells = {place: (body, int(INDEX.search(body)[0])) for place, body in CELL.findall(parts[1])}
    uses = Counter(index for _, index in cells.values())
    assert all(int(count) == uses[i] for i, (count, _) in enumerate(slots)), "a slot is miscounted"
    return {place: (body, slots[i][1] if i < len(slots) else None) for place, (body, i) in cells.items()}


def write(path, parts, cells, backwards):
    uses = Counter(sprite for _, sprite in cells.values() if sprite)
    table = sorted(uses, reverse=backwards)
    rows = "".join(f"  - first: {place}\n" + (INDEX.sub(str(table.index(sprite)), body) if sprite else body) for place, (body, sprite) in cells.items())
    slots = "".join(f"  - m_RefCount: {uses[sprite]}\n    m_Data: {sprite}\n" for sprite in table)
    path.write_text(parts[0] + rows + parts[2] + slots + parts[4])


def painted(cells, original, side):
    cells = dict(cells)
    places = list(original)
    body, sprite = original[places[-1]]
    for place in places[side::8]:
        del cells[place]
    for place in places[side + 2 :: 8]:
        cells[place] = (original[place][0], sprite)
    cells[f"{{x: {side}, y: 9000, z: 0}}"] = (body, f"{{fileID: 21300000, guid: {side + 1:032}, type: 3}}")
    return cells


def main(scene, folder=None):
    parts = split(Path(scene).read_text())
    cells = read_cells(parts)
    if folder is None:
        print(sorted((place, " ".join(str(sprite).split())) for place, (_, sprite) in cells.items()))
        return
    if len(cells) < 8:
        sys.exit(1)
    Path(folder, "base.unity").write_text("".join(parts))
    write(Path(folder, "ours.unity"), parts, painted(cells, cells, 0), False)
    write(Path(folder, "theirs.unity"), parts, painted(cells, cells, 1), True)
    write(Path(folder, "wanted.unity"), parts, painted(painted(cells, cells, 0), cells, 1), False)


main(*sys.argv[1:])
