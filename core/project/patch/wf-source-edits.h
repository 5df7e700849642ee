#pragma once

#include "kernel/tuning/wf-edit.h"
#include "kernel/tuning/wf-variant.h"
#include "project/source/wf-launch-syntax.h"

/* These write edits into a patch, in the author's own terms. None of them knows whether its edit is
 * safe. Each returns FALSE if the source has a form that it cannot edit. */

/* Changes the numbers that make the block of @launch @before, so that it is @after. Adds the
 * WfConstants that it changes to @out_constants. */
gboolean wf_edit_constants (GPtrArray *patch, const WfUserCode *code, const WfLaunchSyntax *launch,
                            WfShape before, WfShape after, GArray *out_constants);

/* Scales the block at the site from @before, and the grid by the rule of @after. Scaling is only
 * exact for integers, so with @asserts_integers the code is written so that it compiles for no
 * other type. */
gboolean wf_edit_site (GPtrArray *patch, const WfUserCode *code, const WfLaunchSyntax *launch,
                       WfShape before, const WfDimensions *after, gboolean asserts_integers);

/* Scales the dynamic shared memory of @launch with its block. */
gboolean wf_edit_shared (GPtrArray *patch, const WfUserCode *code, const WfLaunchSyntax *launch,
                         WfShape before, WfShape after);

/* The expression that this makes of the name @bytes. */
char *wf_edit_dup_scaled_shared (const char *bytes, WfShape before, WfShape after);

/* Puts @attribute, such as "__launch_bounds__(256, 4)", on the definition of the kernel @name. Of
 * launch bounds that it has, the first argument stays. @out_name is its name's token, if it was
 * found. */
gboolean wf_edit_bound (GPtrArray *patch, const WfUserCode *code, const char *name,
                        const char *attribute, const WfSourceToken **out_name);

/* Makes @statement the first of that kernel's body. */
gboolean wf_edit_body_start (GPtrArray *patch, const WfUserCode *code, const char *name,
                             const char *statement);
