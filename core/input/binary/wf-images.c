#include "input/binary/wf-images.h"

#include "base/wf-arrays.h"
#include "base/wf-limits.h"

/* How many of a fat binary's PTX modules are considered for each of its cubins. */
#define MAX_CANDIDATES 64

void
wf_image_read_cubin (WfImage *self, const char *bytes, gsize length)
{
  self->cubin = wf_cubin_new (bytes, length, &self->error);
}

WfImage
wf_image_new_job (const WfImage *holder)
{
  return (WfImage){ holder->stored, holder->packing, holder->unpacked_bytes,
                    holder->part,   holder->code,    .described = g_ptr_array_new () };
}

static void
clear_image (gpointer data)
{
  WfImage *image = data;

  g_clear_pointer (&image->cubin, wf_cubin_free);
  g_clear_pointer (&image->described, g_ptr_array_unref);
  g_clear_error (&image->error);
}

GArray *
wf_image_array_new (void)
{
  return wf_array_new (sizeof (WfImage), clear_image);
}

WfImages *
wf_images_new (const WfFile *file, WfProgress *progress)
{
  const WfImages images = { file, progress, wf_image_array_new (), wf_image_array_new () };

  return g_memdup2 (&images, sizeof images);
}

void
wf_images_free (WfImages *self)
{
  g_array_unref (self->images);
  g_array_unref (self->ptx);
  g_free (self);
}

gboolean
wf_images_want_more (const WfImages *self)
{
  return self->images->len <= WF_MAX_KERNELS && wf_progress_check (self->progress, NULL);
}

int
wf_images_choose_module (const WfImages *self, const WfImage *image, guint *cursor)
{
  const GArray *modules = self->ptx;
  int best = WF_UNKNOWN, best_distance = G_MAXINT;

  while (*cursor < modules->len && g_array_index (modules, WfImage, *cursor).fatbin < image->fatbin)
    ++*cursor;
  for (guint i = *cursor; i < MIN (modules->len, *cursor + MAX_CANDIDATES); i++)
    {
      const WfImage *module = &g_array_index (modules, WfImage, i);
      const int distance = wf_image_is_made_from (image, module->code)
                               ? -1
                               : ABS (module->code.cc - image->cubin->code.cc);

      if (module->fatbin == image->fatbin && distance < best_distance)
        {
          best = (int)i;
          best_distance = distance;
        }
    }
  return best;
}
