#pragma GCC system_header
// What the driver offers to the call that is built into a submission. Every name is a reserved
// one, since a student's macros are in force where this is used.
//
// A type is given as its depth, the number of [] in its name, and the letter of its innermost
// type: b bool, c char, i int, l long, d double, s string, L ListNode, T TreeNode.
#ifndef __JUDGE_ABI
#define __JUDGE_ABI

// A value as a C function takes or returns it.
struct __judge_value {
    long long __integer;
    double __floating;
    void *__pointer; // an array, a string or a node
    int __size;      // of an array
    int __columns;   // the size of an array's first row
    // The sizes of the rows as an int *, the sizes of their rows as an int **, and so on.
    void *__sizes[7];
};

// Where the members of a ListNode or TreeNode lie; a student's own may have any order.
struct __judge_layout {
    unsigned long __size, __value, __links[2];
};

#ifdef __cplusplus
extern "C" {
#endif

// The call defines these. It reads one input, calls the student's code and puts the answer.
void __judge_call(long long __varied_value);
extern const struct __judge_layout __judge_list_layout, __judge_tree_layout;

// Each block is allocated singly and never freed by the driver, since a solution may free it.
void __judge_take(int __letter, int __depth, struct __judge_value *__value);
void __judge_take_bytes(void *__place, unsigned long __size);
// For a class: the index of the method to call next, or -1 at the end.
int __judge_next_method(void);

// Given something that is no value of its type, these complain to the judge and do not return.
void __judge_put(int __letter, int __depth, const struct __judge_value *__value);
void __judge_put_count(long long __count);
void __judge_put_bytes(const void *__bytes, unsigned long __size);
long long __judge_whole_number(long double __number);
int __judge_prefix_size(long long __returned, long long __size);

// Fills the stack below the caller with what unset memory should hold, and returns a word of that;
// see unset.c.
unsigned long __judge_fill_stack(void);

// Tells a build that looks for leaks that the block is not the student's to free.
void __judge_own_block(const void *__block);

#ifdef __cplusplus
}
#endif

// Goes just before a call of the student's code, whose unset variables are on the stack or in
// registers. The frame pointer is left out, since a compiler may refuse to give it up.
#ifdef __x86_64__
#define __JUDGE_REGISTERS                                                                          \
    "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"
#define __JUDGE_MOVE "mov %0, %%\\name"
#define __JUDGE_STORE "mov %0, -\\depth(%%rsp)"
#else
#define __JUDGE_REGISTERS                                                                          \
    "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x19", "x20", "x21",       \
        "x22", "x23", "x24", "x25", "x26", "x27", "x28"
#define __JUDGE_MOVE "mov \\name, %0"
#define __JUDGE_STORE "stur %0, [sp, -\\depth]"
#endif
#define __JUDGE_SPELL(...) #__VA_ARGS__
// It also fills the words in which __judge_fill_stack had its own frame.
#define __JUDGE_FILL_REGISTERS(...)                                                                \
    __asm__ __volatile__(".irp depth, 8, 16, 24, 32, 40, 48, 56, 64\n" __JUDGE_STORE "\n.endr\n"   \
                         ".irp name, " __JUDGE_SPELL(__VA_ARGS__) "\n" __JUDGE_MOVE "\n.endr"      \
                         :                                                                         \
                         : "r"(__judge_fill_stack())                                               \
                         : __VA_ARGS__)
#define __JUDGE_FILL_UNSET() __JUDGE_FILL_REGISTERS(__JUDGE_REGISTERS)

// Goes before the student's C++ text. It fails to compile, as ambiguous, if the library has
// the name: a call by that name might then reach the library's overload.
#define __JUDGE_REQUIRE_UNCLAIMED(name)                                                            \
    namespace __judge_rival {                                                                      \
    enum {                                                                                         \
        name                                                                                       \
    };                                                                                             \
    }                                                                                              \
    namespace __judge_lookup {                                                                     \
    using namespace __judge_rival;                                                                 \
    using namespace std;                                                                           \
    enum {                                                                                         \
        __found = name                                                                             \
    };                                                                                             \
    }

#endif
