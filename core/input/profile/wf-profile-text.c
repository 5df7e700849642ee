#include "input/profile/wf-profile-text.h"

#include "base/wf-bytes.h"
#include "base/wf-limits.h"
#include "input/profile/wf-text-layouts.h"

#include <string.h>

#define MAX_MARKS 4

/* A layout is known by words that only it has. */
static const struct
{
  gboolean (*read) (WfProfile *profile, WfLines *lines, GError **error);
  const char *marks[MAX_MARKS + 1];
} layouts[] = {
  { wf_ncu_text_read,
    { "register/thread", ", Context 1, Stream ", "), Context ", ", Invocations " } },
  { wf_nsys_text_read, { "Reg/Trd" } },
  { wf_nvprof_text_read, { "Regs*" } },
};

static gboolean
read_layout (WfProfile *profile, const char *text, gsize length, gsize layout, GError **error)
{
  g_auto (WfLines) lines = { 0 };

  if (length > WF_MAX_LOG_BYTES)
    return wf_refuse_size (error, WF_MAX_LOG_BYTES, "a profiler's text");
  wf_lines_init (&lines, text, length);
  return layouts[layout].read (profile, &lines, error)
         && wf_profile_start_launch (profile, 0, error);
}

gboolean
wf_profile_text_read (WfReader *reader, const char *text, gsize length, gboolean *out_is_found,
                      GError **error)
{
  g_auto (WfProfile) profile = { 0 };

  wf_profile_init (&profile, reader, WF_DIALECT_NCU);
  for (gsize layout = 0; layout < G_N_ELEMENTS (layouts); layout++)
    if (wf_bytes_contain_any (text, length, layouts[layout].marks)
        && !read_layout (&profile, text, length, layout, error))
      return FALSE;
  *out_is_found = profile.n_launches > 0;
  return !*out_is_found || wf_profile_finish (&profile, error);
}

/* Only terminal output has dashed lines under its titles, or the footnote mark of nvprof's
 * "Regs*". */
gboolean
wf_profile_text_has_tabs (const char *text, gsize length)
{
  static const char *const signs[] = { "\t--------", "+--------", "\tRegs*", NULL };

  for (gsize layout = 0; layout < G_N_ELEMENTS (layouts); layout++)
    if (wf_bytes_contain_any (text, length, layouts[layout].marks))
      return wf_bytes_contain_any (text, length, signs);
  return FALSE;
}
