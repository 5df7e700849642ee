#pragma once

#include "project/source/wf-user-code.h"

#define WF_MAX_COMBINATIONS 256

/* Values to try for named constants, in every combination. */
typedef struct WfVariation WfVariation;

/* Each of the @texts is "TILE=8,16,32" or, unless it @needs_values, only the name. */
WfVariation *wf_variation_new (const char *const *texts, gboolean needs_values, GError **error);
void wf_variation_free (WfVariation *self);

const char *const *wf_variation_get_names (const WfVariation *self);
const GPtrArray *wf_variation_get_values (const WfVariation *self, guint name);
guint wf_variation_count (const WfVariation *self);

/* The values of one @combination, as wf-constant-values.h has them. */
char *wf_variation_dup_values (const WfVariation *self, guint combination);

/* Adds the edits to @patch that give the constant number @name its value in @combination, wherever
 * @code defines it. Returns whether it does. */
gboolean wf_variation_edit (const WfVariation *self, guint combination, guint name,
                            const WfUserCode *code, GPtrArray *patch);

/* The WfSourceSpans that give the constant @name its value in @code. That of a -D flag has no path.
 */
GArray *wf_constant_dup_spans (const WfUserCode *code, const char *name);

/* Puts @value in the place of the text @old at @offset in @file. The file keeps its number of
 * lines, so that the sites after it keep theirs. */
gboolean wf_patch_replace_value (GPtrArray *patch, const char *file, guint offset, const char *old,
                                 const char *value);

/* Refuses a @name that no file defines. */
gboolean wf_refuse_constant (const char *name, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfVariation, wf_variation_free)
