# shellcheck shell=bash
# Writing small Hazel scenes.

scene() {
    printf 'Scene: Untitled\nEntities:\n'
}

# entity ID NAME [LINE...]: one of the public dialect. The lines follow, indented as its keys are.
entity() {
    printf '  - Entity: %s\n    TagComponent:\n      Tag: %s\n    TransformComponent:\n' "$1" "$2"
    printf '      Translation: [0, 0, 0]\n      Rotation: [0, 0, 0]\n      Scale: [1, 1, 1]\n'
    shift 2
    [ $# -eq 0 ] || printf '    %s\n' "$@"
}

# branch ID NAME PARENT [CHILD...]: one of the later dialect.
branch() {
    printf '  - Entity: %s\n    TagComponent:\n      Tag: %s\n    Parent: %s\n    Children:\n' "$1" "$2" "$3"
    shift 3
    if [ $# -eq 0 ]; then echo '      []'; else printf '      - Handle: %s\n' "$@"; fi
    printf '    TransformComponent:\n      Position: [0, 0, 0]\n      Rotation: [0, 0, 0]\n      Scale: [1, 1, 1]\n'
}

# script_field NAME TYPE DATA: a script component, to follow an entity.
script_field() {
    printf '    ScriptComponent:\n      ClassName: Game.Thing\n      ScriptFields:\n'
    printf '        - Name: %s\n          Type: %s\n          Data: %s\n' "$@"
}

# sprite KEY VALUE: a sprite component with that texture, to follow an entity.
sprite() {
    printf '    SpriteRendererComponent:\n      Color: [1, 1, 1, 1]\n      %s: %s\n' "$1" "$2"
}

# project [HANDLE PATH]...: a project in the working directory, with a registry if any are given.
project() {
    mkdir -p Assets/Scenes Assets/Textures
    printf 'Project:\n  Name: Game\n  AssetDirectory: Assets\n' >Game.hproj
    [ $# -gt 0 ] || return 0
    echo '  AssetRegistryPath: AssetRegistry.hzr' >>Game.hproj
    { echo 'AssetRegistry:' && printf '  - Handle: %s\n    FilePath: %s\n    Type: Texture2D\n' "$@"; } >Assets/AssetRegistry.hzr
}

# id_of NAME [FILE]: the ID of the entity with that path of names.
id_of() {
    { scenetool ids "${2:-s.hazel}" || true; } | awk -F '\t' -v name="$1" '$2 == name { print $1 }'
}
