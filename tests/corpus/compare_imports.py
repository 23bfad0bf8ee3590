#!/usr/bin/env python3
"""compare_imports.py FOLDER PCK: loads each imported or converted resource of the package in the real Godot 4, once from
there and once from the folder that the editor has imported, and prints a line of tab-separated columns for it:

    equal PATH
    near PATH MEAN_ERROR    for a texture whose pixels differ, on a scale of 255
    different PATH WHAT
"""
import csv
import json
import os
import pathlib
import subprocess
import sys
import tempfile

SCRIPT = pathlib.Path(__file__).resolve().parent.parent / "support" / "godot_resources.gd"


def imported_paths(package):
    listing = json.loads(subprocess.check_output(["scenetool", "ls", "--format", "json", package]))
    paths = [asset["path"] for asset in listing["assets"]]
    made = [path for path in paths if path.endswith((".import", ".remap", ".translation"))]
    return [path.removesuffix(".import").removesuffix(".remap") for path in made]


def translation_keys(folder):
    keys = {"no such key"}
    for table in folder.rglob("*.csv"):
        text = table.read_text(encoding="utf-8-sig", errors="replace").splitlines(keepends=True)
        for delimiter in ",;\t":
            keys.update(row[0] for row in csv.reader(text, delimiter=delimiter) if row)
    return sorted(keys | {key.replace("\\n", "\n") for key in keys})


def load_facts(where, request, out):
    out.mkdir()
    command = [os.environ["GODOT4"], "--headless", "--quit-after", "3", *where, "--script", SCRIPT, "--", request, out]
    subprocess.run(command, cwd=out, capture_output=True, timeout=600, check=False)
    return json.loads((out / "facts.json").read_text())


def mean_error(ours, theirs):
    """Colours count as far as they show. A large image is sampled. Theirs has no mipmaps if it was compressed."""
    starts = range(0, len(theirs), 4 * (len(theirs) // 200000 | 1))
    total = 0
    for at in starts:
        a, b = ours[at : at + 4], theirs[at : at + 4]
        if a != b:
            total += abs(a[3] - b[3]) + sum(abs(a[i] * a[3] - b[i] * b[3]) for i in range(3)) / 255
    return total / 4 / len(starts)


def compare(path, ours, theirs, our_pixels, their_pixels):
    if theirs.get("format") == "compressed":
        ours["format"] = "compressed"
    wrong = [f"{key}: {ours.get(key)!r}, not {theirs.get(key)!r}" for key in sorted(ours.keys() | theirs.keys())
             if ours.get(key) != theirs.get(key)]
    if wrong or not ours["class"]:
        return "different", path, "; ".join(wrong) or "neither loads"
    if not our_pixels.exists() or our_pixels.read_bytes() == their_pixels.read_bytes():
        return "equal", path
    return "near", path, f"{mean_error(our_pixels.read_bytes(), their_pixels.read_bytes()):.2f}"


def main():
    folder, package = (pathlib.Path(argument).resolve() for argument in sys.argv[1:])
    paths = imported_paths(package)
    with tempfile.TemporaryDirectory() as name:
        work = pathlib.Path(name)
        request = work / "request.json"
        request.write_text(json.dumps({"paths": ["res://" + path for path in paths], "keys": translation_keys(folder)}))
        ours = load_facts(["--main-pack", package], request, work / "ours")
        theirs = load_facts(["--path", folder], request, work / "theirs")
        for number, path in enumerate(paths):
            pixels = (work / side / str(number) for side in ("ours", "theirs"))
            print(*compare(path, ours[number], theirs[number], *pixels), sep="\t")


main()
