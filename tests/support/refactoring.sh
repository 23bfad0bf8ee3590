# shellcheck shell=bash
# Seeded random renames, reparents, moves and replaces, and small games in which they have much to follow.
# shellcheck disable=SC2016 # `$` is GDScript's

# An inherited scene, instances, scripts, animations and connections, which all name the same nodes.
godot_orchard() {
    write tree.gd 'extends Node2D' '@export var aim: Node' '@onready var parts = [$Trunk/Crown/Leaf, %Crown, get_node("Trunk/Roots")]'
    write leaf.gd 'extends Node2D' '@onready var roots = $"../../Roots"'
    write main.gd 'extends Node2D' '@onready var fruit = $Hill/Big/Trunk/Crown/Fruit' '@onready var crown = $"Small/%Crown"'
    write bark.tres '[gd_resource type="CanvasItemMaterial" format=3]' '[resource]'
    write sway.tres '[gd_resource type="Animation" format=3]' '[resource]' 'tracks/0/type = "value"' \
        'tracks/0/path = NodePath("Trunk/Crown:rotation")'
    scene tree.tscn "$(uses tree.gd)" "$(uses leaf.gd)" "$(uses sway.tres)" "$(uses bark.tres)" \
        '[sub_resource type="AnimationLibrary" id="all"]' '_data = {"sway": ExtResource("sway")}' \
        '[node name="Tree" type="Node2D" node_paths=PackedStringArray("aim")]' 'script = ExtResource("tree")' 'aim = NodePath("Trunk/Roots")' \
        "$(node Trunk .)" 'material = ExtResource("bark")' 'position = Vector2(10, 0)' \
        "$(node Crown Trunk)" 'unique_name_in_owner = true' 'position = Vector2(0, -40)' \
        "$(node Leaf Trunk/Crown)" 'script = ExtResource("leaf")' "$(node Roots Trunk)" \
        "$(node Branch .)" 'position = Vector2(4, 0)' 'rotation = 1.5707964' 'scale = Vector2(2, 2)' \
        "$(node Player . AnimationPlayer)" 'libraries = {"": SubResource("all")}'
    scene apple.tscn "$(uses tree.tscn)" "$(instance Apple '' tree)" '[node name="Crown" parent="Trunk"]' 'visible = false' \
        "$(node Fruit Trunk/Crown)"
    scene main.tscn "$(uses apple.tscn)" "$(uses tree.tscn)" "$(uses main.gd)" "$(node Main '')" 'script = ExtResource("main")' \
        "$(node Hill .)" "$(instance Big Hill apple)" "$(instance Small . tree)" \
        "$(node Wind . RemoteTransform2D)" 'remote_path = NodePath("../Small/Trunk/Crown/Leaf")' \
        '[connection signal="ready" from="Hill/Big/Trunk/Crown" to="Wind" method="show"]'
    godot_project
}

