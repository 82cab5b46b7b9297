// Built into every C++ submission. An uncaught bad_alloc asks the kernel for an impossible block,
// so the sandbox sees a refused allocation even where the library gave up without asking.
#include <cstdlib>
#include <exception>
#include <new>
#include <ostream>
#include <sys/mman.h>

// The names are weak, so that a program without streams is not linked with them.
__attribute__((weak)) extern std::ostream standard_output __asm__("_ZSt4cout");
__attribute__((weak)) void start_streams(void *) __asm__("_ZNSt8ios_base4InitC1Ev");

namespace {

std::terminate_handler usual_handler;

void on_terminate() {
    try {
        if (std::current_exception())
            throw;
    } catch (const std::bad_alloc &) {
        (void)mmap(nullptr, 1UL << 62, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    } catch (...) { // NOLINT(bugprone-empty-catch): the usual handler names it
    }
    usual_handler();
}

__attribute__((constructor(101))) void install() {
    usual_handler = std::set_terminate(on_terminate);
}

// After sync_with_stdio(false), cout has a buffer of its own. See WIRE_TERMINAL_VARIABLE in wire.h.
__attribute__((constructor(101))) void act_as_on_a_terminal() {
    if (!std::getenv("JUDGE_TERMINAL") || !&standard_output || !start_streams)
        return;
    static char streams;
    start_streams(&streams);
    standard_output.setf(std::ios_base::unitbuf);
}

} // namespace
