#pragma once

#include "document/wf-item.h"

/* Sorting and searching arrays of WfItem. Both go by the real figures, so that a row stays where
 * it is while a slider moves. */

/* @key is "trouble", "name", "occupancy", "registers" or "input". Ties keep their input order. */
void wf_items_sort (GPtrArray *items, const char *key);

/* The items, lent and in order, whose name or architecture has every word of @query, in any case.
 */
GPtrArray *wf_items_search (GPtrArray *items, const char *query);
