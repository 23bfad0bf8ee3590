# shellcheck shell=bash
# Seeds for the fuzzers, from the shell suites: with these functions exported, each command that a suite runs is
# kept in $SEEDS as a bundle of its words and the files that it was given.

bundle() {
    local file
    for file; do
        printf '\n== %s\n' "${file#./}"
        [[ $file = *.png ]] || cat "$file"
    done
}

keep_seed() {
    local draft=$SEEDS/draft-$BASHPID target=$1
    cat >"$draft"
    if [ "$target" = project ]; then
        target=hazel
        ! grep -aq '^%YAML' "$draft" || target=unity
        ! grep -aq '^\[gd_' "$draft" || target=godot
    fi
    [ "$(wc -c <"$draft")" -gt 16000 ] || mv "$draft" "$SEEDS/$target/$(cksum <"$draft" | tr ' ' -)"
    rm -f "$draft"
}

# record_commits OURS THEIRS
record_commits() {
    local base prefix=ours/ side path
    base=$(git merge-base "$1" "$2")
    git ls-tree -r --name-only "$base" | while read -r path; do printf '\n== %s\n' "$path" && git show "$base:$path"; done
    for side; do
        git diff --no-renames --name-only "$base" "$side" | while read -r path; do
            printf '\n== %s\n' "$prefix$path" && git show "$side:$path"
        done
        prefix=theirs/
    done
}

record_command() {
    local files words=()
    if [ "$1" = merge ]; then
        bundle "${@:2:3}" | keep_seed merge
        return
    elif [ "$1" = merge-tree ]; then
        record_commits "$2" "$3" | keep_seed resolve
        return
    fi
    [[ " check ids fix query get set add dup rm mv refs pack render pick " = *" $1 "* ]] || return
    mapfile -t files < <(find . -name .git -prune -o -name .scenetool -prune -o -type f -size -32 -print)
    [ "${#files[@]}" -le 30 ] || return
    while [ $# -gt 0 ]; do
        case $1 in
        -o | --format | --seed | --size | --pick-map | --legend) shift ;;
        *) words+=("$1") ;;
        esac
        shift
    done
    { printf '%s\n' "${words[@]}" && bundle "${files[@]}"; } | keep_seed project
    [ "${words[0]}" != set ] || { printf '%s\n' world "${words[@]:1}" && bundle "${files[@]}"; } | keep_seed project
}

scenetool() {
    (set +eE && trap - ERR && record_command "$@") </dev/null >/dev/null 2>&1 || true
    command scenetool "$@"
}

export -f bundle keep_seed record_commits record_command scenetool
