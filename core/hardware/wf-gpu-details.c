#include "hardware/wf-gpu-details.h"

#include "base/wf-text.h"

#include <stdlib.h>
#include <string.h>

/* A word ends at a separator. A dot does not end one, because "1g.5gb" is a MIG profile. */
#define WORD(pattern) "(?<![[:alnum:].])(?:" pattern ")(?![[:alnum:].])"

#define DETAIL_PATTERN                                                                             \
  "^ *\\d{1,3} ?(?:x|×)|" WORD (                                                                   \
      "(?<gb>\\d{1,3}) ?g(?:i?b)?|(?<sxm>sxm(?<generation>\\d)?)|(?<pcie>pci-?e)|(?:x|×) "        \
      "?\\d{1,2} *$")

#define FILLER_PATTERN                                                                             \
  WORD ("vram|memory|tensor "                                                                      \
        "core|graphics|card|gpu|hbm\\de?|gddr\\dx?|volta|turing|ampere|hopper|lovelace|founders "  \
        "edition")

static gboolean
has_group (const GMatchInfo *match, const char *group, int *out_number)
{
  g_autofree char *text = wf_match_dup_group (match, group);

  if (text == NULL)
    return FALSE;
  if (out_number != NULL)
    *out_number = atoi (text);
  return TRUE;
}

static gboolean
take_detail (const GMatchInfo *match, GString *rest, gpointer data)
{
  WfGpuDetails *details = data;

  has_group (match, "gb", &details->memory_gb);
  has_group (match, "generation", &details->generation);
  if (has_group (match, "sxm", NULL))
    details->form = WF_FORM_SXM;
  else if (has_group (match, "pcie", NULL))
    details->form = WF_FORM_PCIE;
  return FALSE;
}

char *
wf_gpu_details_split (const char *name, WfGpuDetails *out_details)
{
  static GRegex *detail;

  if (g_once_init_enter (&detail))
    g_once_init_leave (&detail, g_regex_new (DETAIL_PATTERN, G_REGEX_CASELESS, 0, NULL));
  *out_details = (WfGpuDetails){ 0 };
  return g_regex_replace_eval (detail, name, -1, 0, 0, take_detail, out_details, NULL);
}

char *
wf_gpu_name_dup_plain (const char *name)
{
  g_autoptr (GRegex) filler = g_regex_new (FILLER_PATTERN, G_REGEX_CASELESS, 0, NULL);
  g_autoptr (GRegex) mobile = g_regex_new (WORD ("mobile|notebook"), G_REGEX_CASELESS, 0, NULL);
  g_autoptr (GRegex) max_q = g_regex_new (WORD ("maxq"), G_REGEX_CASELESS, 0, NULL);
  g_autofree char *bare = g_regex_replace_literal (filler, name, -1, 0, "", 0, NULL);
  g_autofree char *spelt = g_regex_replace_literal (max_q, bare, -1, 0, "max-q", 0, NULL);

  return g_regex_replace_literal (mobile, spelt, -1, 0, "laptop", 0, NULL);
}

static gboolean
lists (const char *sizes, int size)
{
  g_auto (GStrv) each = g_strsplit (sizes, ";", -1);

  for (gsize i = 0; each[i] != NULL; i++)
    if (atoi (each[i]) == size)
      return TRUE;
  return FALSE;
}

int
wf_gpu_details_compare (const WfGpuDetails *self, const char *name, const char *memory_sizes)
{
  WfGpuDetails own;
  gboolean compares_memory, compares_form;

  g_free (wf_gpu_details_split (name, &own));
  compares_memory = self->memory_gb > 0 && (own.memory_gb > 0 || *memory_sizes != '\0');
  compares_form = self->form != WF_FORM_UNSTATED && own.form != WF_FORM_UNSTATED;
  if (compares_memory && own.memory_gb != self->memory_gb && !lists (memory_sizes, self->memory_gb))
    return -1;
  if (compares_form
      && (own.form != self->form
          || (self->generation > 0 && own.generation > 0 && own.generation != self->generation)))
    return -1;
  /* An NVL card is a PCIe card, though never the one that "PCIe" alone means. */
  if (self->form == WF_FORM_SXM && g_str_has_suffix (name, " NVL"))
    return -1;
  return compares_memory + compares_form;
}
