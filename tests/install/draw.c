/* A user's program: prints the library's version, and draws a scene into a PNG. */
#include <scenetool/scenetool.h>

#include <stdio.h>

int main(int argc, char **argv) {
    sct_renderer *renderer = NULL;
    sct_picture *picture = NULL;
    sct_error err = { .text = "usage: draw SCENE PNG" };
    printf("scenetool %s\n", sct_version());
    bool drawn = argc == 3 && sct_renderer_open(&renderer, NULL, &err) == SCT_OK &&
                 sct_render(&picture, renderer, argv[1], NULL, &err) == SCT_OK &&
                 sct_picture_save(picture, argv[2], NULL, NULL, &err) == SCT_OK;
    if (!drawn) fprintf(stderr, "%s\n", err.text);
    sct_picture_free(picture);
    sct_renderer_free(renderer);
    return !drawn;
}
