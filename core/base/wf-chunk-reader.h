#pragma once

#include "base/wf-file.h"

/* Reads a file from its start to its end, a chunk at a time, and unpacks it if it is gzipped. */
typedef struct WfChunkReader WfChunkReader;

/* @file must outlive the result. */
WfChunkReader *wf_chunk_reader_new (const WfFile *file);
void wf_chunk_reader_free (WfChunkReader *self);

/* Returns the next chunk, which stays valid until the next call. Returns FALSE at the end, and also
 * sets @error if the file is cut short, is damaged, or unpacks to more than WF_MAX_FILE_BYTES. */
gboolean wf_chunk_reader_next (WfChunkReader *self, const char **out_bytes, gsize *out_length,
                               GError **error);

/* How much of the file has been read, before unpacking. */
guint64 wf_chunk_reader_get_offset (const WfChunkReader *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfChunkReader, wf_chunk_reader_free)
