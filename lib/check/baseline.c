/* A baseline is an earlier report in JSON, which the YAML reader reads. Only its fingerprints count. */
#include "base/file.h"
#include "check/checker.h"
#include "text/lines.h"
#include "text/yaml.h"

#include <inttypes.h>

sct_str sct_fingerprint_key(sct_arena *arena, uint64_t fingerprint) {
    return sct_str_format(arena, "%016" PRIx64, fingerprint);
}

sct_status sct_baseline_read(sct_map *out, const char *path, sct_error *err) {
    sct_reader reader = { .nodes = out->arena, .strings = out->arena };
    SCT_TRY(sct_file_read(&reader.text, out->arena, path, err));
    sct_span all = { sct_bom_length(reader.text), (uint32_t)reader.text.len };
    const sct_node *report = sct_is_binary(reader.text) ? NULL : sct_yaml_read(&reader, all, 0);
    const sct_node *findings = sct_node_get(report, "findings");
    if (!findings || findings->kind != SCT_LIST)
        return sct_fail(err, SCT_ERR_FORMAT, path,
                        "this is no baseline; make one, in UTF-8, with `scenetool check --format json`");
    if (sct_node_number(sct_node_get(report, "version"), 1) != 1)
        return sct_fail(err, SCT_ERR_FORMAT, path, "this scenetool reads baselines of version 1 only");
    SCT_EACH_CHILD (finding, findings)
        sct_map_tally(out, sct_node_text(sct_node_get(finding, "fingerprint")));
    return SCT_OK;
}
