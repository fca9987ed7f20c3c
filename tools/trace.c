#include "trace.h"

#include "driver.h"
#include "util/profile.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>

enum { TABLE_ROWS = 12, SHORTEST_SHOWN_CHARGE_NS = 5000, STAGE_COUNT = UTIL_PART_SET_UP };

typedef struct {
    const char *name;
    uint64_t ns, count;
} row;

typedef struct {
    void *by_name; /* a tree */
    row **rows;
    size_t count;
} table;

/* The rows that a tag's time goes to. */
typedef struct {
    uint64_t tag;
    row *draw, *pass, *shaders[STAGE_COUNT];
} tag_rows;

typedef struct {
    FILE *trace;
    table passes, draws, shaders;
    void *tags; /* a tree */
    row *compiling;
    tag_rows untagged;
    uint64_t total_ns, first_ns, event_count;
} profile;

static void *checked(void *allocated) {
    if (!allocated)
        fail("memory");
    return allocated;
}

static int compare_names(const void *first, const void *second) {
    return strcmp(((const row *)first)->name, ((const row *)second)->name);
}

static row *find_row(table *t, const char *name) {
    row **found = (row **)tfind(&(row){name}, &t->by_name, compare_names);
    if (found)
        return *found;
    row *made = checked(calloc(1, sizeof *made));
    made->name = name;
    checked(tsearch(made, &t->by_name, compare_names));
    if (!t->count || util_is_pow2(t->count))
        t->rows = (row **)checked(reallocarray((void *)t->rows, 2 * t->count + 1, sizeof(row *)));
    return t->rows[t->count++] = made;
}

static int compare_tags(const void *first, const void *second) {
    return memcmp(first, second, sizeof(uint64_t));
}

static void read_names(profile *p, const util_entry *entry) {
    tag_rows *rows = checked(calloc(1, sizeof *rows));
    const char *name = (const char *)entry->bytes;
    rows->tag = entry->key;
    rows->draw = find_row(&p->draws, name);
    rows->pass = find_row(&p->passes, name += strlen(name) + 1);
    for (uint32_t stage = 0; stage < STAGE_COUNT; stage++) {
        name += strlen(name) + 1;
        rows->shaders[stage] = *name ? find_row(&p->shaders, name) : NULL;
    }
    checked(tsearch(rows, &p->tags, compare_tags));
}

static const tag_rows *rows_of(profile *p, uint64_t account) {
    uint64_t tag = account & ~(uint64_t)UTIL_PART_MASK;
    const tag_rows **found = (const tag_rows **)tfind(&tag, &p->tags, compare_tags);
    return found ? *found : &p->untagged;
}

/* The driver has made it printable UTF-8, which leaves two characters to escape. */
static void write_string(FILE *trace, const char *text) {
    fputc('"', trace);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            fputc('\\', trace);
        fputc(*text, trace);
    }
    fputc('"', trace);
}

typedef struct {
    const char *name, *category;
    const char *draw; /* or NULL */
    uint64_t start_ns, ns;
} event;

static void write_event(profile *p, const util_span_entry *span, event e) {
    fputs(p->event_count++ ? ",\n{\"name\":" : "{\"name\":", p->trace);
    write_string(p->trace, e.name);
    fprintf(p->trace, ",\"cat\":\"%s\",\"ph\":\"X\",\"pid\":%u,\"tid\":%u,\"ts\":%.3f,\"dur\":%.3f", e.category,
            span->process, span->thread, (double)(e.start_ns - p->first_ns) / 1000, (double)e.ns / 1000);
    if (e.draw) {
        fputs(",\"args\":{\"draw\":", p->trace);
        write_string(p->trace, e.draw);
        fputc('}', p->trace);
    }
    fputc('}', p->trace);
}

/* A thread goes back and forth between accounts far too often to show, so their totals are laid end to end. */
static void write_charges(profile *p, const util_span_entry *span) {
    static const char *const parts[UTIL_PART_COUNT] = {[UTIL_PART_SET_UP] = "set-up and binning",
                                                       [UTIL_PART_COVER] = "coverage and depth",
                                                       [UTIL_PART_TILES] = "loading and storing tiles",
                                                       [UTIL_PART_COMPILE] = "compiling"};
    uint64_t start_ns = span->start_ns;
    for (const util_charge *charge = span->charges; charge < span->charges + span->charge_count; charge++) {
        const tag_rows *rows = rows_of(p, charge->account);
        uint32_t part = charge->account & UTIL_PART_MASK;
        const row *shader = part < STAGE_COUNT ? rows->shaders[part] : NULL;
        const char *name = shader ? shader->name : parts[part];
        if (name && rows->draw && charge->ns >= SHORTEST_SHOWN_CHARGE_NS)
            write_event(p, span,
                        (event){name, shader ? "shader" : "stage", part == UTIL_PART_TILES ? NULL : rows->draw->name,
                                start_ns, charge->ns});
        start_ns += charge->ns;
    }
}

