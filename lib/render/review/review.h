#ifndef SCT_RENDER_REVIEW_H
#define SCT_RENDER_REVIEW_H

#include "render/output/output.h"

/* page.html with page.css and page.js in it, as the build joins them. */
extern const char sct_review_page[];

sct_job sct_review_job;

#endif
