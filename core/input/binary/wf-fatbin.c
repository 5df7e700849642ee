/* A fat binary is a short header and a run of entries, each a header and a payload. Like a cubin's,
 * this layout was worked out from what the toolkits write. */

#include "input/binary/wf-fatbin.h"

#include "base/wf-bytes.h"
#include "base/wf-limits.h"
#include "base/wf-numbers.h"

#define FATBIN_HEADER_BYTES 16
#define FATBIN_SIZE(header) wf_bytes_get_number ((header) + 8, 8)

#define MIN_ENTRY_HEADER_BYTES 64
#define ENTRY_KIND(header) wf_bytes_get_number (header, 2)
#define ENTRY_HEADER_SIZE(header) wf_bytes_get_number ((header) + 4, 4)
#define ENTRY_PAYLOAD_SIZE(header) wf_bytes_get_number ((header) + 8, 8)
#define ENTRY_PACKED_SIZE(header) wf_bytes_get_number ((header) + 16, 4)
#define ENTRY_TABLE_OFFSET(header) wf_bytes_get_number ((header) + 20, 4)
#define ENTRY_ARCH(header) wf_bytes_get_number ((header) + 28, 4)
#define ENTRY_FLAGS(header) wf_bytes_get_number ((header) + 40, 8)
#define ENTRY_UNPACKED_SIZE(header) wf_bytes_get_number ((header) + 56, 8)

/* `nvcc --concat` compresses several entries together as one entry. The header of that entry ends
 * in a table, which holds the member count, the table's size, and a header for each member. In a
 * member's header, the header-size field holds the offset of its payload instead. */
#define TABLE_HEADER_BYTES 8
#define TABLE_LENGTH(table) wf_bytes_get_number (table, 4)
#define MEMBER_OFFSET(header) ENTRY_HEADER_SIZE (header)
#define MEMBER_VERSION(header) wf_bytes_get_number ((header) + 2, 2)
#define KNOWN_VERSION 0x101
#define HEADER_ALIGNMENT 8

enum
{
  KIND_PTX = 1,
  KIND_CUBIN = 2,
  KIND_LTO = 8,
  LAST_KNOWN_KIND = 0x80, /* The other kinds up to this one hold no final machine code. */
  KIND_CONCATENATED = 0x100,

  FLAG_LZ4 = 0x2000,
  FLAG_ZSTD = 0x8000,
  FLAG_ARCH_SPECIFIC = 0x100000,
  FLAG_FAMILY = 0x200000,
};

#define MAX_CC 999
#define FIRST_SEARCHED_BYTES 256
#define SEARCHED_BYTES (1 << 16)

static WfImage
read_storage (const WfImages *self, const char *header, WfSpan payload)
{
  const guint64 flags = ENTRY_FLAGS (header);
  WfImage image = { payload, .fatbin = self->n_fatbins };

  if ((flags & (FLAG_LZ4 | FLAG_ZSTD)) != 0 || ENTRY_UNPACKED_SIZE (header) != 0)
    {
      image.packing = flags & FLAG_LZ4    ? WF_PACKING_LZ4
                      : flags & FLAG_ZSTD ? WF_PACKING_ZSTD
                                          : WF_PACKING_UNKNOWN;
      image.stored.length = MIN (payload.length, ENTRY_PACKED_SIZE (header));
      image.unpacked_bytes = ENTRY_UNPACKED_SIZE (header);
    }
  return image;
}

/* @image says where the code that @header describes is stored. */
static void
add_code (WfImages *self, const char *header, WfImage image)
{
  const guint64 kind = ENTRY_KIND (header), flags = ENTRY_FLAGS (header), cc = ENTRY_ARCH (header);

  if (cc >= 10 && cc <= MAX_CC)
    image.code = (WfCode){ (int)cc, flags & FLAG_ARCH_SPECIFIC ? 'a'
                                    : flags & FLAG_FAMILY      ? 'f'
                                                               : '\0' };
  if (kind == KIND_CUBIN)
    g_array_append_val (self->images, image);
  else if (kind == KIND_PTX && self->ptx->len < WF_MAX_KERNELS)
    g_array_append_val (self->ptx, image);
  self->has_lto = self->has_lto || kind == KIND_LTO;
  self->has_unknown = self->has_unknown || kind > LAST_KNOWN_KIND || !wf_is_power_of_two (kind);
}

/* A member's header is followed by names and options of unstated length. The next header is found
 * by scanning for the known version number together with a payload offset equal to the end of the
 * previous payload. */
