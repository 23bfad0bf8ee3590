#include "base/os.h"
#include "edit/id_rules.h"

sct_status sct_id_source_draw(sct_entropy *out, const sct_id_source *source, sct_str place, uint64_t attempt,
                              sct_error *err) {
    if (!source->seeded) return sct_os_random(out, sizeof *out, err);
    char counter[sizeof attempt + 1];
    for (size_t i = 0; i < sizeof attempt; i++) counter[i] = (char)(attempt >> 8 * i);
    for (size_t half = 0; half < SCT_COUNT(out->bits); half++) {
        counter[sizeof attempt] = (char)half;
        out->bits[half] = sct_hash((sct_str){ counter, sizeof counter }, sct_hash(place, source->seed));
    }
    return SCT_OK;
}
