#include "input/binary/wf-binary.h"

#include "base/wf-bytes.h"
#include "base/wf-error.h"
#include "input/binary/wf-fatbin.h"
#include "input/wf-reserved.h"
#include "model/wf-fields.h"

#include <ar.h>

#define THIN_ARCHIVE_MAGIC "!<thin>\n"
#define WINDOWS_PROGRAM_MAGIC "MZ\x90"

gboolean
wf_binary_is_one (const char *bytes, gsize length)
{
  static const char *const magics[]
      = { ELFMAG, ARMAG, THIN_ARCHIVE_MAGIC, WF_FATBIN_MAGIC, WINDOWS_PROGRAM_MAGIC };

  for (gsize i = 0; i < G_N_ELEMENTS (magics); i++)
    if (wf_bytes_have_prefix (bytes, length, magics[i]))
      return TRUE;
  return FALSE;
}

/* Adds the code in the sections called @wanted, and returns how many there are; -1 if the section
 * table cannot be trusted. */
static int
collect_sections (WfImages *images, Elf *elf, const char *bytes, gsize length, const char *wanted)
{
  gsize n_sections, names, n_bytes = 0;
  int n_found = 0;

  if (elf_getshdrnum (elf, &n_sections) != 0 || n_sections == 0
      || elf_getshdrstrndx (elf, &names) != 0)
    return -1;
  for (gsize i = 1; i < n_sections; i++)
    {
      GElf_Shdr header;
      const char *name = gelf_getshdr (elf_getscn (elf, i), &header) != NULL
                             ? elf_strptr (elf, names, header.sh_name)
                             : NULL;

      if (name == NULL)
        return -1;
      if (!g_str_equal (name, wanted) || header.sh_type == SHT_NOBITS)
        continue;
      if (header.sh_offset > length || header.sh_size > length - MAX (header.sh_offset, n_bytes))
        return -1;
      wf_images_add_fatbins (images, bytes + header.sh_offset, header.sh_size);
      n_bytes += header.sh_size;
      n_found++;
    }
  return n_found;
}

static void
collect_elf (WfImages *images, const char *bytes, gsize length)
{
  g_autoptr (Elf) elf = wf_elf_new (bytes, length);
  GElf_Ehdr header = { 0 };
  const gboolean has_header = elf != NULL && gelf_getehdr (elf, &header) != NULL;
  int n_found = -1;

  if (has_header && header.e_machine == EM_CUDA)
    {
      const WfImage image = { bytes, length };

      g_array_append_val (images->images, image);
      return;
    }

  /* A program built with -rdc also keeps the unlinked code, which never runs. */
  if (has_header)
    n_found = collect_sections (images, elf, bytes, length, ".nv_fatbin");
  if (n_found == 0)
    n_found = collect_sections (images, elf, bytes, length, "__nv_relfatbin");

  /* The section table comes last, so it is the first thing that a cut file lacks. */
  if (n_found < 0)
    {
      images->is_damaged = images->is_damaged || !has_header || header.e_shoff != 0;
      wf_images_search (images, bytes, length);
    }
}

static void
collect_file (WfImages *images, const char *bytes, gsize length)
{
  if (wf_bytes_have_prefix (bytes, length, ELFMAG))
    collect_elf (images, bytes, length);
  else if (wf_bytes_have_prefix (bytes, length, WF_FATBIN_MAGIC))
    wf_images_add_fatbins (images, bytes, length);
  else
    wf_images_search (images, bytes, length);
}

/* libelf gives the size of a member that was cut as if nothing were missing. */
static guint64
get_stated_size (const char *member)
{
  const struct ar_hdr *header = (const struct ar_hdr *)member - 1;
  g_autofree char *digits = g_strndup (header->ar_size, sizeof header->ar_size);

  return g_ascii_strtoull (digits, NULL, 10);
}

static void
collect_archive (WfImages *images, const char *bytes, gsize length)
{
  g_autoptr (Elf) archive = wf_elf_new (bytes, length);
  Elf_Cmd command = ELF_C_READ_MMAP;
  gsize end = SARMAG;

  while (archive != NULL && command != ELF_C_NULL)
    {
      g_autoptr (Elf) member = elf_begin (-1, command, archive);
      const Elf_Arhdr *header = member != NULL ? elf_getarhdr (member) : NULL;
      const gsize start = header != NULL ? (gsize)elf_getbase (member) : 0;

      if (header == NULL || start < end + sizeof (struct ar_hdr) || start > length
          || header->ar_size < 0 || get_stated_size (bytes + start) > length - start)
        break;
      end = start + MIN ((gsize)header->ar_size, length - start);
      collect_file (images, bytes + start, end - start);
      command = elf_next (member);
    }

  /* Members are padded to an even size. */
  if (length - end > 1)
    {
      images->is_damaged = TRUE;
      wf_images_search (images, bytes + end, length - end);
    }
}

