#pragma once

#include "model/wf-catalog.h"
#include "model/wf-use-list.h"
#include "tune/search/wf-candidates.h"

/* The scope of an edit: every traced launch of a kernel's definition. A trace does not say which
 * line made a launch, so a new block is taken to reach all of them, as a launch bound does. */

typedef struct
{
  WfSpace space;
  WfLeeway proved;      /* What its code proves, with no test. */
  gboolean is_replayed; /* It has a capture, and that is not known to fail. */
} WfScopedLaunch;

typedef GArray WfScope;

/* The scope of the @uses at the indices @launches (guint), none of which is replayed yet. */
WfScope *wf_scope_new (const WfUseList *uses, const GArray *launches, const WfCatalog *catalog);

static inline WfScopedLaunch *
wf_scope_get (const WfScope *self, guint index)
{
  return &g_array_index (self, WfScopedLaunch, index);
}

/* Sets @out to what the edit that makes @variant of @from would make of @to. Returns FALSE if
 * @leeway, which is that of @to, does not allow it. */
gboolean wf_variant_carry (const WfVariant *variant, const WfSpace *from, const WfSpace *to,
                           const WfLeeway *leeway, WfVariant *out);

/* A launch for which that edit is neither proved nor can be tested, or NULL. The launches that are
 * replayed are taken to have the same @leeway as @from. */
const WfUse *wf_scope_find_obstacle (const WfScope *self, const WfVariant *variant,
                                     const WfSpace *from, const WfLeeway *leeway);

/* "its launch <<<3, 32>>>", or "the launch scale<2><<<3, 32>>>" for another instance than @own. */
char *wf_launch_dup_phrase (const WfUse *use, const WfUse *own);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfScope, g_array_unref)
