# shellcheck shell=bash
# Two branches of a small project, `ann` and `bob`, and their merge in real git.
. tests/support/suite.sh
. tests/support/projects.sh
. tests/support/unity_merging.sh

# meta PATH [SEED]: a GUID that follows from the seed, or else from the path.
meta() {
    printf 'fileFormatVersion: 2\nguid: %s\nDefaultImporter:\n  externalObjects: {}\n  userData: \n  assetBundleName: \n  assetBundleVariant: \n' \
        "$(md5sum <<<"${2:-$1}" | cut -c 1-32)" >"$1.meta"
}

folder() {
    mkdir -p "$1" && meta "$1"
}

# data PATH [USED...]: a Unity asset with two numbers, which refers to those assets.
data() {
    local path=$1 used
    shift
    { asset 'speed: 1' 'size: 1' 'colour: 1' && for used; do use "$used"; done; } >"$path"
    meta "$path"
}

# use PATH: a field that refers to that asset.
use() {
    echo "  uses_$(basename "${1%.*}"): {fileID: 11400000, guid: $(guid "$1"), type: 2}"
}

move() {
    mv "$1" "$2" && mv "$1.meta" "$2.meta"
}

remove() {
    rm -r "$1" "$1.meta"
}

unity_project() {
    mkdir -p ProjectSettings Assets
    echo 'm_EditorVersion: 2022.3.1f1' >ProjectSettings/ProjectVersion.txt
    data Assets/Rock.asset
    data Assets/Level.asset
}

# tscn PATH UID [LINE...]: a Godot scene. The lines come before its nodes.
tscn() {
    local path=$1 uid=$2
    shift 2
    mkdir -p "$(dirname "$path")"
    { printf '[gd_scene format=3%s]\n\n' "${uid:+ uid=\"uid://$uid\"}" && { [ $# = 0 ] || printf '%s\n' "$@" ''; }; } >"$path"
    printf '[node name="%s" type="Node2D"]\nposition = Vector2(1, 1)\nrotation = 1.0\nz_index = 1\n' "$(basename "$path" .tscn)" >>"$path"
}

# placing PATH UID USED: a Godot scene with an instance of another.
placing() {
    tscn "$1" "$2" "[ext_resource type=\"PackedScene\" $(sed -n '1s/.* \(uid="[^"]*"\).*/\1 /p' "$3")path=\"res://$3\" id=\"1\"]"
    printf '\n[node name="Part" parent="." instance=ExtResource("1")]\n' >>"$1"
}

godot_project() {
    printf 'config_version=5\n\n[application]\n\nconfig/features=PackedStringArray("4.4")\n' >project.godot
    tscn props/rock.tscn brock
}

# branches ANN BOB: commits what is there, and then what each of the two commands does, on a branch of its own.
branches() {
    local name
    commit && scenetool init -q && commit
    for name in ann bob; do
        git checkout -q -b $name main
        eval "$1"
        git add -A && GIT_AUTHOR_NAME=$name git commit -q --no-verify -m "work of $name"
        shift
    done
}

start_merge() {
    git merge --no-commit --no-ff "$1" >"$OUT" 2>&1 || [ -e .git/MERGE_HEAD ]
}

# both_ways FUNCTION: calls it in a stopped merge into each branch. $ANN and $BOB say which side each is.
both_ways() {
    local way
    for way in 'ann bob ours theirs' 'bob ann theirs ours'; do
        # shellcheck disable=SC2034
        read -r OURS THEIRS ANN BOB <<<"$way"
        cp -a . "../$OURS" && cd "../$OURS" || return
        git checkout -q "$OURS" && start_merge "$THEIRS"
        "$1"
        cd ../work || return
        [ -z "${ONE_WAY:-}" ] || break
    done
}

# The index is whole and sound, the work tree is the same, and another run finds nothing to do.
is_finished() {
    is "$(git ls-files -u && git diff --name-only && git ls-files -o --exclude-standard)" ""
    expect 0 scenetool resolve
    is "$(cat "$OUT")" 'no files need merging'
    expect 0 scenetool check --strict
}

# settles [OPTION...]: `resolve` finishes the merge, as `merge-tree` does. What it said is in $HOME/said.
settles() {
    expect 0 scenetool resolve "$@"
    cp "$OUT" "$HOME/said"
    is_finished
    expect 0 scenetool merge-tree "$OURS" "$THEIRS" "$@"
    git diff --exit-code --cached "$(cat "$OUT")" >&2
}

# asks TEXT: `resolve` and `merge-tree` both leave a question with this text, and git cannot commit.
asks() {
    expect 1 scenetool merge-tree "$OURS" "$THEIRS"
    has "$ERR" "$1"
    expect 1 scenetool resolve
    has "$OUT" "$1"
    [ -n "$(git ls-files -u)" ]
}

# files FOLDER: the tracked files there, without sidecars, on one line.
files() {
    git ls-files "$1" | grep -v '\.\(meta\|import\|uid\)$' | sed "s|^$1/||" | paste -sd ' '
}
