/* What the Godot editor writes by itself. */
#include "base/path.h"
#include "godot/merge/merge.h"
#include "scene/expansion.h"

#define ANIMATED_SPRITES "AnimatedSprite AnimatedSprite2D AnimatedSprite3D"
#define GRAPHS "VisualShader AnimationNodeStateMachine AnimationNodeBlendTree"

/* These place every child; a split container places its first two. Container itself places none. */
#define CONTAINERS                                                                                           \
    "AspectRatioContainer BoxContainer CenterContainer FlowContainer FoldableContainer GraphNode "           \
    "GridContainer HBoxContainer HFlowContainer MarginContainer PanelContainer ScrollContainer "             \
    "TabContainer VBoxContainer VFlowContainer"
#define DIALOGS "AcceptDialog ConfirmationDialog FileDialog PopupPanel"
#define SPLIT_CONTAINERS "HSplitContainer SplitContainer VSplitContainer"

/* All but the pop-ups, which are controls in Godot 3, but which no parent places. */
#define CONTROLS                                                                                             \
    CONTAINERS " " SPLIT_CONTAINERS                                                                          \
               " Button CheckBox CheckButton CodeEdit ColorPicker ColorPickerButton ColorRect Container "    \
               "Control GraphEdit HScrollBar HSeparator HSlider ItemList Label LineEdit LinkButton MenuBar " \
               "MenuButton NinePatchRect OptionButton Panel ProgressBar ReferenceRect RichTextLabel "        \
               "SpinBox SubViewportContainer TabBar Tabs TextEdit TextureButton TextureProgress "            \
               "TextureProgressBar TextureRect ToolButton Tree VScrollBar VSeparator VSlider VideoPlayer "   \
               "VideoStreamPlayer ViewportContainer"

typedef struct sct_scene_component component;

/* In Godot 4, `playing` and the margins can only be a script's variables; in Godot 3, the offsets. */
static bool is_godot_3(const sct_site *site) {
    return sct_site_doc(site)->dialect <= SCT_GODOT_3;
}

static bool is_placed_by_parent(const sct_site *site) {
    if (is_godot_3(site) != sct_str_starts(site->field, "margin_")) return false;
    const component *control = sct_site_component(site);
    const struct sct_scene_entity *parent = control && control->entity ? control->entity->parent : NULL;
    if (!parent) return false;
    if (sct_entity_component_of_class(parent, CONTAINERS " " DIALOGS)) return true;
    size_t earlier = 0;
    for (const struct sct_scene_entity *at = parent->first_child; at != control->entity;
         at = at->next_sibling)
        earlier += at->components->type.len == 0 || sct_str_among(at->components->type, CONTROLS);
    return earlier < 2 && sct_entity_component_of_class(parent, SPLIT_CONTAINERS);
}

/* The text of a resource, whether it is built in or has a file of its own. */
static sct_str resource_text(sct_expansion *x, component *user, const sct_node *reference) {
    sct_link link = sct_component_follow(x, user, reference);
    if (link.file && sct_str_ends(link.file->name, ".tres"))
        return sct_workspace_doc(x->project->workspace, link.file, NULL)->text;
    const sct_doc *doc = link.component ? link.component->instance->doc : NULL;
    return doc && link.component->object != SCT_NONE
               ? sct_doc_slice(doc, doc->objects.items[link.component->object].span)
               : SCT_STR("");
}

/* If one animation left the field alone, a person's value would show while that one plays. */
static bool always_animates(sct_expansion *x, component *player, const sct_site *site) {
    const sct_node *fields = sct_component_fields(x, player), *root = sct_node_get(fields, "root_node");
    sct_str from = sct_path_join(x->arena, SCT_STR("/"), player->entity->id),
            to = sct_path_join(x->arena, SCT_STR("/"), sct_site_component(site)->entity->id);
    from = sct_path_join(x->arena, from, root ? sct_node_text(root->first) : SCT_STR(".."));
    sct_str track = sct_str_format(x->arena, "NodePath(\"%s:%.*s\")",
                                   sct_path_relative(x->arena, from, to).ptr, SCT_FMT(site->field));
    size_t count = 0;
    SCT_EACH_CHILD (animation, fields) {
        if (!sct_str_starts(animation->key, "anims/") || sct_str_is(animation->key, "anims/RESET")) continue;
        if (sct_str_find(resource_text(x, player, animation), track) == SCT_NO_INDEX) return false;
        count++;
    }
    return count > 0;
}

/* In Godot 3, an active AnimationTree plays in the editor too. */
static bool is_animated_by_tree(const sct_site *site) {
    sct_expansion *x = sct_site_scene(site);
    if (!sct_site_component(site)) return false;
    SCT_EACH (struct sct_scene_entity *const, entity, x->entities) {
        component *tree = sct_entity_component_of_class(*entity, "AnimationTree");
        const sct_node *fields = tree ? sct_component_fields(x, tree) : NULL;
        if (!sct_fields_match(fields, "active=true tree_root anim_player")) continue;
        component *player = sct_component_follow(x, tree, sct_node_get(fields, "anim_player")).component;
        if (player && player->entity && always_animates(x, player, site)) return true;
    }
    return false;
}

