/* inbox.h: whole messages that wait their turn. */
#ifndef NET_INBOX_H
#define NET_INBOX_H

#include "base/text.h"

typedef struct Message
{
    struct Message *next;
    size_t length;
    bool is_text; /* a WebSocket tells text from binary */
    char data[];
} Message;

/* All zeros is an empty one. */
typedef struct Inbox
{
    Message *first;
    Message *last;
    size_t bytes;
} Inbox;

/* Copies the content. */
extern void inbox_add(Inbox *inbox, Text content, bool is_text);

/* The oldest, for the caller to free(); or NULL. */
extern Message *inbox_take(Inbox *inbox);

/* Whether it holds as much as the largest message, so that no more should be read. */
extern bool inbox_is_full(const Inbox *inbox);

extern void inbox_clear(Inbox *inbox);

static inline Text
message_text(const Message *message)
{
    return (Text){message->data, message->length};
}

#endif
