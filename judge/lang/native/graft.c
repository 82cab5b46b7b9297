// The stock is the judge's own and is trusted. The object is a student's: every offset is checked.
#include "lang/native/graft.h"

#include <elf.h>

#include "lang/native/object.h"

#define STOCK_MARK "judge stock v1.."
#define ZEROED_LIMIT (1024 * MIB)
// Keeps a small overrun of the last global away from the heap, as the library's own globals would.
#define ZEROED_MARGIN (32 * KIB)

enum room {
    CODE,
    CONSTANTS,
    VARIABLES,
    ZEROED, // has no bytes in the file: the last segment is made longer
    ROOM_COUNT,
};

struct stock {
    char mark[sizeof STOCK_MARK - 1];
    uint32_t rooms[ZEROED], room_size, entries;
    struct {
        uint32_t address;
        char name[28];
    } offers[];
};

// The members of the driver's __judge_entries, in order.
static const char *const entry_names[] = {"__judge_call", SYMBOL_PREFIX "main",
                                          "__judge_main_is_void"};

struct grafting {
    const struct buffer *object;
    char *image;
    const struct stock *stock;
    Elf64_Phdr *segments, *last_segment;
    const Elf64_Shdr *sections;
    size_t section_count;
    uint64_t *places; // the address of each section, or 0
    uint64_t next[ROOM_COUNT], end[ROOM_COUNT];
    const Elf64_Sym *symbols;
    size_t symbol_count, symbol_names;
};

// NULL unless the range lies in the object, suitably aligned.
static const void *slice(const struct buffer *object, uint64_t offset, uint64_t size,
                         size_t align) {
    bool fits = offset <= object->length && size <= object->length - offset && offset % align == 0;
    return fits ? object->data + offset : NULL;
}

// The text's final NUL ends any string that the object leaves open.
static const char *string_at(const struct grafting *grafting, size_t table, uint32_t index) {
    const struct buffer *object = grafting->object;
    uint64_t start =
        table < grafting->section_count ? grafting->sections[table].sh_offset : UINT64_MAX;
    return slice(object, start, index, 1) ? object->data + start + index : "";
}

static char *bytes_at(const struct grafting *grafting, uint64_t address) {
    const Elf64_Phdr *segment = grafting->segments;
    while (segment->p_type != PT_LOAD || address - segment->p_vaddr >= segment->p_filesz)
        segment++;
    return grafting->image + segment->p_offset + (address - segment->p_vaddr);
}

static bool open_stock(struct grafting *grafting, struct buffer *program) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)program->data;
    grafting->image = program->data;
    grafting->segments = (Elf64_Phdr *)(program->data + header->e_phoff);
    for (size_t i = 0; i < header->e_phnum; i++)
        if (grafting->segments[i].p_type == PT_LOAD)
            grafting->last_segment = &grafting->segments[i];
    const Elf64_Phdr *last = grafting->last_segment;
    grafting->stock = memmem(program->data, program->length, STOCK_MARK, strlen(STOCK_MARK));
    if (!last || !grafting->stock)
        return false;
    for (int room = 0; room < ROOM_COUNT; room++) {
        bool is_zeroed = room == ZEROED;
        grafting->next[room] =
            is_zeroed ? last->p_vaddr + last->p_memsz : grafting->stock->rooms[room];
        grafting->end[room] =
            grafting->next[room] + (is_zeroed ? ZEROED_LIMIT : grafting->stock->room_size);
    }
    return true;
}

// ROOM_COUNT for constructors, thread-local data and whatever else needs a linker's care.
static enum room room_for(const Elf64_Shdr *section, const char *name) {
    static const struct {
        const char *prefix;
        uint64_t flags;
        enum room room;
    } kinds[] = {{".text", SHF_EXECINSTR, CODE},
                 {".rodata", 0, CONSTANTS},
                 {".eh_frame", 0, CONSTANTS},
                 {".data", SHF_WRITE, VARIABLES},
                 {".bss", SHF_WRITE, ZEROED}};
    uint64_t flags = section->sh_flags & ~(uint64_t)(SHF_ALLOC | SHF_MERGE | SHF_STRINGS);
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (starts_with(name, kinds[i].prefix) && flags == kinds[i].flags &&
            (section->sh_type == SHT_NOBITS) == (kinds[i].room == ZEROED))
            return kinds[i].room;
    return ROOM_COUNT;
}

static bool place_section(struct grafting *grafting, size_t index, const char *name) {
    const Elf64_Shdr *section = &grafting->sections[index];
    // An executable section that is not loaded asks for an executable stack.
    if (!(section->sh_flags & SHF_ALLOC) || section->sh_type == SHT_NOTE)
        return !(section->sh_flags & SHF_EXECINSTR) && section->sh_type != SHT_REL;
    enum room room = room_for(section, name);
    if (room == ROOM_COUNT || section->sh_addralign > 4 * KIB)
        return false;
    uint64_t place = roundup(grafting->next[room], MAX(section->sh_addralign, 1));
    if (place >= grafting->end[room] || section->sh_size > grafting->end[room] - place)
        return false;
    grafting->places[index] = place;
    grafting->next[room] = place + section->sh_size;
    if (room == ZEROED)
        return true;
    const void *bytes = slice(grafting->object, section->sh_offset, section->sh_size, 1);
    return bytes && memcpy(bytes_at(grafting, place), bytes, section->sh_size);
}

