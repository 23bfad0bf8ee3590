#!/bin/bash
# seed.sh FOLDER: fills a folder for each fuzz target with inputs made from the tests and their data.
set -eu
export SEEDS=$1
mkdir -p "$SEEDS"/{yaml,small,stored,pack,hazel,unity,godot,merge,resolve,package,import,terrain}

# shellcheck source=tests/fuzz/record.sh
(source tests/fuzz/record.sh && tests/run tests/cli/{check,entities,fix,ids,merge,mv,pack_contents,refs,render,resolve_assets,save}*.sh) || true

cd testdata
cp pack/hazel/Assets/Scenes/*.hazel instances/unity/Assets/*.{meta,prefab} settings/.scenetool.yaml "$SEEDS/yaml"
cp settings/.scenetool.yaml baseline/1.json pack/version1.ids instances/godot/*.{tscn,import,uid} "$SEEDS/small"
cp state/*.state history/1/history* journal/1/state/pending journal/3/*.pending pack/*.pending decisions/1/* "$SEEDS/stored"
cp pack/version1.pack "$SEEDS/pack"
cp drawing/terrain*.bin "$SEEDS/terrain"
for project in pack/*/ instances/*/; do
    for option in --level={0,1} --strip-paths; do
        "$BUILD/scenetool" pack "$project" --all --no-cache --level=0 "$option" -o "$SEEDS/pack/${project//\//-}$option"
    done
done >/dev/null 2>&1

game=$(mktemp -d)
trap 'rm -r "$game"' EXIT
cp -r pack/garden/. "$game"
../tests/support/import_settings.py "$game"
for source in "$game"/settings/*.{png,wav,ogg,mp3,csv}; do
    { sed '1,/^\[params/d' "$source.import" && echo "== ${source##*/}" && head -c 4000 "$source"; } >"$SEEDS/import/${source##*/}"
done
"$BUILD/scenetool" pack pack/garden --no-cache -q -o "$game/garden.pck" 2>/dev/null
"$BUILD/scenetool" unpack "$game/garden.pck" -q -o "$game/files"
cp pack/values/*.{tscn,tres} "$game/garden.pck" "$game"/files/text/*.translation "$game"/files/.godot/imported/*.sample "$SEEDS/package"
"$BUILD/scenetool" pack pack/unity -q -o "$game/unity.unitypackage" 2>/dev/null
zcat "$game/unity.unitypackage" | head -c 8192 >"$SEEDS/package/tar"
