// Built into every C++ submission. An uncaught bad_alloc asks the kernel for an impossible block,
// so the sandbox sees a refused allocation even where the library gave up without asking.
#include <exception>
#include <new>
#include <sys/mman.h>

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

} // namespace