static void add_time(row *to, uint64_t ns) {
    if (to)
        to->ns += ns;
}

static void add_charge(profile *p, util_charge charge) {
    const tag_rows *rows = rows_of(p, charge.account);
    uint32_t part = charge.account & UTIL_PART_MASK;
    p->total_ns += charge.ns;
    add_time(part == UTIL_PART_COMPILE ? p->compiling : rows->pass, charge.ns);
    if (part != UTIL_PART_COMPILE && part != UTIL_PART_TILES)
        add_time(rows->draw, charge.ns);
    if (part < STAGE_COUNT)
        add_time(rows->shaders[part], charge.ns);
}

static void count_draw(const tag_rows *rows) {
    rows->draw->count++;
    rows->pass->count++;
    for (uint32_t stage = 0; stage < STAGE_COUNT; stage++) {
        if (rows->shaders[stage])
            rows->shaders[stage]->count++;
    }
}

static void read_span(profile *p, const util_entry *entry) {
    const util_span_entry *span = (const util_span_entry *)entry->bytes;
    const tag_rows *rows = rows_of(p, entry->key);
    uint32_t part = entry->key & UTIL_PART_MASK;
    for (uint32_t i = 0; i < span->charge_count; i++)
        add_charge(p, span->charges[i]);
    event whole = {rows->pass->name, "pass", NULL, span->start_ns, span->end_ns - span->start_ns};
    if (part == UTIL_PART_RECORD && rows->draw) {
        write_event(p, span, (event){rows->draw->name, "draw", NULL, whole.start_ns, whole.ns});
        if (!span->is_continued)
            count_draw(rows);
    } else {
        write_event(p, span, whole);
        write_charges(p, span);
    }
}

static int compare_costs(const void *first, const void *second) {
    const row *a = *(row *const *)first, *b = *(row *const *)second;
    return a->ns == b->ns ? strcmp(a->name, b->name) : a->ns < b->ns ? 1 : -1;
}

static void print_row(const profile *p, row r) {
    fprintf(stderr, "%10.2f %5.1f%% %8s  %s\n", (double)r.ns / 1e6, 100 * (double)r.ns / (double)p->total_ns,
            r.count ? format_text("%" PRIu64, r.count) : "", r.name);
}

static void print_table(const profile *p, table *t, const char *heading) {
    if (!t->count)
        return;
    qsort((void *)t->rows, t->count, sizeof(row *), compare_costs);
    fprintf(stderr, "\n%10s %6s %8s  %s\n", "ms", "share", "draws", heading);
    for (size_t i = 0; i < UTIL_MIN(t->count, TABLE_ROWS); i++)
        print_row(p, *t->rows[i]);
    if (t->count <= TABLE_ROWS)
        return;
    row rest = {format_text("(%zu more)", t->count - TABLE_ROWS)};
    for (size_t i = TABLE_ROWS; i < t->count; i++) {
        rest.ns += t->rows[i]->ns;
        rest.count += t->rows[i]->count;
    }
    print_row(p, rest);
}

static void note_start(profile *p, const util_entry *entry) {
    p->first_ns = UTIL_MIN(p->first_ns, ((const util_span_entry *)entry->bytes)->start_ns);
}

static void read_entries(profile *p, const util_journal *journal, util_entry_kind kind,
                         void (*read)(profile *p, const util_entry *entry)) {
    const util_entry *entry;
    for (uint64_t at = 0; (entry = util_journal_entry_at(journal, at)); at += entry->size_bytes) {
        if (entry->kind == kind)
            read(p, entry);
    }
}

void write_profile(const util_journal *journal, FILE *trace) {
    profile p = {trace, .first_ns = UINT64_MAX};
    p.untagged.pass = find_row(&p.passes, "(clears, copies and read-backs)");
    p.compiling = find_row(&p.passes, "(compiling kernels)");
    read_entries(&p, journal, UTIL_ENTRY_NAMES, read_names);
    read_entries(&p, journal, UTIL_ENTRY_SPAN, note_start);
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n", trace);
    read_entries(&p, journal, UTIL_ENTRY_SPAN, read_span);
    fputs("\n]}\n", trace);

    fprintf(stderr, "smalti: %.2f ms of work, summed over threads\n", (double)p.total_ns / 1e6);
    if (!p.total_ns)
        return;
    print_table(&p, &p.passes, "pass");
    print_table(&p, &p.draws, "draw");
    print_table(&p, &p.shaders, "shader");
}
