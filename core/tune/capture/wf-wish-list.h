#pragma once

#include "trace/wf-spool-format.h"
#include "tune/capture/wf-capture-format.h"

#include <glib.h>

/* Our end of the file of wishes that wf-capture-format.h describes. Freeing it removes the file. */
typedef struct WfWishList WfWishList;

WfWishList *wf_wish_list_new (const char *folder, GError **error);
void wf_wish_list_free (WfWishList *self);

/* Asks for the launch of that @number, from 0, among those with this name and setup. */
void wf_wish_list_set (WfWishList *self, guint index, const char *name, const WfSpoolSetup *setup,
                       gint64 number);

/* Those that are neither granted nor refused yet. */
guint wf_wish_list_count_pending (const WfWishList *self);

/* Ends a wish. Returns NULL if it was granted, and otherwise why not. @ending says what the program
 * did: "exited with status 1". */
char *wf_wish_list_withdraw (WfWishList *self, guint index, const char *ending);
