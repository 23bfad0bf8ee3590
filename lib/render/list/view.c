/* The direction of a fitted view, and the projection that a view gives. */
#include "render/list/list.h"

sct_affine sct_fitted_pose(const sct_list *list, bool has_depth) {
    sct_vec3 degrees = has_depth ? SCT_VEC3(-30, 30, 0) : SCT_ZERO;
    if (list->opts->flags & SCT_RENDER_ANGLE)
        degrees = SCT_VEC3((float)-list->opts->pitch, (float)list->opts->yaw, 0);
    return sct_transform(SCT_ZERO, sct_euler(sct_times(degrees, SCT_DEGREE), "xyz"), SCT_ONE);
}

sct_projection sct_list_projection(const sct_list *list, bool on_screen) {
    float width = (float)list->width, height = (float)list->height;
    sct_projection p = { .w_origin = 1 };
    if (on_screen) {
        p.to_clip = sct_scaled(sct_translation(-1, -1), SCT_VEC3(2 / width, 2 / height, 0));
        return p;
    }
    const sct_view *view = &list->view;
    sct_affine to_view = sct_inverse(view->pose), lens = SCT_IDENTITY;
    float depth = view->far - view->near, zoom = view->fov != 0 ? 1 / tanf(view->fov / 2) : 2 / view->height;
    lens.x.x = zoom * height / width;
    lens.y.y = -zoom;
    lens.z.z = view->fov != 0 ? -(view->far + view->near) / depth : -2 / depth;
    lens.origin.z = view->fov != 0 ? -2 * view->far * view->near / depth : -(view->far + view->near) / depth;
    p.to_clip = sct_compose(lens, to_view);
    p.mirrors = sct_determinant(&view->pose) < 0;
    if (view->fov != 0) {
        p.w_axis = SCT_VEC3(-to_view.x.z, -to_view.y.z, -to_view.z.z);
        p.w_origin = -to_view.origin.z;
    }
    return p;
}