static void
add_members (WfImages *self, WfSpan table, WfImage image)
{
  const guint64 end = table.offset + table.length;
  char header[MIN_ENTRY_HEADER_BYTES];
  guint64 n_left = wf_file_read (self->file, table.offset, TABLE_HEADER_BYTES, header)
                       ? TABLE_LENGTH (header)
                       : G_MAXUINT64;
  guint64 n_bytes = 0;

  for (guint64 at = table.offset + TABLE_HEADER_BYTES;
       n_left > 0 && at + sizeof header <= end && wf_images_want_more (self)
       && wf_file_read (self->file, at, sizeof header, header);
       at += HEADER_ALIGNMENT)
    if (MEMBER_VERSION (header) == KNOWN_VERSION && MEMBER_OFFSET (header) == n_bytes
        && ENTRY_PAYLOAD_SIZE (header) > 0
        && ENTRY_PAYLOAD_SIZE (header) <= image.unpacked_bytes - n_bytes)
      {
        image.part = (WfSpan){ n_bytes, ENTRY_PAYLOAD_SIZE (header) };
        add_code (self, header, image);
        n_bytes += image.part.length;
        n_left--;
        at += sizeof header - HEADER_ALIGNMENT;
      }
  self->has_unknown = self->has_unknown || n_left > 0;
}

static void
add_entry (WfImages *self, const char *header, WfSpan payload)
{
  const WfImage image = read_storage (self, header, payload);
  const guint64 size = ENTRY_HEADER_SIZE (header), table = ENTRY_TABLE_OFFSET (header);

  if (ENTRY_KIND (header) == KIND_CONCATENATED && table < size && size <= WF_MAX_RECORD_BYTES)
    add_members (self, (WfSpan){ payload.offset - size + table, size - table }, image);
  else
    add_code (self, header, image);
}

/* Returns how far the fat binary at @start could be read. */
static guint64
add_fatbin (WfImages *self, guint64 start, guint64 limit)
{
  char header[MIN_ENTRY_HEADER_BYTES];
  const guint64 size = wf_file_read (self->file, start, FATBIN_HEADER_BYTES, header)
                           ? FATBIN_SIZE (header)
                           : G_MAXUINT64;
  guint64 at = start + FATBIN_HEADER_BYTES;
  const guint64 end = at + MIN (size, limit - at);

  self->n_fatbins++;
  while (end - at >= sizeof header && wf_images_want_more (self)
         && wf_file_read (self->file, at, sizeof header, header)
         && ENTRY_HEADER_SIZE (header) >= sizeof header && ENTRY_HEADER_SIZE (header) <= end - at
         && ENTRY_PAYLOAD_SIZE (header) <= end - at - ENTRY_HEADER_SIZE (header))
    {
      const WfSpan payload = { at + ENTRY_HEADER_SIZE (header), ENTRY_PAYLOAD_SIZE (header) };

      add_entry (self, header, payload);
      at = payload.offset + payload.length;
    }
  if (at - start - FATBIN_HEADER_BYTES != size)
    self->is_damaged = TRUE;
  return at;
}

/* Where the first fat binary from @at on starts, or else @end. Sets @is_padding to FALSE if
 * anything but zeros stands before it. */
static guint64
find_fatbin (const WfImages *self, guint64 at, guint64 end, gboolean *is_padding)
{
  static const char magic[] = WF_FATBIN_MAGIC "\x00\x10";
  char chunk[SEARCHED_BYTES];

  for (gsize wanted = FIRST_SEARCHED_BYTES; at < end && wf_images_want_more (self);
       wanted = sizeof chunk)
    {
      const gsize length = MIN (wanted, end - at);
      const char *found;
      gsize n_passed;

      if (!wf_file_read (self->file, at, length, chunk))
        break;
      found = memmem (chunk, length, magic, sizeof magic);
      if (found != NULL && end - at - (found - chunk) < FATBIN_HEADER_BYTES)
        found = NULL;

      /* Chunks overlap, so that a header across two of them is found too. */
      n_passed = found != NULL       ? (gsize)(found - chunk)
                 : length < end - at ? length - sizeof magic
                                     : length;
      for (gsize i = 0; *is_padding && i < n_passed; i++)
        *is_padding = chunk[i] == '\0';
      at += n_passed;
      if (found != NULL)
        return at;
    }
  *is_padding = *is_padding && at == end;
  return end;
}

static void
add_all (WfImages *self, WfSpan part, gboolean may_hold_more)
{
  const guint64 end = part.offset + part.length;
  gboolean is_padding = TRUE;

  for (guint64 at = part.offset; at < end;)
    {
      at = find_fatbin (self, at, end, &is_padding);
      if (at < end)
        at = add_fatbin (self, at, end);
    }
  /* The linker pads with zeros, so other bytes between a section's fat binaries mean damage. */
  self->is_damaged = self->is_damaged || (!may_hold_more && !is_padding);
}

void
wf_images_add_fatbins (WfImages *self, WfSpan part)
{
  add_all (self, part, FALSE);
}

void
wf_images_search (WfImages *self, WfSpan part)
{
  add_all (self, part, TRUE);
}
