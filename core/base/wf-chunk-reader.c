#include "base/wf-chunk-reader.h"

#include "base/wf-error.h"
#include "base/wf-limits.h"

#include <string.h>
#include <zlib.h>

#define CHUNK_BYTES (1 << 18)
#define GZIP_MAGIC "\x1F\x8B"
#define GZIP_WINDOW_BITS (MAX_WBITS + 16)

struct WfChunkReader
{
  const WfFile *file;
  guint64 offset, unpacked_bytes;
  gboolean is_gzipped;
  z_stream stream;
  int status; /* zlib's latest return code. */
  char stored[CHUNK_BYTES], unpacked[CHUNK_BYTES];
};

WfChunkReader *
wf_chunk_reader_new (const WfFile *file)
{
  WfChunkReader *self = g_new0 (WfChunkReader, 1);
  char magic[sizeof GZIP_MAGIC] = "";

  self->file = file;
  self->is_gzipped
      = wf_file_read (file, 0, strlen (GZIP_MAGIC), magic) && g_str_equal (magic, GZIP_MAGIC);
  if (self->is_gzipped)
    self->status = inflateInit2 (&self->stream, GZIP_WINDOW_BITS);
  return self;
}

void
wf_chunk_reader_free (WfChunkReader *self)
{
  inflateEnd (&self->stream);
  g_free (self);
}

/* Returns the number of bytes now in `stored`. */
static gsize
read_stored (WfChunkReader *self)
{
  const gsize length = MIN (self->file->length - self->offset, CHUNK_BYTES);

  if (!wf_file_read (self->file, self->offset, length, self->stored))
    return 0;
  self->offset += length;
  return length;
}

/* Returns the number of bytes now in `unpacked`. */
static gsize
unpack (WfChunkReader *self)
{
  z_stream *stream = &self->stream;

  stream->next_out = (Bytef *)self->unpacked;
  stream->avail_out = CHUNK_BYTES;
  while (stream->avail_out > 0 && (self->status == Z_OK || self->status == Z_STREAM_END))
    {
      if (stream->avail_in == 0)
        {
          stream->next_in = (Bytef *)self->stored;
          stream->avail_in = (uInt)read_stored (self);
        }
      /* Like gzip, we allow a file to be padded with zeros. */
      while (self->status == Z_STREAM_END && stream->avail_in > 0 && *stream->next_in == 0)
        {
          stream->next_in++;
          stream->avail_in--;
        }
      if (self->status == Z_STREAM_END && stream->avail_in == 0)
        break;
      /* Parallel compressors write several gzip streams in a row, so go on with the next. */
      if (self->status == Z_STREAM_END)
        inflateReset (stream);
      self->status = inflate (stream, Z_NO_FLUSH);
    }
  return CHUNK_BYTES - stream->avail_out;
}

gboolean
wf_chunk_reader_next (WfChunkReader *self, const char **out_bytes, gsize *out_length,
                      GError **error)
{
  *out_bytes = self->is_gzipped ? self->unpacked : self->stored;
  *out_length = self->is_gzipped ? unpack (self) : read_stored (self);
  self->unpacked_bytes += *out_length;
  if (self->unpacked_bytes > WF_MAX_FILE_BYTES)
    return wf_refuse_size (error, WF_MAX_FILE_BYTES, "a file, once unpacked");
  if (*out_length > 0)
    return TRUE;
  if (self->offset < self->file->length || (self->is_gzipped && self->status != Z_STREAM_END))
    wf_refuse (error, "the file is cut short or damaged");
  return FALSE;
}

guint64
wf_chunk_reader_get_offset (const WfChunkReader *self)
{
  return self->offset;
}