# hazel_entity ID NAME PARENT POSITION ROTATION TEXTURE CHILD...
hazel_entity() {
    printf '  - Entity: %s\n    TagComponent:\n      Tag: %s\n    Parent: %s\n    Children:\n' "${@:1:3}"
    if [ $# -gt 6 ]; then printf '      - Handle: %s\n' "${@:7}"; else echo '      []'; fi
    printf '    TransformComponent:\n      Position: [%s]\n      Rotation: [%s]\n      Scale: [1, 1, 1]\n' "$4" "$5"
    printf '    SpriteRendererComponent:\n      Color: [1, 1, 1, 1]\n      Texture: %s\n      TilingFactor: 1\n' "$6"
}

# The version of Hazel that has parents and a registry.
hazel_yard() {
    write Yard.hproj Project: '  Name: Yard' '  AssetDirectory: Assets' '  AssetRegistry: Assets/AssetRegistry.hzr' '  StartScene: Yard.hscene'
    write Assets/AssetRegistry.hzr Assets: '  - Handle: 8000000001' '    FilePath: Wood.png' '    Type: Texture' \
        '  - Handle: 8000000002' '    FilePath: Iron.png' '    Type: Texture' '  - Handle: 8000000003' '    FilePath: Yard.hscene' '    Type: Scene'
    touch Assets/{Wood,Iron}.png
    write Assets/Yard.hscene 'Scene: Yard' Entities: \
        "$(hazel_entity 7000000001 Cart 0 '5, 0, 0' '0, 0, 0' 8000000001 7000000002 7000000003)" \
        "$(hazel_entity 7000000002 Wheel 7000000001 '1, 2, 0' '0, 0, 0' 8000000002)" \
        "$(hazel_entity 7000000003 Lamp 7000000001 '0, 1, 0' '0, 0, 0' 8000000001)" \
        "$(hazel_entity 7000000004 Shed 0 '0, 0, 0' '0, 0, 1.57079637' 8000000001)"
}

findings() {
    { scenetool check --format json || true; } | jq -r '.findings[] | select(.severity != "info") | .rule' | sort
}

# pick_from COMMAND...: sets $picked to a random line of its output.
pick_from() {
    local lines
    mapfile -t lines < <("$@" | sort -u)
    picked=${lines[RANDOM % ${#lines[@]}]}
}

# attempt KIND REFUSALS ARGUMENT...: the edit is made, or is refused for a reason that the pattern allows.
attempt() {
    if scenetool "${@:3}" >"$OUT" 2>"$ERR"; then
        echo "$1" >>"$HOME/made"
    else
        grep -qE "$2" "$ERR" || fail "scenetool ${*:3}: $(cat "$ERR")"
    fi
}

used_assets() {
    scenetool refs --format json | jq -r '.references[] | select(.status == "found") | .to.path' | grep -E "[.]($1)$"
}

# A copy with an ID of its own takes the asset's place.
replace_with_copy() {
    local copy=${1%.*}_$2.${1##*.}
    sed '1s/ uid="[^"]*"//' "$1" >"$copy"
    echo "$copy" >>"$HOME/copies"
    if [ -e "$1.meta" ]; then
        sed "s/^guid: [0-9a-f]*/guid: $(md5sum <<<"$copy" | cut -c 1-32)/" "$1.meta" >"$copy.meta"
        echo "$copy.meta" >>"$HOME/copies"
    fi
    [ -z "$(find . -name '*.hzr')" ] || expect 0 scenetool fix --register
    attempt replace 'would break' replace "$1" "$copy"
}

# refactor_at_random ROUNDS EXTENSIONS: each round renames and reparents, and every other one moves an asset with
# one of these extensions, or replaces it. Each kind must succeed, and check must find nothing new.
refactor_at_random() {
    local before round entities id file picked
    RANDOM=${SEED:-1}
    before=$(findings)
    for round in $(seq "$1"); do
        entities=$(scenetool query . -q | cut -f 1,3)
        pick_from echo "$entities"
        IFS=$'\t' read -r id file <<<"$picked"
        attempt rename 'would break' set "$file" --id "$id" "name=Renamed $round"
        entities=$(scenetool query "$file" -q --expand | cut -f 1)
        pick_from scenetool query "$file" -q
        id=${picked%%$'\t'*}
        pick_from echo "$entities"
        attempt reparent 'would break|own parent|descendants|own file|no parents' set "$file" --id "$id" "parent=$picked"
        ((round % 2 == 0)) || continue
        pick_from used_assets "$2"
        if ((round % 4)); then
            attempt move 'nothing was moved' mv "$picked" "${picked%.*}_$round.${picked##*.}"
        else
            replace_with_copy "$picked" "$round"
        fi
    done
    is "$(sort -u "$HOME/made" | xargs)" "move rename reparent replace"
    is "$(comm -13 <(echo "$before") <(findings))" ""
}

# undo_to ORIGINAL: undoing every step must restore every byte. The copies were not made by a step.
undo_to() {
    while scenetool undo -q; do :; done
    xargs -d '\n' rm <"$HOME/copies"
    diff -r -x .scenetool -x .godot "$1" .
}
