// The bytes between the judge and the driver. Both know the signature, so no type is sent.
//
// Numbers are little-endian, and nothing is padded. A value has one spelling:
//   void            nothing
//   bool, char      1 byte; a bool is 0 or 1
//   int             4 bytes
//   long, double    8 bytes
//   string, T[]     a count of 4 bytes, then the items; a string has no terminator
//   ListNode        as int[]; in an input, one that ends in a cycle first has minus the count of
//                   the cycle's nodes, in 4 bytes
//   TreeNode        a count of nodes, then the nodes level by level, each an int and then a byte
//                   of WIRE_LEFT and WIRE_RIGHT for the children that it has
//
// Standard input holds any number of inputs. Each is a wire_input and then the parameters. For a
// class, those are the constructor's; a count of calls follows, and each call is the method's index
// in 4 bytes and then its parameters.
//
// Descriptor WIRE_ANSWERS gets one record for each input: a wire_answer and then `length` bytes.
// They spell the value that is judged, which is void if the function prints its answer. For a class
// they are the count of calls, and for each the method's index in 4 bytes and then its result.
// A result that has no spelling, such as a list with a cycle, gets a complaint instead, and the
// driver then exits with status 0. Stray bytes may follow the last record.
//
// In a build that is watched, be it a function or a program, the first record is the report. It has
// room for WIRE_REPORT_BYTES, and holds text up to its first NUL: what the sanitizers say, and
// lines that start with the words below. It is whole only if it has the line WIRE_REPORT_END.
#pragma once

#include <stdint.h>

#define WIRE_ANSWERS 3
// A script gets a copy of it here, since it may well use descriptor 3 for something else.
#define WIRE_SPARE_REPORT 40
#define WIRE_ANSWER_MARK UINT64_C(0x9E52455753E14A55)
// With this in its environment, a program gets junk in unset memory; see unset.c.
#define WIRE_JUNK_VARIABLE "JUDGE_JUNK_BYTES"
// With this, it keeps no output in a buffer.
#define WIRE_TERMINAL_VARIABLE "JUDGE_TERMINAL"
// With this, a traced build keeps the notes of observe.h in a report, in the place of text.
#define WIRE_STEPS_VARIABLE "JUDGE_STEPS"
// With this too, it ends as soon as it has printed more than so many bytes.
#define WIRE_FLOOD_VARIABLE "JUDGE_FLOOD"
// With this, a build that shows a deadlock pauses so many times after it has taken a lock.
#define WIRE_PAUSES_VARIABLE "JUDGE_PAUSES"
// Before the sandbox ends a deadlock, it sends this to each thread that catches it.
#define WIRE_DEADLOCK_SIGNAL 63
// The most that one answer may take, and the most items that any one count may state.
#define WIRE_MAX_ANSWER_BYTES (64 * 1024 * 1024)
#define WIRE_MAX_COUNT 16000000
#define WIRE_MAX_COMPLAINT_BYTES 300
// How a sanitizer build exits once it has reported a fault.
#define WIRE_SANITIZER_STATUS 86
#define WIRE_QUOTE(text) #text
#define WIRE_OPTIONS(status)                                                                       \
    "symbolize=0:disable_coredump=0:color=never:exitcode=" WIRE_QUOTE(status)
#define WIRE_UBSAN_OPTIONS WIRE_OPTIONS(WIRE_SANITIZER_STATUS)
#define WIRE_ASAN_OPTIONS                                                                          \
    WIRE_UBSAN_OPTIONS                                                                             \
    ":detect_leaks=0:allocator_may_return_null=1:alloc_dealloc_mismatch=0:handle_abort=1:"         \
    "handle_sigill=1:quarantine_size_mb=32:detect_stack_use_after_return=0"

#define WIRE_REPORT_BYTES (128 * 1024)
// A script may start the program several times, and each run that ends by itself has both lines.
#define WIRE_REPORT_START "the report starts"
#define WIRE_REPORT_END "the report is whole"
// Something did not fit, so it is not whole even if one of its processes says so.
#define WIRE_REPORT_CUT "the report is cut"
// It stands between UBSan's "FILE:LINE" and its sentence.
#define WIRE_UNDEFINED ": undefined: "
// An address follows each: of a call whose block was never freed, of one whose file was never
// closed, of a function that was entered, and of one that led to a recursion.
#define WIRE_LEAKED "leaked "
#define WIRE_UNCLOSED "unclosed "
#define WIRE_ENTERED "entered "
#define WIRE_RECURSED "recursed "
// Up to WIRE_MAX_FRAMES addresses follow each, innermost first: of the calls in which a thread of
// a deadlock waits, of those that allocated the block of a race, and of one of a race's two
// accesses, which has WIRE_WRITES first if it does.
#define WIRE_MAX_FRAMES 32
#define WIRE_WAITS "waits in"
#define WIRE_RACE_BLOCK "block from"
#define WIRE_ACCESS "access"
#define WIRE_WRITES " writes"
// The race is on a stack.
#define WIRE_RACE_LOCAL "local variable"
// It is the last line of a race, and the address of the memory follows.
#define WIRE_RACE "race on "
// The call that the build waited for was made.
#define WIRE_TRIPPED "tripped"
// launch.py puts this after the last record if a recursion reached Python's limit, or soon would.
#define WIRE_TOO_DEEP "too deep"

enum wire_children {
    WIRE_LEFT = 1,
    WIRE_RIGHT = 2,
};

enum wire_record {
    WIRE_VALUE,
    // A clause in printable ASCII with no full stop: "the returned list has a cycle".
    WIRE_COMPLAINT,
    WIRE_REPORT,
};

struct wire_input {
    int64_t varied_constant; // for a known-wrong solution's `vary:` constant
};

struct wire_answer {
    uint64_t mark;
    uint32_t kind; // an enum wire_record
    uint32_t length;
};
