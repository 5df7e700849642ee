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

/* One cubin or PTX module, as it is stored. */
typedef struct
{
  WfSpan stored;
  WfPacking packing;
  guint64 unpacked_bytes;
  /* If the image was compressed together with others, its range in the unpacked bytes; otherwise
   * empty. */
  WfSpan part;
  WfCode code;  /* What the fat binary says it is for; zero for a cubin on its own. */
  guint fatbin; /* The number of the fat binary that holds the image, from 1. */

  /* Unpacking a cubin sets one of these. */
  WfCubin *cubin;
  GError *error;

  /* For a PTX module, the items to look up in it. The caller that unpacks the module decides their
   * type. */
  GPtrArray *described;
} WfImage;

/* The larger of the image's stored and unpacked sizes, including any images that were compressed
 * together with it. */
static inline guint64
wf_image_measure (const WfImage *self)
{
  return MAX (self->stored.length, self->unpacked_bytes);
}

static inline guint64
wf_image_measure_own (const WfImage *self)
{
  return self->part.length > 0 ? self->part.length : wf_image_measure (self);
}

/* The target of an image whose cubin has been read. If the cubin and its fat binary name the same
 * compute capability, the suffix is taken from the fat binary. */
static inline WfCode
wf_image_get_code (const WfImage *self)
{
  return self->code.cc == self->cubin->code.cc ? self->code : self->cubin->code;
}

/* Whether its cubin was assembled from PTX for @target. */
static inline gboolean
wf_image_is_made_from (const WfImage *self, WfCode target)
{
  return wf_cubin_is_made_from (self->cubin, wf_image_get_code (self), target);
}

/* Parses the unpacked @bytes of the image, and sets its cubin or its error. */
void wf_image_read_cubin (WfImage *self, const char *bytes, gsize length);

/* An image that unpacks the same bytes as @holder again, with an empty `described`. */
WfImage wf_image_new_job (const WfImage *holder);

/* An array of WfImage that frees what they hold. */
GArray *wf_image_array_new (void);

/* The device code that was found in one file. */
typedef struct
{
  const WfFile *file;
  WfProgress *progress;
  GArray *images, *ptx; /* The cubins and the PTX, each in the order of their fat binaries. */
  guint n_fatbins;
  /* The targets of the PTX that a program built with -rdc keeps for the driver to link. */
  const char *unlinked_ptx;

  gboolean has_lto;
  gboolean is_damaged;  /* Part of the file is damaged and was skipped. */
  gboolean has_unknown; /* An entry of an unknown kind was skipped. */
} WfImages;

WfImages *wf_images_new (const WfFile *file, WfProgress *progress);
void wf_images_free (WfImages *self);

/* The index of the PTX module that the cubin of @image was assembled from, or else of the one with
 * the nearest architecture; WF_UNKNOWN if its fat binary has none. Ask for the images in their
 * order: @cursor starts at 0, and keeps the place among the modules. */
int wf_images_choose_module (const WfImages *self, const WfImage *image, guint *cursor);

/* Whether looking for more is of any use: the work is neither cancelled nor beyond its limit. */
gboolean wf_images_want_more (const WfImages *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfImages, wf_images_free)
