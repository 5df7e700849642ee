#pragma once

#include "base/wf-progress.h"
#include "input/binary/wf-cubin.h"

#define WF_FATBIN_MAGIC "\x50\xED\x55\xBA\x01"

typedef enum
{
  WF_PACKING_NONE,
  WF_PACKING_LZ4,
  WF_PACKING_ZSTD,
  WF_PACKING_UNKNOWN,
} WfPacking;

/* One cubin, as it is stored. */
typedef struct
{
  const char *bytes;
  gsize length;
  WfPacking packing;
  guint64 unpacked_bytes;
  WfCode code; /* What the fat binary says it is for; zero for a cubin on its own. */

  /* wf_images_read() sets one of these. */
  WfCubin *cubin;
  GError *error;
} WfImage;

/* The device code that was found in one file. It refers to the file's bytes. */
typedef struct
{
  GArray *images;
  gboolean has_ptx, has_lto;
  gboolean is_damaged; /* Some of the file had to be passed over. */

  /* If the file is mapped, its pages are given back as the work moves through it. */
  const char *mapping;
  gsize mapping_bytes;
} WfImages;

WfImages *wf_images_new (void);
void wf_images_free (WfImages *self);

/* Adds the images of the fat binaries that fill @bytes. */
void wf_images_add_fatbins (WfImages *self, const char *bytes, gsize length);

/* The same for those that lie anywhere among other bytes. */
void wf_images_search (WfImages *self, const char *bytes, gsize length);

/* Unpacks and reads every image, on several threads. Fails if cancelled or beyond a limit. */
gboolean wf_images_read (WfImages *self, const char *label, WfProgress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfImages, wf_images_free)
