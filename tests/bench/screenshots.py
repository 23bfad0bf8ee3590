"""Holds `scenetool render` against screenshots from the real Godot 3 and 4, with scripts off.

    screenshots.py CLONES SHOTS

screenshots.txt lists the scenes, by their paths in the folder CLONES. The engine's screenshots are kept in the folder
SHOTS and taken only once. Ours go beside them. It needs the packages python3-pil, xvfb, xauth and godot3, and Godot 4
in $GODOT4. `make bench` does not run it.
"""
import os
import pathlib
import re
import shutil
import statistics
import subprocess
import sys
import tempfile

from PIL import Image, ImageChops

HERE = pathlib.Path(__file__).resolve().parent
TOLERANCE = 8

# The tree is paused, so that nothing falls, plays or emits. Layout takes a few frames.
SCRIPT = """extends SceneTree
var frames = 0
var scene
func _initialize():
	paused = true
	scene = load(OS.get_environment("SCENE")).instantiate()
	root.add_child(scene)
func _process(_delta):
	frames += 1
	if frames == 6:
		if scene:
			root.get_texture().get_image().save_png(OS.get_environment("SHOT"))
		quit()
"""
GODOT_3_NAMES = {"instantiate": "instance", "_process": "_idle", "get_image": "get_data"}

# What would run scripts or refuse ours, or give the window another size than the viewport's.
SETTINGS = re.compile(r'^(\w+="\*?(res|uid)://.*|enabled=P.*|gdscript/warnings/.*|window/size/(window_\w+|test_\w+|mode|fullscreen)=.*)$', re.M)
SCRIPTS = re.compile(r"^script = .*$", re.M)


def remove(pattern, file):
    file.write_text(pattern.sub("", file.read_text(errors="surrogateescape")), errors="surrogateescape")


def run_engine(is_3, project, *arguments, **environment):
    engine = ["godot3"] if is_3 else [os.environ["GODOT4"], "--rendering-driver", "opengl3"]
    return subprocess.run(["xvfb-run", "-a", "-s", "-screen 0 2560x1600x24", "timeout", "300", *engine, "--audio-driver",
                    "Dummy", "--path", project, *arguments], env={**os.environ, "HOME": str(project), **environment},
                   stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE).stderr


def take_screenshots(original, shots):
    """`shots` maps scenes of one project to the files for their screenshots."""
    with tempfile.TemporaryDirectory() as scratch:
        project = pathlib.Path(shutil.copytree(original, pathlib.Path(scratch, "game")))
        is_3 = "config_version=4" in (project / "project.godot").read_text()
        remove(SETTINGS, project / "project.godot")
        for file in [*project.rglob("*.tscn"), *project.rglob("*.tres")]:
            remove(SCRIPTS, file)
        if not (project / (".import" if is_3 else ".godot/imported")).is_dir():
            run_engine(is_3, project, *(["--export-pack", "none", "none.pck"] if is_3 else ["--headless", "--import"]))
        script = SCRIPT
        for name, older in GODOT_3_NAMES.items() if is_3 else ():
            script = script.replace(name, older)
        (project / "screenshot.gd").write_text(script)
        for scene, shot in shots.items():
            errors = run_engine(is_3, project, "-s", "screenshot.gd", SCENE=f"res://{scene.relative_to(original)}",
                                SHOT=str(shot))
            if not shot.exists():
                sys.exit(f"Godot took no screenshot of {scene}:\n{errors.decode(errors='replace')[-2000:]}")
            if is_3:
                Image.open(shot).transpose(Image.FLIP_TOP_BOTTOM).save(shot)


def share_alike(theirs, ours):
    """The percentage of pixels in which no channel differs by more than the tolerance."""
    red, green, blue = ImageChops.difference(theirs.convert("RGB"), ours.convert("RGB")).split()
    counts = ImageChops.lighter(ImageChops.lighter(red, green), blue).histogram()
    return 100 * sum(counts[:TOLERANCE + 1]) / sum(counts)


def main(clones, folder):
    names = (HERE / "screenshots.txt").read_text().splitlines()
    shots = {clones / name: folder / (name.replace("/", "+") + ".png") for name in names}
    missing = {}
    for scene, shot in shots.items():
        if not shot.exists():
            missing.setdefault(next(p for p in scene.parents if (p / "project.godot").exists()), {})[scene] = shot
    for project, wanted in missing.items():
        take_screenshots(project, wanted)
    shares = []
    for scene, shot in shots.items():
        theirs, ours = Image.open(shot), shot.with_suffix(".ours.png")
        subprocess.run(["scenetool", "render", scene, "--size", "%dx%d" % theirs.size, "-o", ours], check=True,
                       capture_output=True)
        shares.append(share_alike(theirs, Image.open(ours)))
        print(f"{shares[-1]:5.1f}%  {scene.relative_to(clones)}")
    print(f"{statistics.median(shares):5.1f}%  is the median of {len(shares)}")


main(*(pathlib.Path(path).resolve() for path in sys.argv[1:]))
