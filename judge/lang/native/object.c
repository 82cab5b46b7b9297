// The file comes from the assembler but on a student's orders, so every offset in it is checked.
#include "lang/native/object.h"

#include <elf.h>
#include <errno.h>
#include <unistd.h>

#include "base/files.h"

#define TABLE_LIMIT (8 * MIB)
#define SIZE_CEILING (INT64_C(1) << 46)

static bool malformed(void) {
    errno = ENOEXEC;
    return false;
}

static bool read_table(int file, uint64_t offset, uint64_t size, struct buffer *table) {
    if (size > TABLE_LIMIT || offset > (uint64_t)file_size(file))
        return malformed();
    return read_range(file, (int64_t)offset, size, table) && (table->length == size || malformed());
}

static bool write_table(int file, uint64_t offset, const struct buffer *table) {
    return lseek(file, (off_t)offset, SEEK_SET) >= 0 && write_all(file, table->data, table->length);
}

// The judge's own names stay, and so do mangled C++ ones, which cannot clash.
static bool rename_symbols(struct buffer *symbols, struct buffer *names,
                           struct object_facts *facts) {
    size_t old_length = names->length;
    Elf64_Sym *first = (Elf64_Sym *)symbols->data;
    for (Elf64_Sym *symbol = first; symbol < first + symbols->length / sizeof *symbol; symbol++) {
        if (ELF64_ST_BIND(symbol->st_info) == STB_LOCAL || symbol->st_shndx == SHN_UNDEF)
            continue;
        if (symbol->st_name >= old_length || names->length > 2 * TABLE_LIMIT)
            return malformed();
        const char *name = names->data + symbol->st_name;
        bool is_main = equal(name, "main");
        if (starts_with(name, "__judge") || starts_with(name, "_Z") ||
            (ELF64_ST_BIND(symbol->st_info) != STB_GLOBAL && !is_main))
            continue;
        facts->defines_main |= is_main && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC;
        AUTO_FREE char *renamed = xformat(SYMBOL_PREFIX "%s", name);
        symbol->st_name = names->length;
        buffer_add_bytes(names, renamed, strlen(renamed) + 1);
    }
    return true;
}

// The longer table of names goes at the end of the file.
static bool rewrite_symbols(int file, const Elf64_Shdr *symbol_section, Elf64_Shdr *name_section,
                            struct object_facts *facts) {
    AUTO_BUFFER struct buffer symbols = {0};
    AUTO_BUFFER struct buffer names = {0};
    if (!read_table(file, symbol_section->sh_offset, symbol_section->sh_size, &symbols) ||
        !read_table(file, name_section->sh_offset, name_section->sh_size, &names) ||
        !rename_symbols(&symbols, &names, facts))
        return false;
    name_section->sh_offset = file_size(file);
    name_section->sh_size = names.length;
    return write_table(file, symbol_section->sh_offset, &symbols) &&
           write_table(file, name_section->sh_offset, &names);
}

// A section of this name would make the kernel load a program of the student's choosing.
static bool names_no_interpreter(int file, const Elf64_Ehdr *header, const Elf64_Shdr sections[]) {
    AUTO_BUFFER struct buffer names = {0};
    if (header->e_shstrndx >= header->e_shnum)
        return malformed();
    const Elf64_Shdr *table = &sections[header->e_shstrndx];
    if (!read_table(file, table->sh_offset, table->sh_size, &names))
        return false;
    for (size_t i = 0; i < header->e_shnum; i++)
        if (sections[i].sh_name >= names.length ||
            equal(names.data + sections[i].sh_name, ".interp"))
            return malformed();
    return true;
}

bool object_prepare(int file, struct object_facts *facts) {
    *facts = (struct object_facts){0};
    AUTO_BUFFER struct buffer start = {0};
    AUTO_BUFFER struct buffer table = {0};
    if (!read_table(file, 0, sizeof(Elf64_Ehdr), &start))
        return false;
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)start.data;
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_ident[EI_CLASS] != ELFCLASS64 ||
        header->e_shentsize != sizeof(Elf64_Shdr) || header->e_shnum == 0)
        return malformed();
    if (!read_table(file, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr), &table))
        return false;
    Elf64_Shdr *sections = (Elf64_Shdr *)table.data;
    if (!names_no_interpreter(file, header, sections))
        return false;
    const Elf64_Shdr *symbols = NULL;
    for (const Elf64_Shdr *section = sections; section < sections + header->e_shnum; section++) {
        if (section->sh_flags & SHF_ALLOC)
            facts->static_bytes += (int64_t)MIN(section->sh_size, (uint64_t)SIZE_CEILING);
        if (section->sh_type == SHT_SYMTAB)
            symbols = section;
    }
    if (!symbols)
        return true;
    if (symbols->sh_link >= header->e_shnum)
        return malformed();
    return rewrite_symbols(file, symbols, &sections[symbols->sh_link], facts) &&
           write_table(file, header->e_shoff, &table);
}
