"""unity_terrain.py VERSION GUID: prints a TerrainData in that version of Unity's binary format.

testdata/drawing/terrain15.bin and terrain22.bin were made with it, with a GUID of all twos.

It has 3x3 heights, of which the last is the highest. Its first layer is null, its second has the GUID, and it is
painted all over with the second.
"""
import struct
import sys

VERSION, GUID = int(sys.argv[1]), sys.argv[2]


def vector(name, element):
    return name, [("Array", [("size", 4), ("data", element)])]


def layout(node, depth=0):
    """A node is a name, and then a size or its members. This yields them as the file lists them."""
    name, content = node
    yield depth, name, content if isinstance(content, int) else -1
    for member in () if isinstance(content, int) else content:
        yield from layout(member, depth + 1)


def class_entry(number, members):
    nodes, names = b"", b""
    for depth, name, size in layout(("Base", members)):
        is_array = name == "Array"
        nodes += struct.pack("<HBBIIiiI", 1, depth, is_array, 0, len(names), size, 0, 0x4000 * is_array)
        nodes += bytes(8 * (VERSION >= 19))
        names += name.encode() + b"\0"
    head = struct.pack("<I", number) + bytes(3 * (VERSION >= 17) + 16)
    return head + struct.pack("<II", names.count(0), len(names)) + nodes + names + bytes(4 * (VERSION >= 21))


REFERENCE = [("m_FileID", 4), ("m_PathID", 8)]
OBJECTS = [
    (28, 7, [("m_Width", 4), ("m_TextureFormat", 4), vector("image data", 1)], struct.pack("<3I4B", 1, 5, 4, 0, 0, 255, 0)),
    (156, 15600000,
     [vector("m_Name", 1),
      ("m_SplatDatabase", [vector("m_TerrainLayers", REFERENCE), vector("m_AlphaTextures", REFERENCE)]),
      ("m_Heightmap", [vector("m_Heights", 2), ("m_Scale", 12)])],
     struct.pack("<I4s IIQIQ IIQ I16xh2x3f", 1, b"a", 2, 0, 0, 1, 5, 1, 0, 7, 9, 32766, 2, 4, 2)),
]
DATA_START = 2048

file = struct.pack(">8xII4x", VERSION, DATA_START) + (struct.pack(">12xQ8x", DATA_START) if VERSION >= 22 else b"")
file += b"1.0\0" + struct.pack("<IBI", 0, 1, len(OBJECTS))
file += b"".join(class_entry(number, members) for number, _, members, _ in OBJECTS) + struct.pack("<I", len(OBJECTS))
data = b""
for index, (number, file_id, _, content) in enumerate(OBJECTS):
    file += bytes(-len(file) % 4)
    file += (struct.pack("<QQII", file_id, len(data), len(content), index) if VERSION >= 22 else
             struct.pack("<QIII5x", file_id, len(data), len(content), number))
    data += content
file += struct.pack("<IIx", 0, 1) + bytes.fromhex(GUID[::-1])[::-1] + bytes(5)
sys.stdout.buffer.write(file.ljust(DATA_START, b"\0") + data)
