#pragma once

/* A figure that nobody stated. It is never the same as zero. */
#define WF_UNKNOWN (-1)
