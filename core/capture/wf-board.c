#include "capture/wf-board.h"

#include "base/wf-error.h"
#include "base/wf-file.h"
#include "capture/wf-capture-format.h"
#include "input/binary/wf-cubin-parts.h"
#include "toolchain/wf-scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/mman.h>
#include <unistd.h>

struct WfBoardFolder
{
  WfScratch *scratch;
  WfBoard *board;
  WfOpenOffer offer; /* Its name is NULL if there is none. */
  guint n_requests;
};

/* The file is allocated in full, because writing to a mapped hole on a full disk raises SIGBUS. */
static WfBoard *
map_board (const char *path, int *out_fault)
{
  const int fd = open (path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  const int fault = fd >= 0 ? posix_fallocate (fd, 0, sizeof (WfBoard)) : errno;
  WfBoard *board = fault == 0
                       ? mmap (NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
                       : MAP_FAILED;

  *out_fault = fault == 0 ? errno : fault;
  if (fd >= 0)
    close (fd);
  return board != MAP_FAILED ? board : NULL;
}

WfBoardFolder *
wf_board_folder_new (const char *parent, WfProgress *progress, GError **error)
{
  g_autoptr (WfScratch) scratch = wf_scratch_new_in (parent, progress, error);
  g_autofree char *path = scratch != NULL ? wf_scratch_dup_path (scratch, WF_BOARD_FILE) : NULL;
  int fault = 0;
  WfBoard *board = path != NULL ? map_board (path, &fault) : NULL;

  if (board != NULL)
    return g_memdup2 (&(WfBoardFolder){ g_steal_pointer (&scratch), board },
                      sizeof (WfBoardFolder));
  if (fault == ENOSPC && g_str_has_prefix (parent, g_get_tmp_dir ()))
    wf_scratch_refuse_full (error);
  else if (path != NULL)
    g_set_error (error, WF_ERROR, WF_ERROR_OUTPUT, "cannot write to %s: %s", parent,
                 g_strerror (fault));
  return NULL;
}

void
wf_board_folder_free (WfBoardFolder *self)
{
  wf_board_close (self->board);
  munmap (self->board, sizeof *self->board);
  wf_scratch_free (self->scratch);
  g_free (self->offer.name);
  g_free (self);
}

WfBoard *
wf_board_folder_get_board (const WfBoardFolder *self)
{
  return self->board;
}

char *
wf_board_folder_dup_path (const WfBoardFolder *self, guint number)
{
  return wf_scratch_dup_path (self->scratch, number > 0 ? WF_NUMBER (number, 0) : NULL);
}

gint64
wf_board_folder_get_free_bytes (const WfBoardFolder *self)
{
  g_autofree char *path = wf_board_folder_dup_path (self, 0);

  return wf_folder_get_free_bytes (path);
}

static const WfOpenOffer *
find_offer (WfBoardFolder *self)
{
  for (guint i = 0; i < WF_BOARD_OFFERS && self->offer.name == NULL; i++)
    {
      const WfOffer *offer = &self->board->offers[i];
      const guint32 ticket = offer->asked;

      if (ticket != offer->answered && ticket % WF_BOARD_OFFERS == i)
        self->offer
            = (WfOpenOffer){ g_strndup (offer->name, sizeof offer->name), offer->setup, ticket };
    }
  return self->offer.name != NULL ? &self->offer : NULL;
}

gboolean
wf_board_watcher_poll (WfRecordingObserver *observer)
{
  WfBoardWatcher *self = (WfBoardWatcher *)observer;

  observer->added_us = MAX (self->folder->board->added_ns, 0) / 1000;
  self->offer = find_offer (self->folder);
  return self->offer != NULL;
}

static void
list_variables (GString *list, GBytes *cubin, WfRegionKind kind)
{
  g_auto (GStrv) names = wf_cubin_dup_variables (cubin, kind == WF_REGION_CONSTANT);

  for (gsize i = 0; names[i] != NULL; i++)
    g_string_append_c (g_string_append (g_string_append_c (list, (char)('0' + kind)), names[i]),
                       '\0');
}

static gboolean
prepare_folder (const WfBoardFolder *self, guint number, WfLoadedCode *code)
{
  const GArray *kernels = wf_loaded_code_look_up (code, self->offer.name);
  g_autofree char *folder = wf_board_folder_dup_path (self, number);
  g_autofree char *path = g_build_filename (folder, WF_BOARD_VARIABLES, NULL);
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; kernels != NULL && i < kernels->len; i++)
    {
      g_autoptr (GBytes) cubin
          = wf_file_load (g_array_index (kernels, WfLoadedKernel, i).owner->path, NULL, NULL);

      for (WfRegionKind kind = WF_REGION_VARIABLE; cubin != NULL && kind < WF_N_REGION_KINDS;
           kind++)
        list_variables (list, cubin, kind);
    }
  return g_mkdir (folder, 0700) == 0
         && g_file_set_contents_full (path, list->str, (gssize)list->len, G_FILE_SET_CONTENTS_NONE,
                                      0600, NULL);
}

guint
wf_board_folder_answer (WfBoardFolder *self, const WfCaptureRequest *limits, WfLoadedCode *code)
{
  WfOffer *offer = &self->board->offers[self->offer.ticket % WF_BOARD_OFFERS];
  const guint number
      = limits != NULL && self->n_requests < WF_BOARD_CAPTURES ? ++self->n_requests : 0;
  WfCaptureRequest *request = &self->board->requests[number];

  offer->capture = number > 0 && prepare_folder (self, number, code) ? number : 0;
  if (number > 0)
    *request = (WfCaptureRequest){ limits->max_disk_bytes, limits->max_ns, limits->patience_ns,
                                   offer->capture > 0 ? WF_CAPTURE_REQUESTED : WF_CAPTURE_NO_DISK };
  offer->answered = self->offer.ticket;
  g_clear_pointer (&self->offer.name, g_free);
  return number;
}

void
wf_board_close (WfBoard *self)
{
  for (guint i = 0; i < WF_BOARD_COUNTDOWNS; i++)
    self->kernel_countdowns[i] = WF_NEVER;
}

void
wf_board_set_countdowns (WfBoard *self, const char *name, const WfSpoolSetup *setup,
                         gint64 of_kernel, gint64 of_configuration)
{
  const guint64 kernel = wf_hash_name (name);

  self->countdowns[wf_board_hash_configuration (kernel, setup) % WF_BOARD_COUNTDOWNS]
      = of_configuration;
  self->kernel_countdowns[kernel % WF_BOARD_COUNTDOWNS] = of_kernel;
}

guint64
wf_configuration_hash (const char *name, const WfSpoolSetup *setup)
{
  /* Below this, a launch's call and its record may give different counts. */
  const int registers = MAX (setup->registers, WF_SYSTEM_CALL_REGISTERS);

  return wf_board_hash_configuration (wf_hash_name (name) + registers, setup) | 1;
}

WfReason
wf_capture_request_explain (const WfCaptureRequest *request, WfRemedy *out_remedy)
{
  const WfCaptureState state = request->state;

  *out_remedy = state == WF_CAPTURE_NO_TIME || state == WF_CAPTURE_NO_DISK ? WF_REMEDY_NAME_OR_RERUN
                : state <= WF_CAPTURE_STALLED                              ? WF_REMEDY_RERUN
                                                                           : WF_REMEDY_NONE;
  switch (state)
    {
    case WF_CAPTURE_NO_TIME:
      return WF_REASON (WF_REASON_NO_TIME);
    case WF_CAPTURE_STALLED:
      return WF_REASON (WF_REASON_STALLED, { request->patience_ns });
    case WF_CAPTURE_NO_DISK:
      return WF_REASON (WF_REASON_NO_DISK);
    case WF_CAPTURE_DRIVER_ERROR:
      return WF_REASON (WF_REASON_DRIVER_ERROR, { (int)request->number });
    case WF_CAPTURE_OLD_DRIVER:
      return WF_REASON (WF_REASON_OLD_DRIVER);
    case WF_CAPTURE_PEER_MEMORY:
      return WF_REASON (WF_REASON_PEER_MEMORY);
    case WF_CAPTURE_WHOLE_GRAPH:
      return WF_REASON (WF_REASON_GRAPH_NODE);
    case WF_CAPTURE_TOO_LARGE:
      return WF_REASON (WF_REASON_TOO_LARGE,
                        { WF_CAPTURE_MAX_BYTES >> 30, WF_CAPTURE_MAX_REGIONS });
    default:
      return WF_REASON (WF_REASON_PROGRAM_ENDED);
    }
}
