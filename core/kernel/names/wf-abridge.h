#pragma once

#include <glib.h>

/* A kernel's name, prepared so that it can be shortened to any width and still be told from the
 * other names in its list. A "word" here is a run of letters and digits with the punctuation that
 * follows. */
typedef struct
{
  const char *text;
  /* Bit n is set if word n is the first in which this name differs from some other name. */
  guint64 telling;
  guint rank; /* The name's position when the list is sorted alphabetically. */
} WfLabel;

/* A WfLabel for each of @texts, which they borrow. Free the array with g_free(). */
WfLabel *wf_labels_rank (const GPtrArray *texts);

/* The label without its first @offset bytes, for a list in which a heading shows that prefix. */
WfLabel wf_label_skip (WfLabel self, gsize offset);

/* Marks the label's last word as distinguishing, so that shortening keeps it. */
WfLabel wf_label_keep_end (WfLabel self);

/* Shortens the label to one line of at most @max_chars. The words that distinguish it from other
 * names are dropped last. */
char *wf_label_dup_abridged (WfLabel self, gsize max_chars);
