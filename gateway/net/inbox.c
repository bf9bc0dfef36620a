/* inbox.c: a queue of messages. */
#include <stdlib.h>

#include "base/failure.h"
#include "base/options.h"
#include "net/inbox.h"

void
inbox_add(Inbox *inbox, Text content, bool is_text)
{
    Message *message = malloc(sizeof(Message) + content.length);

    if (message == NULL)
        fail(OUT_OF_MEMORY, "the gateway is out of memory");
    *message = (Message){NULL, content.length, is_text};
    if (content.length > 0)
        memcpy(message->data, content.data, content.length);
    *(inbox->first == NULL ? &inbox->first : &inbox->last->next) = message;
    inbox->last = message;
    inbox->bytes += sizeof(Message) + content.length;
}

Message *
inbox_take(Inbox *inbox)
{
    Message *message = inbox->first;

    if (message != NULL)
    {
        inbox->first = message->next;
        inbox->bytes -= sizeof(Message) + message->length;
    }
    return message;
}

bool
inbox_is_full(const Inbox *inbox)
{
    return inbox->bytes >= (size_t) options.max_message;
}

void
inbox_clear(Inbox *inbox)
{
    while (inbox->first != NULL)
        free(inbox_take(inbox));
}
