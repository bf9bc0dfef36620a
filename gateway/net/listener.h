/* listener.h: the sockets that clients connect to. */
#ifndef NET_LISTENER_H
#define NET_LISTENER_H

/* Listens on --listen, which must be loopback unless the options allow more. Exits on failure. */
extern int listener_open(int port, const char *purpose);

#endif
