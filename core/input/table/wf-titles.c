#include "input/table/wf-titles.h"

#include <string.h>

/* Common alternative names for fields, which are too different to be caught as typos. */
static const struct
{
  const char *key;
  WfField field;
} nicknames[] = {
  { "kernel", WF_FIELD_NAME },
  { "kernelname", WF_FIELD_NAME },
  { "function", WF_FIELD_NAME },
  { "sm", WF_FIELD_ARCH },
  { "cc", WF_FIELD_ARCH },
  { "computecapability", WF_FIELD_ARCH },
  { "device", WF_FIELD_GPU },
  { "block", WF_FIELD_THREADS },
  { "blocksize", WF_FIELD_THREADS },
  { "blockdim", WF_FIELD_THREADS },
  { "numthreads", WF_FIELD_THREADS },
  { "reg", WF_FIELD_REGISTERS },
  { "regs", WF_FIELD_REGISTERS },
  { "numregs", WF_FIELD_REGISTERS },
  { "regsperthread", WF_FIELD_REGISTERS },
  { "smem", WF_FIELD_STATIC_SMEM },
  { "shmem", WF_FIELD_STATIC_SMEM },
  { "shared", WF_FIELD_STATIC_SMEM },
  { "sharedmem", WF_FIELD_STATIC_SMEM },
  { "sharedmemory", WF_FIELD_STATIC_SMEM },
  { "staticshared", WF_FIELD_STATIC_SMEM },
  { "dynsmem", WF_FIELD_DYNAMIC_SMEM },
  { "dynamicshared", WF_FIELD_DYNAMIC_SMEM },
  { "carveout", WF_FIELD_CARVEOUT_PERCENT },
  { "launchbounds", WF_FIELD_MAX_THREADS },
};

/* Words that identify the field in a longer title, such as "Shared Memory Per Block (bytes)". */
static const struct
{
  const char *pattern;
  WfField field;
} hints[] = {
  { "(?=.*(smem|shmem|shared))(?=.*(dyn|extern))", WF_FIELD_DYNAMIC_SMEM },
  { "smem|shmem|shared", WF_FIELD_STATIC_SMEM },
  { "register|regs|^regcount", WF_FIELD_REGISTERS },
  { "spill", WF_FIELD_SPILL_STORES },
  { "threadsperblock|threadspercta|blocksize|blockdim|^tpb$", WF_FIELD_THREADS },
};

WfField
wf_title_guess_field (const char *title)
{
  g_autofree char *key = wf_text_dup_key (title);

  if (strlen (key) > WF_SHOWN_TITLE_CHARS)
    return WF_NO_FIELD;
  for (gsize i = 0; i < G_N_ELEMENTS (nicknames); i++)
    if (g_str_equal (key, nicknames[i].key))
      return nicknames[i].field;
  for (WfField field = 0; field < WF_N_FIELDS; field++)
    {
      g_autofree char *own = wf_text_dup_key (wf_field_get_key (field));
      const gsize length = strlen (own);

      if (!wf_field_has_role (field, WF_ROLES_TYPED))
        continue;
      if (wf_text_distance (key, own) <= (length > 5) + (length > 3) + 0U
          || (length > 5 && g_str_has_prefix (key, own)))
        return field;
    }
  return WF_NO_FIELD;
}

static WfField
guess_loosely (const char *title)
{
  g_autofree char *key = wf_text_dup_key (title);
  WfField field = wf_title_guess_field (title);

  for (gsize i = 0; i < G_N_ELEMENTS (hints) && field == WF_NO_FIELD; i++)
    if (g_regex_match_simple (hints[i].pattern, key, G_REGEX_RAW, 0))
      field = hints[i].field;
  return field;
}

void
wf_titles_warn (WfReader *reader, int line, const char *noun, const GPtrArray *titles,
                WfFields read)
{
  g_autoptr (GString) others = g_string_new (NULL);
  guint n_others = 0;

  for (guint i = 0; i < titles->len; i++)
    {
      g_autofree char *title = wf_text_dup_line (titles->pdata[i], WF_SHOWN_TITLE_CHARS);
      const WfField meant = guess_loosely (title);

      if (meant != WF_NO_FIELD && !(read & WF_FIELD_BIT (meant)))
        wf_reader_miss (reader, line, "the %s “%s” is not read. Did you mean %s%s?", noun, title,
                        wf_field_get_key (meant),
                        meant == WF_FIELD_STATIC_SMEM ? " or dynamic_smem" : "");
      else
        g_string_append_printf (others, "%s“%s”", n_others++ > 0 ? ", " : "", title);
    }
  if (n_others > 0)
    wf_reader_warn (reader, line, "the %s%s %s %s not read", noun, n_others > 1 ? "s" : "",
                    others->str, n_others > 1 ? "are" : "is");
}
