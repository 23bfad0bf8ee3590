# shellcheck shell=bash
# Projects of many assets, in folders of a hundred. Each takes the number of assets.

# make_folders COUNT FOLDER...
make_folders() {
    local folder
    for folder in "${@:2}"; do seq -f "$folder/%.0f" 0 $(($1 / 100)) | xargs mkdir -p; done
}

# Four fifths are pictures in art/, and each of the rest is a scene that shows four of them.
godot_assets() {
    printf 'config_version=5\n' >project.godot
    make_folders $(($1 * 4 / 5)) art && make_folders $(($1 / 5)) scenes
    awk -v count="$1" 'function uid(n) { n = sprintf("%07d", n); gsub(/9/, "a", n); return "uid://b" n }
    function picture(n) { return "art/" int(n / 100) "/" n ".png" }
    BEGIN {
        for (i = 0; i < count * 4 / 5; i++) {
            file = picture(i); printf "" >file; close(file); file = file ".import"
            printf "[remap]\n\nimporter=\"texture\"\ntype=\"CompressedTexture2D\"\nuid=\"%s\"\n\n[deps]\n\n", uid(i) >file
            printf "source_file=\"res://%s\"\n\n[params]\n\n", picture(i) >file
            for (j = 0; j < 16; j++) printf "process/setting_%d=false\n", j >file
            close(file)
        }
        for (i = 0; i < count / 5; i++) {
            file = "scenes/" int(i / 100) "/" i ".tscn"
            printf "[gd_scene format=3 uid=\"%s\"]\n\n", uid(count + i) >file
            for (j = 0; j < 4; j++)
                printf "[ext_resource type=\"Texture2D\" uid=\"%s\" path=\"res://%s\" id=\"%d\"]\n", uid(4 * i + j), picture(4 * i + j), j >file
            printf "\n[node name=\"Prop\" type=\"Node2D\"]\n" >file
            for (j = 0; j < 12; j++)
                printf "\n[node name=\"Part%d\" type=\"Sprite2D\" parent=\".\"]\nposition = Vector2(%d, 8)\ntexture = ExtResource(\"%d\")\n", j, j, j % 4 >file
            close(file)
        }
    }'
}

# A third each, in Assets/Game, are pictures, materials that show one, and prefabs of four objects with one.
unity_assets() {
    mkdir ProjectSettings && echo 'm_EditorVersion: 2022.3.10f1' >ProjectSettings/ProjectVersion.txt
    make_folders $(($1 / 3)) Assets/Game
    awk -v count="$(($1 / 3))" 'function guid(kind, n,    id) {
        srand(6 * n + kind)
        while (length(id) < 32) id = id sprintf("%04x", rand() * 65536)
        return id
    }
    function meta(file, id, importer, settings,    k) {
        close(file); file = file ".meta"
        printf "fileFormatVersion: 2\nguid: %s\n%s:\n  externalObjects: {}\n", id, importer >file
        for (k = 0; k < settings; k++) printf "  importSetting%d: 0\n", k >file
        close(file)
    }
    function object(file, class, id, type) { printf "--- !u!%d &%d\n%s:\n  m_ObjectHideFlags: 0\n", class, id, type >file }
    BEGIN {
        header = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:"
        meta("Assets/Game", guid(4, 0), "DefaultImporter", 0)
        for (i = 0; i <= count / 100; i++) meta("Assets/Game/" i, guid(5, i), "DefaultImporter", 0)
        for (i = 0; i < count; i++) {
            stem = "Assets/Game/" int(i / 100) "/" i
            file = stem ".png"; printf "" >file; meta(file, guid(1, i), "TextureImporter", 90)
            file = stem ".mat"; print header >file; object(file, 21, 2100000, "Material")
            printf "  m_MainTex: {fileID: 2800000, guid: %s, type: 3}\n  m_Floats:\n", guid(1, i) >file
            for (j = 0; j < 40; j++) printf "  - _Property%d: 0.5\n", j >file
            meta(file, guid(2, i), "NativeFormatImporter", 2)
            file = stem ".prefab"; print header >file
            for (j = 10; j <= 40; j += 10) {
                object(file, 1, j, "GameObject")
                printf "  m_Component:\n  - component: {fileID: %d}\n  - component: {fileID: %d}\n  m_Name: Part%d\n", j + 1, j + 2, j >file
                object(file, 4, j + 1, "Transform")
                printf "  m_GameObject: {fileID: %d}\n  m_LocalPosition: {x: 0, y: 0, z: 0}\n  m_Father: {fileID: %d}\n", j, (j > 10) * 11 >file
                print (j > 10 ? "  m_Children: []" : "  m_Children:\n  - {fileID: 21}\n  - {fileID: 31}\n  - {fileID: 41}") >file
                object(file, 23, j + 2, "MeshRenderer")
                printf "  m_GameObject: {fileID: %d}\n  m_Materials:\n  - {fileID: 2100000, guid: %s, type: 2}\n", j, guid(2, i) >file
                for (k = 0; k < 30; k++) printf "  m_RendererSetting%d: 0\n", k >file
            }
            meta(file, guid(3, i), "PrefabImporter", 2)
        }
    }'
}
