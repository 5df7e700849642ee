#pragma once

#include <glib.h>

/* A kernel's name among others, ready to be cut to any width. A word of it is a run of letters and
 * digits with the punctuation that follows. */
typedef struct
{
  const char *text;
  guint64 telling; /* Bit n: at word n it parts from some name that began like it. */
  guint rank;      /* Its place in the alphabetical order of them all. */
} WfLabel;

/* A WfLabel for each of @texts, which they borrow. Free the array with g_free(). */
WfLabel *wf_labels_rank (const GPtrArray *texts);

/* The label from its byte @offset on, for a list in which a heading has the rest. */
WfLabel wf_label_skip (WfLabel self, gsize offset);

/* Makes its last word the one that tells most. */
WfLabel wf_label_keep_end (WfLabel self);

/* One line of at most @max_chars. The words that tell it from the others are the last to go. */
char *wf_label_dup_abridged (WfLabel self, gsize max_chars);
