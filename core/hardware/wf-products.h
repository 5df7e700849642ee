#pragma once

#include "hardware/wf-arch.h"

/* A product: a row of data/gpus.csv. */
typedef struct
{
  const char *name; /* With its variant, where one name covers several: "… RTX 3080 (10 GB)". */
  int cc, sm_count;
} WfGpu;

/* The table of products. It never changes, so any thread may use it. */
typedef struct WfProducts WfProducts;

WfProducts *wf_products_new (void);
void wf_products_free (WfProducts *self);

guint wf_products_get_length (const WfProducts *self);
const WfGpu *wf_products_get (const WfProducts *self, guint index);

/* Finds the product that @name, a line of valid UTF-8, refers to. If it fits several products, or
 * is a MIG slice or a vGPU, the result's name is an interned copy of @name. If @name fits several
 * architectures, @cc chooses among them; it may be WF_UNKNOWN. */
gboolean wf_products_find (const WfProducts *self, const char *name, int cc, WfGpu *out_gpu,
                           GError **error);
