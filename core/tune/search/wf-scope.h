#pragma once

#include "hardware/wf-catalog.h"
#include "kernel/tuning/wf-definition.h"
#include "tune/search/wf-search-space.h"

/* The scope of an edit: every traced launch of a kernel's definition. A trace does not say which
 * line made a launch, so a new block is taken to reach all of them, as a launch bound does. */

typedef struct
{
  WfSearchSpace space;
  WfConstraints proved; /* What its code proves, with no test. */
  gboolean is_replayed; /* It has a capture, and that is not known to fail. */
} WfScopedLaunch;

typedef GArray WfScope;

/* None of its launches is replayed yet. */
WfScope *wf_scope_new (const WfDefinition *definition, const WfCatalog *catalog);

static inline WfScopedLaunch *
wf_scope_get (const WfScope *self, guint index)
{
  return &g_array_index (self, WfScopedLaunch, index);
}

/* Sets @out to what the edit that makes @variant of @from would make of @to. Returns FALSE if
 * @constraints, which is that of @to, does not allow it. */
gboolean wf_variant_carry (const WfVariant *variant, const WfSearchSpace *from,
                           const WfSearchSpace *to, const WfConstraints *constraints,
                           WfVariant *out);

/* A launch for which that edit is neither proved nor can be tested, or NULL. The launches that are
 * replayed are taken to have the same @constraints as @from. */
const WfLaunch *wf_scope_find_obstacle (const WfScope *self, const WfVariant *variant,
                                        const WfSearchSpace *from,
                                        const WfConstraints *constraints);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfScope, g_array_unref)
