#pragma once

#include <glib.h>

typedef enum
{
  WF_REASON_NONE,
#define REASON(id, sentence) WF_REASON_##id,
#include "kernel/tuning/wf-reasons.def"
#undef REASON
} WfReasonId;

/* Why a capture or a tuning went as it did. The code that finds a reason gives only its id and
 * figures. wf-reasons.def has the words, and shows which figures each id takes. */
typedef struct
{
  WfReasonId id;
  double figures[7];
  const char *text, *other_text; /* Such as a name, or the driver's message. They are borrowed. */
} WfReason;

#define WF_REASON(...) ((WfReason){ __VA_ARGS__ })

/* The reason that a file holds, which is only its @sentence. */
#define WF_SAVED_REASON(sentence) WF_REASON (WF_REASON_SAVED, .text = (sentence))

/* Its sentences, or NULL for WF_REASON_NONE. */
char *wf_reason_dup_text (const WfReason *self);
