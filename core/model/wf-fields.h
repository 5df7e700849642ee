#pragma once

#include "model/wf-field.h"

/* A set of fields. A count of threads stands for its shape too, so no set has a bit for a shape. */
typedef guint64 WfFields;

#define WF_FIELD_BIT(field) ((WfFields)1 << (field))

WfFields wf_fields_with_role (WfRoles roles);

/* Those of @fields that @use states. */
WfFields wf_fields_find_stated (WfFields fields, const WfUse *use);

/* Those that differ between @a and @b, also by being stated in only one. */
WfFields wf_fields_compare (WfFields fields, const WfUse *a, const WfUse *b);

/* Those that both state, with different values. */
WfFields wf_fields_find_conflicts (WfFields fields, const WfUse *a, const WfUse *b);

/* A hash of the numbers among @fields, and of the name, which must be interned. */
guint wf_fields_hash (WfFields fields, const WfUse *use);

void wf_fields_copy (WfFields fields, const WfUse *from, WfUse *to);

/* Copies those of @fields that only @from states, and returns them. */
WfFields wf_fields_fill (WfFields fields, const WfUse *from, WfUse *to);

/* Copies @fields as a user means them: with a new block size or problem size, and no new grid, the
 * old grid's shape no longer holds. */
void wf_fields_overlay (WfFields fields, const WfUse *from, WfUse *to);
