#!/bin/bash
# check and ids on Hazel scenes and projects.
. tests/support/suite.sh
. tests/support/hazel.sh

# finds STATUS 'SEVERITY RULE LINE'...: all that check says of the working directory.
finds() {
    expect "$1" scenetool check --format json
    shift
    is "$(json '.findings[] | "\(.severity) \(.rule) \(.line)"')" "$(printf '%s\n' "$@")"
}

test_a_healthy_scene_passes_however_it_is_saved() {
    { scene && entity 1 Door && entity 18446744073709551615 'Tür' && script_field Key Entity 1; } >plain.hazel
    sed 's/$/\r/' plain.hazel >crlf.hazel
    { printf '\xef\xbb\xbf' && cat plain.hazel; } >bom.hazel
    printf '%s' "$(cat plain.hazel)" >unended.hazel
    sed 's/^  - /\n  # a note\n&/; s/Tag: Door/& # mine/; 1i---' plain.hazel >comments.hazel
    sed 's/^  //' plain.hazel >flush.hazel
    sed 's/Scale: \[1, 1, 1\]/Scale: *one/; 0,/\*one/s//\&one [1, 1, 1]/' plain.hazel >aliases.hazel
    cp plain.hazel 'no extension'
    finds 0
    for file in *; do
        expect 0 scenetool ids "$file" --format json
        is "$(json '[.ids[] | .id, .name]')" '["1","Door","18446744073709551615","Tür"]'
    done
}

