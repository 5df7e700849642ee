#pragma once

#include "kernel/wf-field.h"

/* A set of fields. The bit of a thread count also covers its shape, so shape fields have no bit of
 * their own. */
typedef guint64 WfFields;

#define WF_FIELD_BIT(field) ((WfFields)1 << (field))

WfFields wf_fields_with_role (WfRoles roles);

/* Those of @fields that @launch states. */
WfFields wf_fields_find_stated (WfFields fields, const WfLaunch *launch);

/* Those of @fields that differ between @a and @b, including any that only one of them states. */
WfFields wf_fields_compare (WfFields fields, const WfLaunch *a, const WfLaunch *b);

/* Those of @fields that @a and @b both state, with different values. */
WfFields wf_fields_find_conflicts (WfFields fields, const WfLaunch *a, const WfLaunch *b);

/* A hash of the numbers among @fields, and of the name, which must be interned. */
guint wf_fields_hash (WfFields fields, const WfLaunch *launch);

void wf_fields_copy (WfFields fields, const WfLaunch *from, WfLaunch *to);

/* Copies those of @fields that only @from states, and returns them. */
WfFields wf_fields_fill (WfFields fields, const WfLaunch *from, WfLaunch *to);

/* Copies @fields as a user's override. If that changes the block size or the problem size without
 * giving a new grid, the old grid shape is dropped. */
void wf_fields_overlay (WfFields fields, const WfLaunch *from, WfLaunch *to);
