BUILD ?= build
CFLAGS ?= -O2
PREFIX ?= /usr/local

# libcsv is not listed, because it comes with no file for pkg-config.
PACKAGES := libseccomp jansson nettle libutf8proc yaml-0.1 libxxhash libcmark-gfm libpcre2-8 sqlite3
# These are not linked; see judge/base/on_demand.h.
ON_DEMAND := libarchive libmicrohttpd gnutls
ALL_CPPFLAGS := -D_GNU_SOURCE -Ijudge $(shell pkg-config --cflags $(PACKAGES) $(ON_DEMAND)) \
	$(CPPFLAGS)
ALL_CFLAGS := -std=gnu17 -pthread -Wall -Wextra -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 $(CFLAGS)
LIBS := -Wl,--as-needed $(shell pkg-config --libs $(PACKAGES)) -lcsv -ldl -lm

# judge/runtime and the templates are not compiled here: they are embedded as text.
TREE := $(sort $(shell find judge -type f))
ASSETS := $(filter judge/runtime/%,$(TREE)) $(filter-out %.c %.h,$(TREE)) \
	$(shell find judge -path '*/templates/*' -type f)
SOURCES := $(filter-out $(ASSETS),$(filter %.c,$(TREE)))
OBJECTS := $(SOURCES:%.c=$(BUILD)/objects/%.o)
LIBRARY_OBJECTS := $(filter-out $(BUILD)/objects/judge/cli/%,$(OBJECTS))
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/*.c))

.PHONY: all unit-tests sanitized install uninstall test lint clean compile-flags
all: $(BUILD)/judge
unit-tests: $(UNIT_TESTS) $(BUILD)/tools/confine

# gcc's two sanitizers honour one log_path only when they are linked statically.
sanitized:
	$(MAKE) all unit-tests BUILD=$(BUILD)/asan CFLAGS='-O1 -g1 -fsanitize=address,undefined' \
		LDFLAGS='$(if $(findstring clang,$(CC)),,-static-libasan -static-libubsan)'

$(BUILD)/judge: $(OBJECTS)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/unit/%: tests/unit/%.c $(wildcard tests/unit/*.h) $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $(filter-out %.h,$^) $(LIBS)

$(BUILD)/tools/%: tests/tools/%.c $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/fuzzers/%: tests/fuzz/%.c $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/objects/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(patsubst %.c,$(BUILD)/objects/%.o,$(shell grep -l '^EMBED' $(SOURCES))): $(ASSETS)

# Cache keys include this hash, so that nothing made by other code is ever reused. Pages and formats
# are drawn afresh from a stored report, so a change to them need not judge a class again.
HASHED := $(filter-out judge/report/html/% judge/report/formats/%,$(TREE))
$(BUILD)/objects/judge/base/version.o: $(HASHED)
$(BUILD)/objects/judge/base/version.o: ALL_CPPFLAGS += \
	-DSOURCE_HASH='"$(shell cat $(HASHED) | sha256sum | cut -c1-32)"'

# `judge new` copies the example problems, so they are built in.
EXAMPLES := $(sort $(shell find examples/problems -type f))
$(BUILD)/objects/judge/author/scaffold/scaffold.o: $(EXAMPLES)
$(BUILD)/objects/judge/author/scaffold/scaffold.o: ALL_CPPFLAGS += \
	-DEXAMPLE_FILES='"$(shell echo $(EXAMPLES) | tr ' ' ,)"'

# Process 1 of a tree runs where the judge's libraries may not be, and is never sanitized.
$(BUILD)/init: judge/runtime/init.c judge/runtime/plan.h Makefile
	@mkdir -p $(@D)
	$(CC) -D_GNU_SOURCE -Ijudge $(filter-out $(CFLAGS),$(ALL_CFLAGS)) -Os -static -s -o $@ $<
$(BUILD)/objects/judge/sandbox/tree/start.o: $(BUILD)/init
$(BUILD)/objects/judge/sandbox/tree/start.o: ALL_CPPFLAGS += -DINIT_PATH='"$(BUILD)/init"'

# A handout holds the students' page of the manual.
$(BUILD)/objects/judge/author/handout/handout.o: docs/students.md

# A child that ends in exec leaves its variables marked as out of scope on the stack of the next.
$(BUILD)/objects/judge/sandbox/launch.o: ALL_CFLAGS += \
	$(if $(findstring address,$(CFLAGS)),-fno-sanitize-address-use-after-scope)

# The program looks for ../share/judge/problems, and a problem for ../../reference.
DEST = $(DESTDIR)$(PREFIX)
FIND_DATA := find problems reference -type f
FIND_DOCS := find $(wildcard README.md CHANGELOG.md) docs -type f
MANUAL = $(DEST)/share/man/man1/judge.1
COMPLETION = $(DEST)/share/bash-completion/completions/judge

install: $(BUILD)/judge
	install -D -m 755 $< "$(DEST)/bin/judge"
	install -D -m 644 packaging/judge.1 "$(MANUAL)"
	install -D -m 644 packaging/completion.bash "$(COMPLETION)"
	$(FIND_DATA) -print0 | xargs -0 -I {} install -D -m 644 {} "$(DEST)/share/judge/{}"
	$(FIND_DOCS) -print0 | xargs -0 -I {} install -D -m 644 {} "$(DEST)/share/doc/judge/{}"

# File by file, so that problems added beside the shipped ones stay.
uninstall:
	rm -f "$(DEST)/bin/judge" "$(MANUAL)" "$(COMPLETION)"
	$(FIND_DATA) -print0 | xargs -0 -I {} rm -f "$(DEST)/share/judge/{}"
	$(FIND_DOCS) -print0 | xargs -0 -I {} rm -f "$(DEST)/share/doc/judge/{}"
	for folder in "$(DEST)/share/judge" "$(DEST)/share/doc/judge"; do \
		[ ! -d "$$folder" ] || find "$$folder" -type d -empty -delete; \
	done

test:
	scripts/test

lint:
	scripts/lint

clean:
	rm -rf $(BUILD)

compile-flags:
	@echo $(ALL_CPPFLAGS) $(ALL_CFLAGS) -DSOURCE_HASH=\"\" -DEXAMPLE_FILES=\"\" -DINIT_PATH=\"\"

-include $(OBJECTS:.o=.d)
