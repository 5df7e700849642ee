#pragma once

#include "base/wf-file.h"
#include "input/binary/wf-cubin.h"

/* A part of a file. */
typedef struct
{
  guint64 offset, length;
} WfSpan;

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
  WfSpan stored;
  WfPacking packing;
  guint64 unpacked_bytes;
  WfCode code; /* What the fat binary says it is for; zero for a cubin on its own. */

  /* wf_images_read() sets one of these. */
  WfCubin *cubin;
  GError *error;
} WfImage;

/* The device code that was found in one file. */
typedef struct
{
  const WfFile *file;
  WfProgress *progress;
  GArray *images;
  gboolean has_ptx, has_lto;
  gboolean is_damaged;   /* Some of the file had to be passed over. */
  gboolean has_stranger; /* So had an entry of a kind that we do not know. */
} WfImages;

WfImages *wf_images_new (const WfFile *file, WfProgress *progress);
void wf_images_free (WfImages *self);

void wf_images_add (WfImages *self, const WfImage *image);

/* Whether looking for more is of any use: the work is neither cancelled nor beyond its limit. */
gboolean wf_images_want_more (const WfImages *self);

/* Unpacks and reads every image, on several threads. Fails if cancelled or beyond a limit. */
gboolean wf_images_read (WfImages *self, const char *label, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfImages, wf_images_free)
