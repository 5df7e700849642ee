#include "input/binary/wf-container.h"

#include "base/wf-arrays.h"
#include "base/wf-bytes.h"
#include "hardware/wf-ptx-targets.h"
#include "input/binary/wf-elf.h"
#include "input/binary/wf-fatbin.h"

#include <ar.h>

#define THIN_ARCHIVE_MAGIC "!<thin>\n"
#define WINDOWS_PROGRAM_MAGIC "MZ\x90"

gboolean
wf_container_is_one (const char *bytes, gsize length)
{
  static const char *const magics[]
      = { ELFMAG, ARMAG, THIN_ARCHIVE_MAGIC, WF_FATBIN_MAGIC, WINDOWS_PROGRAM_MAGIC };

  for (gsize i = 0; i < G_N_ELEMENTS (magics); i++)
    if (wf_bytes_have_prefix (bytes, length, magics[i]))
      return TRUE;
  return FALSE;
}

static gboolean
starts_with (const WfFile *file, WfSpan part, const char *magic)
{
  char start[WF_CONTAINER_SNIFFED_BYTES];
  const gsize length = MIN (part.length, sizeof start);

  return wf_file_read (file, part.offset, length, start)
         && wf_bytes_have_prefix (start, length, magic);
}

/* Adds the code in the sections called @wanted, and returns how many there are; -1 if the section
 * table cannot be trusted. */
static int
collect_sections (WfImages *images, Elf *elf, WfSpan part, const char *wanted)
{
  gsize n_sections, names, n_bytes = 0;
  int n_found = 0;

  if (elf_getshdrnum (elf, &n_sections) != 0 || n_sections == 0
      || elf_getshdrstrndx (elf, &names) != 0)
    return -1;
  for (gsize i = 1; i < n_sections; i++)
    {
      GElf_Shdr header;
      const char *name = wf_elf_get_section_name (elf, elf_getscn (elf, i));

      if (name == NULL || gelf_getshdr (elf_getscn (elf, i), &header) == NULL)
        return -1;
      if (!g_str_equal (name, wanted) || header.sh_type == SHT_NOBITS)
        continue;
      if (header.sh_offset > part.length
          || header.sh_size > part.length - MAX (header.sh_offset, n_bytes))
        return -1;
      wf_images_add_fatbins (images, (WfSpan){ part.offset + header.sh_offset, header.sh_size });
      n_bytes += header.sh_size;
      n_found++;
    }
  return n_found;
}

/* Returns the PTX targets of the unlinked objects in a program built with -rdc. On a device that
 * cannot run the linked code, the driver compiles and links this PTX instead. */
static const char *
find_unlinked_ptx (const WfImages *images, Elf *elf, WfSpan part)
{
  g_autoptr (WfImages) unlinked = wf_images_new (images->file, images->progress);
  const char *targets = NULL;

  collect_sections (unlinked, elf, part, "__nv_relfatbin");
  WF_FOREACH (const WfImage, image, unlinked->ptx)
    if (image->code.cc != 0)
      targets = wf_ptx_targets_add (targets != NULL ? targets : WF_NO_PTX, image->code);
  return targets;
}

static void
collect_elf (WfImages *images, Elf *elf, WfSpan part)
{
  GElf_Ehdr header = { 0 };
  const gboolean has_header = elf != NULL && gelf_getehdr (elf, &header) != NULL;
  int n_found = -1;

  if (has_header && header.e_machine == EM_CUDA)
    {
      g_array_append_vals (images->images, &(WfImage){ part }, 1);
      return;
    }

  /* Prefer .nv_fatbin. A program built with -rdc also keeps its unlinked code in __nv_relfatbin,
   * but that machine code never runs. */
  if (has_header)
    n_found = collect_sections (images, elf, part, ".nv_fatbin");
  if (n_found > 0)
    images->unlinked_ptx
        = wf_ptx_targets_merge (images->unlinked_ptx, find_unlinked_ptx (images, elf, part));
  else if (n_found == 0)
    n_found = collect_sections (images, elf, part, "__nv_relfatbin");

  /* The section table is at the end, so a truncated file loses it first. Fall back to searching the
   * bytes for fat binaries. */
  if (n_found < 0)
    {
      images->is_damaged = images->is_damaged || !has_header || header.e_shoff != 0;
      wf_images_search (images, part);
    }
}

/* @elf is libelf's view of that @part of the file, or NULL. */
static void
collect_file (WfImages *images, Elf *elf, WfSpan part)
{
  if (starts_with (images->file, part, ELFMAG))
    collect_elf (images, elf, part);
  else if (starts_with (images->file, part, WF_FATBIN_MAGIC))
    wf_images_add_fatbins (images, part);
  else
    wf_images_search (images, part);
}

/* Reads a member's size from its archive header. For a truncated member, libelf reports only the
 * bytes that remain, which hides the damage. */
static guint64
get_stated_size (const WfFile *file, guint64 member)
{
  char digits[sizeof ((struct ar_hdr *)NULL)->ar_size + 1] = "";

  return wf_file_read (file, member - sizeof (struct ar_hdr) + offsetof (struct ar_hdr, ar_size),
                       sizeof digits - 1, digits)
             ? g_ascii_strtoull (digits, NULL, 10)
             : G_MAXUINT64;
}

static void
collect_archive (WfImages *images, Elf *archive)
{
  const WfFile *file = images->file;
  Elf_Cmd command = file->fd >= 0 ? ELF_C_READ : ELF_C_READ_MMAP;
  guint64 end = SARMAG;

  while (archive != NULL && command != ELF_C_NULL && wf_images_want_more (images))
    {
      g_autoptr (Elf) member = elf_begin (file->fd, command, archive);
      const Elf_Arhdr *header = member != NULL ? elf_getarhdr (member) : NULL;
      const guint64 start = header != NULL ? (guint64)elf_getbase (member) : 0;

      if (header == NULL || start < end + sizeof (struct ar_hdr) || start > file->length
          || header->ar_size < 0 || get_stated_size (file, start) > file->length - start)
        break;
      end = start + MIN ((guint64)header->ar_size, file->length - start);
      collect_file (images, member, (WfSpan){ start, end - start });
      command = elf_next (member);
    }

  /* Members are padded to an even size. */
  if (file->length - end > 1)
    {
      images->is_damaged = TRUE;
      wf_images_search (images, (WfSpan){ end, file->length - end });
    }
}

gboolean
wf_container_is_thin_archive (const WfFile *file)
{
  return starts_with (file, (WfSpan){ 0, file->length }, THIN_ARCHIVE_MAGIC);
}

void
wf_container_find_images (WfImages *images)
{
  g_autoptr (Elf) elf = wf_elf_new (images->file);
  const WfSpan whole = { 0, images->file->length };

  if (starts_with (images->file, whole, ARMAG))
    collect_archive (images, elf);
  else
    collect_file (images, elf, whole);
}
