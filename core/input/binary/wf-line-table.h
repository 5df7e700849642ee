#pragma once

#include <gelf.h>
#include <glib.h>

/* The sections whose tables lead to the source, and to the cubin's own copy of its PTX. */
#define WF_SOURCE_LINES ".debug_line"
#define WF_PTX_LINES ".nv_debug_line_sass"

/* An address of a cubin's code: the number of its section, and an offset there. */
#define WF_CODE_ADDRESS(section, offset) ((guint64)(section) << 32 | (guint32)(offset))

/* The code from an address up to that of the next row. */
typedef struct
{
  guint64 address;
  const char *file; /* NULL after the end of a function. */
  int line;
} WfLineRow;

/* Which line each instruction of a cubin came from. */
typedef struct
{
  GArray *rows; /* By address. Of several at one, the last is of the innermost inlined function. */
  GStringChunk *files;
} WfLineTable;

/* From the section called @name. It has no rows if there is none, or if that is damaged. */
WfLineTable wf_line_table_read (Elf *elf, const char *name);
void wf_line_table_clear (WfLineTable *self);

/* The last row that covers @address, or NULL. */
const WfLineRow *wf_line_table_find (const WfLineTable *self, guint64 address);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WfLineTable, wf_line_table_clear)
