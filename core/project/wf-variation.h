#pragma once

#include "project/source/wf-user-code.h"

#define WF_MAX_COMBINATIONS 256

/* Values to try for named constants, in every combination. */
typedef struct WfVariation WfVariation;

/* Each of the @texts is "TILE=8,16,32". */
WfVariation *wf_variation_new (const char *const *texts, GError **error);
void wf_variation_free (WfVariation *self);

const char *const *wf_variation_get_names (const WfVariation *self);
guint wf_variation_count (const WfVariation *self);

/* The values of one @combination, as wf-constant-values.h has them. */
char *wf_variation_dup_values (const WfVariation *self, guint combination);

/* Adds the edits to @patch that give the constant number @name its value in @combination, wherever
 * @code defines it. Returns whether it does. */
gboolean wf_variation_edit (const WfVariation *self, guint combination, guint name,
                            const WfUserCode *code, GPtrArray *patch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfVariation, wf_variation_free)
