/* pack_content MIB: fills the working directory with a seeded project of about that size. By bytes it is two
 * fifths scenes of 2 KiB to 2 MiB, two fifths meshes and raw textures, and one fifth noise, as compressed
 * media are. */
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static uint64_t seed = 1;

static unsigned below(uint64_t bound) {
    return (unsigned)test_random(&seed, bound);
}

static void write_scene(FILE *out, long size) {
    fputs("Scene: Untitled\nEntities:\n", out);
    while (ftell(out) < size)
        fprintf(
            out,
            "  - Entity: %u%09u\n    TagComponent:\n      Tag: Prop %u\n    TransformComponent:\n"
            "      Translation: [%u.%u, %u.%u, 0]\n      Rotation: [0, 0, 0.%u]\n      Scale: [1, 1, 1]\n",
            1 + below(999999999), below(1000000000), below(500), below(900), below(100000), below(90),
            below(100000), below(100));
}

/* Values drift, and some runs repeat. */
static void write_samples(FILE *out, long size) {
    uint16_t run[256] = { 0 };
    for (long done = 0; done < size; done += sizeof run) {
        for (size_t i = below(SCT_COUNT(run)) | 4; i < SCT_COUNT(run); i++)
            run[i] = (uint16_t)(run[i - 4] + below(5) - 2);
        fwrite(run, sizeof run, 1, out);
    }
}

static void write_noise(FILE *out, long size) {
    uint64_t run[64];
    for (long done = 0; done < size; done += sizeof run) {
        for (size_t i = 0; i < SCT_COUNT(run); i++) run[i] = test_random(&seed, UINT64_MAX);
        fwrite(run, sizeof run, 1, out);
    }
}

int main(int argc, char **argv) {
    static const struct {
        const char *extension;
        void (*write)(FILE *out, long size);
        long fifths, least;
    } kinds[] = { { "hazel", write_scene, 2, 2 << 10 },
                  { "raw", write_samples, 2, 16 << 10 },
                  { "ogg", write_noise, 1, 8 << 10 } };
    if (argc != 2 || mkdir("Assets", 0777) != 0) return 2;
    for (size_t kind = 0; kind < SCT_COUNT(kinds); kind++) {
        long left = (strtol(argv[1], NULL, 10) << 20) / 5 * kinds[kind].fifths;
        for (unsigned number = 0; left > 0; number++) {
            char path[64];
            snprintf(path, sizeof path, "Assets/%u.%s", number, kinds[kind].extension);
            FILE *out = fopen(path, "wb");
            if (!out) return 2;
            kinds[kind].write(out, kinds[kind].least << below(11));
            left -= ftell(out);
            if (fclose(out) != 0) return 2;
        }
    }
    return 0;
}