static void
add_kernels (WfReader *reader, const WfImage *image, const WfUse *launch)
{
  const WfCubin *cubin = image->cubin;
  const WfWord arch = wf_code_format (image->code.cc == cubin->code.cc ? image->code : cubin->code);
  const WfUse blank = wf_reader_start_use (reader, 0);

  for (guint i = 0; i < cubin->kernels->len; i++)
    {
      const WfCubinKernel *found = &g_array_index (cubin->kernels, WfCubinKernel, i);
      const WfShape shape = found->required_shape;
      WfUse use = blank;

      use.build.name = found->name;
      use.build.arch = arch.text;
      use.build.registers = found->registers;
      use.build.barriers = found->barriers;
      use.build.static_smem = found->shared_bytes;
      use.build.stack = found->stack;
      use.build.max_threads = found->max_threads;
      use.build.required_cluster = found->cluster;
      use.build.bounds_known = TRUE;
      use.build.required_shape = shape;
      if (shape.x > 0)
        use.build.required_threads = (gint64)shape.x * shape.y * shape.z;
      if (!cubin->is_unlinked)
        wf_reserved_settle (reader->list, reader->options->target, &use, WF_COUNTED_IN_CUBIN);
      if (launch != NULL)
        {
          wf_fields_fill (wf_fields_with_role (WF_ROLES_FIGURES), launch, &use);
          use.launch.threads = use.build.required_threads;
        }
      /* A launch cannot choose another cluster than the one that the code requires. */
      use.launch.cluster = use.build.required_cluster;
      wf_reader_add (reader, &use, cubin->is_unlinked ? WF_ORIGIN_UNLINKED : WF_ORIGIN_CODE);
    }
}

static void
explain_absence (WfReader *reader, const WfImages *images, gboolean is_found)
{
  if (images->images->len == 0 && images->has_lto)
    wf_reader_explain (reader, WF_REMEDY_NONE,
                       "no kernel found: this binary holds code for link-time "
                       "optimisation only; give the linked program");
  else if (images->images->len == 0 && images->has_ptx)
    wf_reader_explain (reader, WF_REMEDY_NONE,
                       "no kernel found: this binary holds PTX only, which has no register "
                       "counts; build it for a real architecture, such as -arch=sm_86");
  else if (!is_found)
    wf_reader_explain (reader, WF_REMEDY_NONE,
                       images->images->len > 0 ? "no kernel found: this binary holds no CUDA kernel"
                                               : "no kernel found: this binary holds no CUDA code");
}

gboolean
wf_binary_read (WfReader *reader, const char *bytes, gsize length, WfBinaryHints hints,
                GError **error)
{
  g_autoptr (WfImages) images = wf_images_new ();
  const guint n_kernels = wf_reader_count (reader);
  const char *damage = NULL;

  if (wf_bytes_have_prefix (bytes, length, THIN_ARCHIVE_MAGIC))
    return hints.is_found
           || wf_refuse (error, "a thin archive only names its objects; give those instead");
  images->mapping = hints.is_mapped ? bytes : NULL;
  images->mapping_bytes = length;
  if (wf_bytes_have_prefix (bytes, length, ARMAG))
    collect_archive (images, bytes, length);
  else
    collect_file (images, bytes, length);
  if (!wf_images_read (images, reader->file, reader->options->progress, error))
    return FALSE;

  for (guint i = 0; i < images->images->len; i++)
    {
      const WfImage *image = &g_array_index (images->images, WfImage, i);

      if (image->cubin != NULL)
        add_kernels (reader, image, hints.launch);
      else if (damage == NULL)
        damage = image->error->message;
    }
  if (damage == NULL && images->is_damaged)
    damage = "this binary is cut short or damaged";

  if (damage != NULL && wf_reader_count (reader) == n_kernels)
    return wf_refuse (error, "%s", damage);
  if (damage != NULL)
    wf_reader_warn (reader, 0, "kernels may be missing: %s", damage);
  else if (wf_reader_count (reader) == n_kernels)
    explain_absence (reader, images, hints.is_found);
  return TRUE;
}
