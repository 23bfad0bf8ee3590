#include "packs.h"

sct_status open_packs(sct_pack **out, const invocation *call, size_t count, sct_error *err) {
    sct_status status = sct_pack_open(out, NULL, err);
    for (size_t i = 0; i < count && status == SCT_OK; i++)
        status = sct_pack_mount(*out, call->operands[i], err);
    if (status == SCT_OK) return SCT_OK;
    sct_pack_close(*out);
    *out = NULL;
    return status;
}

uint64_t option_flags(const invocation *call, const flag_option *flags) {
    uint64_t given = 0;
    for (; flags->name; flags++)
        if (has_option(call, flags->name)) given |= flags->flag;
    return given;
}

size_text spell_size(uint64_t bytes) {
    static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB" };
    size_t unit = 0;
    double size = (double)bytes;
    for (; size >= 1024 && unit + 1 < COUNT(units); unit++) size /= 1024;
    size_text out;
    snprintf(out.text, sizeof out.text, "%.*f %s", unit > 0, size, units[unit]);
    return out;
}
