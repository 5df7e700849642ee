#pragma once

#include "base/wf-text.h"

/* The checksum of a kernel's machine code is its CRC-32, or 0 if it is not known. */

/* That of a build which stands for several pieces of code. It matches none of them. */
#define WF_CHECKSUM_MIXED G_MAXUINT32

static inline gboolean
wf_checksum_is_known (guint32 checksum)
{
  return checksum != 0 && checksum != WF_CHECKSUM_MIXED;
}

/* "crc32:0badf00d", which no spreadsheet takes for a number. Empty unless it is known. */
WfWord wf_checksum_format (guint32 checksum);

/* 0 for any other @text, and for NULL. */
guint32 wf_checksum_parse (const char *text);