static bool is_graph(const sct_site *site) {
    return sct_str_among(sct_godot_class_of(sct_site_doc(site), site->object), GRAPHS);
}

static bool is_bitmap_font(const sct_site *site) {
    return sct_str_is(sct_godot_class_of(sct_site_doc(site), site->object), "BitmapFont");
}

/* A font has nine numbers for each character, and three for each kerning pair. */
static sct_strs sorted_records(const sct_site *site) {
    sct_arena *arena = sct_site_doc(site)->arena;
    const sct_node *array = sct_node_lookup(site->fields, site->field);
    sct_str numbers = array ? sct_doc_slice(sct_site_doc(site), array->span) : SCT_STR("");
    sct_str_cut(&numbers, '(');
    numbers = sct_str_cut(&numbers, ')');
    sct_strs records = { 0 };
    while (numbers.len) {
        sct_buf record = { .arena = arena };
        for (int left = sct_str_is(site->field, "chars") ? 9 : 3; left > 0; left--) {
            sct_buf_add(&record, sct_str_trim(sct_str_cut(&numbers, ',')));
            sct_buf_add_char(&record, ',');
        }
        SCT_PUSH(arena, records, sct_buf_str(&record));
    }
    SCT_SORT(records, sct_compare_strs);
    return records;
}

static bool records_differ(const sct_site *before, const sct_site *after) {
    sct_strs a = sorted_records(before), b = sorted_records(after);
    size_t same = 0;
    while (same < a.count && same < b.count && sct_str_eq(a.items[same], b.items[same])) same++;
    return same < a.count || same < b.count;
}

/* The import failed, or the .import file was moved and still names its asset's old place. */
static bool is_stale_import(const sct_site *site) {
    if (sct_fields_match(site->fields, "valid=false")) return true;
    sct_doc *doc = sct_site_doc(site);
    SCT_EACH (const sct_object, section, doc->objects) {
        sct_str source = sct_node_text(sct_node_get(sct_doc_body(doc, section), "source_file"));
        if (sct_str_starts(source, SCT_GODOT_RES))
            return !sct_str_ends(
                sct_site_path(site),
                sct_str_join(doc->arena, sct_str_from(source, strlen("res:/")), '.', SCT_STR("import")).ptr);
    }
    return false;
}

/* Choosing a frame in the inspector sets `frame_progress` to 0, or to 1 if the sprite plays backwards. */
const sct_generated_rule sct_godot_generated[] = {
    { .name = "playing-sprite",
      .reason = "the sprite was playing in the editor",
      .fields = "frame",
      .types = ANIMATED_SPRITES,
      .when = "playing=true",
      .proves = is_godot_3,
      .inputs = "animation" },
    { .name = "playing-sprite",
      .reason = "the sprite was playing in the editor",
      .fields = "frame",
      .types = "AnimatedSprite2D AnimatedSprite3D",
      .when = "frame_progress frame_progress!=0,0.0,1,1.0",
      .inputs = "animation" },
    { .name = "playing-sprite",
      .reason = "the sprite was playing in the editor",
      .fields = "frame_progress",
      .types = "AnimatedSprite2D AnimatedSprite3D",
      .inputs = "animation" },
    { .name = "playing-sprite",
      .reason = "an active AnimationTree sets it in the editor",
      .fields = "frame",
      .types = "Sprite Sprite3D " ANIMATED_SPRITES,
      .proves = is_animated_by_tree,
      .inputs = "hframes vframes" },
    { .name = "container-layout",
      .reason = "its container places it",
      .fields = SCT_GODOT_EDGES " layout_mode",
      .types = CONTROLS,
      .when = "top_level!=true",
      .proves = is_placed_by_parent },
    { .name = "editor-state",
      .reason = "the dialog notes the editor's working folder",
      .fields = "current_dir current_path",
      .types = "FileDialog",
      .when = "current_dir!=res://*,user://* current_path!=res://*,user://*",
      .inputs = "current_file",
      .must_fit = true },
    { .name = "editor-state",
      .reason = "it notes where the editor's view was scrolled to",
      .fields = "graph_offset",
      .types = GRAPHS " resource",
      .proves = is_graph },
    { .name = "editor-state",
      .reason = "only the editor uses it",
      .fields = "metadata/_edit_* __meta__._edit_* metadata/_editor_floor_ __meta__._editor_floor_" },
    { .name = "bitmap-font",
      .reason = "Godot 3 saves its records in the order of a hash table",
      .fields = "chars kernings",
      .types = "BitmapFont resource",
      .proves = is_bitmap_font,
      .inputs_differ = records_differ,
      .must_fit = true },
    { .name = "script-classes",
      .reason = "the editor lists the classes that the scripts declare",
      .fields = "_global_script_classes _global_script_class_icons",
      .files = "*/project.godot",
      .types = "settings" },
    { .name = "import-data",
      .reason = "the editor writes it when it imports the asset",
      .scope = SCT_ONE_CACHE,
      .fields = "path metadata valid",
      .parts = "deps",
      .types = "remap",
      .when = "importer",
      .inputs = "importer type params",
      .is_stale = is_stale_import },
    { 0 },
};