// 0 if only a linker can say.
static uint64_t address_of(const struct grafting *grafting, const Elf64_Sym *symbol) {
    if (symbol->st_shndx == SHN_UNDEF) {
        const char *name = string_at(grafting, grafting->symbol_names, symbol->st_name);
        for (size_t i = 0; grafting->stock->offers[i].name[0]; i++)
            if (equal(grafting->stock->offers[i].name, name))
                return grafting->stock->offers[i].address;
        return 0;
    }
    bool is_placed =
        symbol->st_shndx < grafting->section_count && grafting->places[symbol->st_shndx];
    return is_placed && ELF64_ST_TYPE(symbol->st_info) != STT_GNU_IFUNC
               ? grafting->places[symbol->st_shndx] + symbol->st_value
               : 0;
}

static bool relocate(const struct grafting *grafting, size_t target, const Elf64_Rela *relocation) {
    const Elf64_Shdr *section = &grafting->sections[target];
    uint64_t type = ELF64_R_TYPE(relocation->r_info), symbol = ELF64_R_SYM(relocation->r_info);
    uint64_t size = type == R_X86_64_64 ? 8 : 4;
    uint64_t value =
        symbol < grafting->symbol_count ? address_of(grafting, &grafting->symbols[symbol]) : 0;
    if (!value || section->sh_type == SHT_NOBITS || section->sh_size < size ||
        relocation->r_offset > section->sh_size - size)
        return false;
    uint64_t place = grafting->places[target] + relocation->r_offset;
    bool is_relative = type == R_X86_64_PC32 || type == R_X86_64_PLT32;
    value += (uint64_t)relocation->r_addend - (is_relative ? place : 0);
    bool fits = is_relative || type == R_X86_64_32S ? (int64_t)value == (int32_t)value
                : type == R_X86_64_32               ? value <= UINT32_MAX
                                                    : type == R_X86_64_64;
    return fits && memcpy(bytes_at(grafting, place), &value, size);
}

static bool relocate_all(const struct grafting *grafting, const Elf64_Shdr *table) {
    if (table->sh_type != SHT_RELA || table->sh_info >= grafting->section_count ||
        !grafting->places[table->sh_info])
        return true;
    const Elf64_Rela *relocations = slice(grafting->object, table->sh_offset, table->sh_size, 8);
    for (size_t i = 0; relocations && i < table->sh_size / sizeof *relocations; i++)
        if (!relocate(grafting, table->sh_info, &relocations[i]))
            return false;
    return relocations;
}

// Any other global that was not renamed may be meant to replace a part of the C library.
static bool connect_entries(const struct grafting *grafting) {
    for (size_t i = 0; i < grafting->symbol_count; i++) {
        const Elf64_Sym *symbol = &grafting->symbols[i];
        if (ELF64_ST_BIND(symbol->st_info) == STB_LOCAL || symbol->st_shndx == SHN_UNDEF)
            continue;
        const char *name = string_at(grafting, grafting->symbol_names, symbol->st_name);
        uint64_t address = address_of(grafting, symbol);
        size_t entry = 0;
        while (entry < COUNT(entry_names) && !equal(name, entry_names[entry]))
            entry++;
        if (!address || (entry == COUNT(entry_names) && !starts_with(name, SYMBOL_PREFIX)))
            return false;
        if (entry < COUNT(entry_names))
            memcpy(bytes_at(grafting, grafting->stock->entries + entry * sizeof address), &address,
                   sizeof address);
    }
    return true;
}

bool graft(const struct buffer *object, struct buffer *program) {
    const Elf64_Ehdr *header = slice(object, 0, sizeof *header, 8);
    if (!header || header->e_machine != EM_X86_64)
        return false;
    AUTO_FREE uint64_t *places = xcalloc(header->e_shnum, sizeof *places);
    struct grafting grafting = {
        .object = object,
        .sections = slice(object, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr), 8),
        .section_count = header->e_shnum,
        .places = places};
    if (!grafting.sections || !open_stock(&grafting, program))
        return false;
    for (size_t i = 0; i < grafting.section_count; i++) {
        const Elf64_Shdr *section = &grafting.sections[i];
        if (!place_section(&grafting, i,
                           string_at(&grafting, header->e_shstrndx, section->sh_name)))
            return false;
        if (section->sh_type == SHT_SYMTAB) {
            grafting.symbols = slice(object, section->sh_offset, section->sh_size, 8);
            grafting.symbol_count = grafting.symbols ? section->sh_size / sizeof(Elf64_Sym) : 0;
            grafting.symbol_names = section->sh_link;
        }
    }
    for (size_t i = 0; i < grafting.section_count; i++)
        if (!relocate_all(&grafting, &grafting.sections[i]))
            return false;
    Elf64_Phdr *last = grafting.last_segment;
    last->p_memsz = grafting.next[ZEROED] + ZEROED_MARGIN - last->p_vaddr;
    return connect_entries(&grafting);
}
