# shellcheck shell=bash
# Small Unity and Godot projects to damage.

# project ENGINE: copies the sample into the working directory.
project() {
    cp -r "$TESTDATA/instances/$1/." .
}

# Commits everything, in a new repository if need be.
commit() {
    [ -e .git ] || git init -q -b main
    git add -A
    git -c gc.auto=0 commit -q --allow-empty -m work
}

guid() {
    sed -n 's/^guid: \([0-9a-f]*\).*/\1/p' "$1.meta"
}

uid() {
    grep -m1 -o 'uid://[a-z0-9]*' "$1" | head -n 1
}

# copy_asset FROM TO: with its .meta file, as a file manager would.
copy_asset() {
    cp -r "$1" "$2"
    cp "$1.meta" "$2.meta"
}

# new_meta PATH: gives it a GUID of its own.
new_meta() {
    printf 'fileFormatVersion: 2\nguid: %s\n' "$(md5sum <<<"$1" | cut -c 1-32)" >"$1.meta"
}

# documents FILE ID...: prints those documents of a Unity file.
documents() {
    local file=$1
    shift
    awk -v ids=" $* " '/^--- / { wanted = index(ids, " " substr($3, 2) " ") } wanted' "$file"
}

# add_to FILE: appends its input, which may have been made from the file.
add_to() {
    local text
    text=$(cat)
    printf '%s\n' "$text" >>"$1"
}

# coins ID...: a scene with an instance of the coin for each fileID, and no overrides.
coins() {
    printf '%%YAML 1.1\n%%TAG !u! tag:unity3d.com,2011:\n'
    for id; do
        printf -- '--- !u!1001 &%s\nPrefabInstance:\n  m_Modification:\n    m_TransformParent: {fileID: 0}\n' "$id"
        printf '    m_Modifications: []\n  m_SourcePrefab: {fileID: 100100000, guid: %s, type: 3}\n' \
            "$(guid Assets/Coin.prefab)"
    done
}

# found STATUS [ARGUMENT...]: checks, and prints each error and warning as `severity rule file`.
found() {
    local status=$1
    shift
    expect "$status" scenetool check --format json "$@"
    json '.findings[] | select(.severity != "info") | "\(.severity) \(.rule) \(.file)"'
}

# healthy [ARGUMENT...]: nothing to warn of, and nothing to fix.
# shellcheck disable=SC2120
healthy() {
    expect 0 scenetool check --strict "$@"
    expect 0 scenetool fix --format json "$@"
    is "$(json '.repairs | length')" 0
}

# crc TEXT: the hash by which a Unity clip lists a path or a field.
crc() {
    printf %s "$1" | gzip | tail -c 8 | od -An -tu4 -N4 | tr -d ' '
}

# After these, fix has no room to keep the files that come later in the alphabet.
add_large_meshes() {
    local name
    for name in A1 A2 A3 A4; do
        printf '%%YAML 1.1\n%%TAG !u! tag:unity3d.com,2011:\n--- !u!43 &4300000\nMesh:\n  _typelessdata: %020000000d\n' 0 >"Assets/$name.asset"
        new_meta "Assets/$name.asset"
    done
}
