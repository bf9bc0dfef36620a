/*
 * interrupt.h: lets a library that no error may pass through heed the server's interrupts.
 *
 * The library's callback asks interrupt_must_stop, and makes the library return if it says yes.
 * The library's caller then calls interrupt_raise, whatever the library returned.
 */
#ifndef INTERRUPT_H
#define INTERRUPT_H

/*
 * Whether a cancel, a timeout or a recovery conflict ends the statement. Raises no error, and keeps
 * saying yes until interrupt_raise. Harmless interrupts are served. One that ends the session, such
 * as a lost client, may exit the process from here.
 */
extern bool interrupt_must_stop(void);

/* Raises what interrupt_must_stop saw, if anything. Includes CHECK_FOR_INTERRUPTS. */
extern void interrupt_raise(void);

#endif