test_a_message_shows_the_line_and_what_to_do() {
    { scene && entity 7 Door && entity 7 Copy; } >s.hazel
    expect 1 scenetool check s.hazel
    is "$(cat "$ERR")" "s.hazel:10:13: error: Copy: ID 7 is also used by Door on line 3 [duplicate-id]
    10 |   - Entity: 7
       |             ^
       = run \`scenetool fix\`"
    is "$(cat "$OUT")" "1 file checked: 1 error, 0 warnings"
}

test_ids_are_compared_as_the_engine_reads_them() {
    { scene && entity 8 A && entity 010 B && entity 0x8 C && entity '"9"' D; } >s.hazel
    finds 1 'error duplicate-id 10' 'error duplicate-id 17'
}

test_missing_zero_and_unreadable_ids_are_reported() {
    { scene && entity '' A && entity 0 B && entity 09 C && entity 18446744073709551616 D && entity 5 E; } >s.hazel
    finds 1 'error missing-id 3' 'error missing-id 10' 'error missing-id 17' 'error missing-id 24'
    expect 1 scenetool ids --format json
    is "$(json '[.ids[].status]')" '["missing","missing","missing","missing","ok"]'
}

test_a_placeholder_is_one_finding() {
    { scene && entity 555 A && entity 555 B && entity 555 C; } >s.hazel
    finds 1 'error duplicate-id 10'
    has "$OUT" "all 3 entities"
}

test_what_crashes_the_editor_is_reported() {
    {
        scene
        entity 1 A | grep -v Scale
        entity 2 B | sed 's/Rotation: .*/Rotation: [0, 0]/'
        entity 3 C | sed 's/Translation/Translaton/'
        entity 4 D Rigidbody2DComponent: '  BodyType: Floaty' '  FixedRotation: 1'
        entity 5 E && script_field Speed Float 1.5f
    } >s.hazel
    finds 1 'error missing-field 6' 'error bad-value 14' 'error missing-field 20' 'warning bad-value 31' \
        'error bad-value 32' 'error bad-value 45'
    has "$OUT" "did you mean Translation"
}

test_a_fork_need_not_have_the_keys_of_open_source_hazel() {
    printf 'Scene: a\nEntities:\n  - EntityID: 5\n    IdentityComponent:\n      Name: Box\n    TransformComponent:\n      Position: [0, 0, 0]\n      Size: [1, 1, 1]\n' >a.level
    finds 0
    is "$(id_of Box a.level)" 5
}

test_a_syntax_error_is_reported_on_its_line() {
    { scene && entity 1 A && entity 2 B; } >good
    sed '8s/\]//' good >a.hazel
    sed '12s/Tag: B/Tag: "B/' good >b.hazel
    sed '13s/^ //' good >c.hazel
    sed '5s/^ */\t/' good >d.hazel
    sed '10i<<<<<<< ours\n=======\n>>>>>>> theirs' good >e.hazel
    sed '10i=======' good >f.hazel
    : >g.hazel
    sed '5s/A/\x00/' good >h.hazel
    tr '\n' '\r' <good >i.hazel
    finds 1 'error syntax 8' 'error syntax 12' 'error syntax 13' 'error syntax 5' 'error conflict-markers 10' \
        'error conflict-markers 10' 'error syntax 1' 'error syntax 5' 'error syntax 1'
}

test_a_repeated_key_is_reported() {
    { scene && entity 1 A TagComponent: '  Tag: B'; } >s.hazel
    finds 0 'warning duplicate-key 10'
}

test_a_broken_hierarchy_is_reported() {
    { scene && branch 1 Cart 0 && branch 2 Wheel 1; } >a.hscene
    { scene && branch 1 Cart 0 2 && branch 2 Wheel 0; } >b.hscene
    { scene && branch 1 Hen 2 2 && branch 2 Egg 1 1; } >c.hscene
    { scene && branch 1 Cart 0 9 && branch 2 Wheel 8; } >d.hscene
    finds 1 'error hierarchy 16' 'error hierarchy 8' 'error hierarchy 3' 'warning dangling-reference 8' \
        'warning dangling-reference 16'
    has "$OUT" "Cart/Wheel: its parent, Cart, does not list it"
}

test_only_a_field_of_type_entity_is_a_reference() {
    { scene && entity 1 A && script_field Key Entity 99999999 && entity 2 B && script_field Seed ULong 99999999; } >s.hazel
    finds 0 'warning dangling-reference 15'
}

test_texture_paths_are_resolved_as_windows_saves_them() {
    project
    touch Assets/Textures/Brick.png
    {
        scene
        entity 1 A && sprite TexturePath 'Textures\Brick.png'
        entity 2 B && sprite TexturePath 'textures\brick.PNG'
        entity 3 C && sprite TexturePath 'G:\Work\Game\Assets\Textures\Brick.png'
        entity 4 D && sprite TexturePath 'Old\Brick.png'
    } >Assets/Scenes/s.hazel
    finds 1 'warning path-case 22' 'warning absolute-path 32' 'error missing-asset 42'
    has "$OUT" "has it moved to Assets/Textures/Brick.png?"
    cd Assets/Scenes
    expect 1 scenetool check --format json
    is "$(json '.findings[0].file')" s.hazel
}

test_registry_problems_are_reported() {
    project 11 Textures/a.png 11 Textures/b.png 12 Textures/gone.png 13 Textures/a.png
    touch Assets/Textures/{a,b}.png
    { scene && entity 1 A && sprite TextureHandle 99; } >Assets/Scenes/s.hazel
    finds 1 'error duplicate-asset-id 5' 'warning missing-asset 8' 'warning registry 11' 'error missing-asset 12'
    expect 1 scenetool ids --assets --format json
    is "$(json '[.ids[].status]')" '["duplicate","duplicate","ok","ok","ok"]'
}

test_levels_filter_messages_but_not_the_exit_status() {
    { scene && entity 1 A && script_field Key Entity 9; } >s.hazel
    expect 0 scenetool check --quiet
    is "$(cat "$OUT" "$ERR")" ""
    entity 1 B >>s.hazel
    expect 1 scenetool check --min-severity error
    has "$ERR" "[duplicate-id]"
    lacks "$ERR" warning
}

test_odd_names_are_escaped_in_output() {
    { scene && entity 1 A && entity 1 '"\e[2J\"\\\n"'; } >s.hazel
    expect 1 scenetool check
    lacks "$ERR" $'\e'
    expect 1 scenetool ids --format json
    is "$(json '.ids[1].name | explode')" '[27,91,50,74,34,92,10]'
}

test_a_name_cannot_reverse_the_rest_of_a_message() {
    { scene && entity 1 A && entity 1 $'caf\xc3\xa9\xe2\x80\xa6\xe2\x80\xae!'; } >s.hazel
    expect 1 scenetool check
    has "$ERR" $'caf\xc3\xa9\xe2\x80\xa6''\xe2\x80\xae!'
    lacks "$ERR" $'\xe2\x80\xae'
}

test_colour_only_on_a_terminal_and_never_with_no_color() {
    posix_only
    { scene && entity 0 A; } >s.hazel
    expect 1 env -u NO_COLOR TERM=xterm script -qec 'scenetool check' /dev/null
    has "$OUT" $'\e[31m'
    expect 1 env NO_COLOR=1 TERM=xterm script -qec 'scenetool check' /dev/null
    lacks "$OUT" $'\e'
}

run_suite
