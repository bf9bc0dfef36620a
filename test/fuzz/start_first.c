/*
 * start_first.c: a preloaded library that starts AddressSanitizer before any other library starts.
 *
 * Otherwise it starts at the first malloc, which one of the server's libraries makes while it holds
 * gettext's lock, and the server deadlocks.
 */
extern void __asan_init(void);

__attribute__((constructor)) static void
start(void)
{
    __asan_init();
}
