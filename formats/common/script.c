/* Scripts are searched line by line, not parsed. */
#include "common/script.h"

static sct_str find_declaration(sct_str source, sct_str field) {
    while (source.len) {
        sct_str line = sct_str_trim(sct_str_cut(&source, '\n'));
        for (sct_str rest = line; rest.len && !sct_str_starts(line, "/") && !sct_str_starts(line, "#");) {
            sct_str word = sct_str_cut(&rest, ' ');
            word.len -= sct_str_ends(word, ";") || sct_str_ends(word, ":");
            if (sct_str_eq(word, field)) return line;
        }
    }
    return SCT_STR("");
}

sct_save_type sct_script_field_type(sct_str source, sct_str field) {
    static const struct {
        const char *mark;
        sct_save_type type;
    } marks[] = {
        { "byte[", SCT_SAVE_AS_BYTES },  { "ByteArray", SCT_SAVE_AS_BYTES }, { "int ", SCT_SAVE_AS_NUMBER },
        { "long ", SCT_SAVE_AS_NUMBER }, { ": int", SCT_SAVE_AS_NUMBER },    { "(int)", SCT_SAVE_AS_NUMBER },
        { "string", SCT_SAVE_AS_TEXT },
    };
    sct_str line = find_declaration(source, field);
    for (size_t i = 0; i < SCT_COUNT(marks); i++)
        if (sct_str_has(line, marks[i].mark)) return marks[i].type;
    return sct_str_ends(line, "= 0") ? SCT_SAVE_AS_NUMBER : SCT_SAVE_AS_UNKNOWN;
}

sct_str sct_script_initial_value(sct_str source, sct_str field) {
    sct_str line = find_declaration(source, field), unknown = { 0 };
    sct_str value = sct_str_from(line, sct_str_find_last(line, ']') + 1); /* after its attributes */
    value = sct_str_cut(&value, ';');
    if (!(sct_str_has(line, "public ") || sct_str_has(line, "SerializeField")) || sct_str_has(value, ",") ||
        sct_str_has(value, "("))
        return unknown;
    if (!sct_str_has(value, "=")) return SCT_STR("");
    sct_str_cut(&value, '=');
    value = sct_str_trim(value);
    if (sct_str_among(value, "true false")) return value.ptr[0] == 't' ? SCT_STR("1") : SCT_STR("0");
    if (value.len > 1 && value.ptr[0] == '"') return (sct_str){ value.ptr + 1, value.len - 2 };
    value.len -= sct_str_ends(value, "f");
    return value.len && sct_is_digit(value.ptr[value.len - 1]) && !sct_is_letter(value.ptr[0]) ? value
                                                                                               : unknown;
}
