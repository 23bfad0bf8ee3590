"""Makes a Godot 4 game in the working directory, with two commits. The second has one change of each kind."""
import base64
import pathlib
import struct
import subprocess
import zlib

GRASS, STONE, BROWN, RED, BLUE = (40, 120, 50), (150, 150, 150), (110, 70, 30), (200, 30, 30), (30, 60, 200)
COLUMNS, ROWS = 200, 100


def png(path, *colors):
    """Squares of 16 pixels side by side, each with a darker left column."""
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))
    row = b"\0" + b"".join(bytes(level // 2 for level in color) + bytes(color) * 15 for color in colors)
    header = b"IHDR" + struct.pack(">IIBBBBB", 16 * len(colors), 16, 8, 2, 0, 0, 0)
    pathlib.Path(path).write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + zlib.compress(row * 16)) + chunk(b"IEND"))


def node(name, kind, parent, *fields):
    source = kind if kind.startswith("instance") else f'type="{kind}"'
    return "\n".join([f'[node name="{name}" {source}' + (f' parent="{parent}"]' if parent else "]"), *fields, ""])


def sprite(name, parent, x, y, texture="rock"):
    return node(name, "Sprite2D", parent, f"position = Vector2({x}, {y})", "scale = Vector2(3, 3)", f'texture = ExtResource("{texture}")')


def scene(path, uses, *sections):
    resources = [f'[ext_resource type="{"Texture2D" if used.endswith("png") else "PackedScene"}" path="res://{used}" '
                 f'id="{used.split(".")[0]}"]' for used in uses]
    pathlib.Path(path).write_text("\n".join(["[gd_scene format=4]", *resources, *sections]))


def ground(is_new):
    cells = {(x, y): 0 for y in range(ROWS) for x in range(COLUMNS)}
    if is_new:
        cells[150, 70] = 1
        del cells[152, 70]
    data = b"\0\0" + b"".join(struct.pack("<6h", x, y, 0, tile, 0, 0) for (x, y), tile in cells.items())
    return node("Ground", "TileMapLayer", ".", f'tile_map_data = PackedByteArray("{base64.b64encode(data).decode()}")',
                'tile_set = SubResource("set")')


def meadow(is_new):
    chest = 'instance=ExtResource("chest")'
    scene("meadow.tscn", ["tiles.png", "rock.png", "tree.png", "chest.tscn"],
          '[sub_resource type="TileSetAtlasSource" id="atlas"]\ntexture = ExtResource("tiles")\n0:0/0 = 0\n1:0/0 = 0',
          '[sub_resource type="TileSet" id="set"]\nsources/0 = SubResource("atlas")',
          '[sub_resource type="RectangleShape2D" id="box"]\nsize = Vector2(200, 100)' * is_new,
          node("Meadow", "Node2D", ""),
          ground(is_new),
          node("Camera", "Camera2D", ".", "position = Vector2(576, 324)"),
          sprite("Cart", ".", 500 if is_new else 300, 200), sprite("Wheel", "Cart", 0, 32),
          sprite("Rock", ".", 900, 500), sprite("Tree", ".", 800, 200, "tree"),
          sprite("Well", ".", 1800, 1200) * (not is_new), sprite("Stray", ".", 90000, 0) * is_new,
          node("Trap", "Area2D", ".", "position = Vector2(2400, 400)") * is_new,
          node("Shape", "CollisionShape2D", "Trap", 'shape = SubResource("box")') * is_new,
          node("<img src=x onerror=alert(1)>", "Marker2D", ".", "position = Vector2(2000, 800)", f"gizmo_extents = {20 + is_new}.0"),
          node("Chest", chest, ".", "position = Vector2(1400, 900)"),
          node("Hud", "CanvasLayer", "."),
          node("Life", "ColorRect", "Hud", "offset_right = 200.0", "offset_bottom = 40.0", f"color = Color(1, {int(is_new)}, 0, 1)"),
          node("Notes", "Node", ".", f'metadata/story = "</script>{is_new}"',
               *[f"metadata/note_{i} = {i + is_new}" for i in range(20)]))
    scene("cave.tscn", ["chest.tscn"], node("Cave", "Node2D", ""), node("Chest", chest, "."))


def commit(is_new):
    meadow(is_new)
    png("tiles.png", GRASS, STONE)
    png("rock.png", BROWN)
    png("tree.png", RED if is_new else BLUE)
    scene("chest.tscn", ["rock.png"], node("Chest", "Node2D", ""), sprite("Lid", ".", 0, -10 * is_new))
    pathlib.Path("rules.tres").write_text(f'[gd_resource type="Resource" format=3]\n[resource]\nlives = {3 + is_new}\n')
    subprocess.run(["git", "add", "."], check=True)
    subprocess.run(["git", "-c", "user.name=Test", "-c", "user.email=test@localhost", "commit", "-qm", "Meadow"], check=True)


pathlib.Path("project.godot").write_text("config_version=5\n[rendering]\ntextures/canvas_textures/default_texture_filter=0\n")
subprocess.run(["git", "init", "-q"], check=True)
commit(False)
commit(True)
